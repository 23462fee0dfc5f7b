#include "targets/runners.hpp"

#include "support/strings.hpp"
#include "targets/simavr.hpp"

#include <boost/algorithm/string.hpp>
#include <boost/crc.hpp>

#include <array>
#include <chrono>
#include <cmath>
#include <csignal>
#include <format>
#include <random>

namespace shakedown {
namespace {

using End = ProcessResult::End;

/// Whether the output has all that is to come of that run.
auto has_ended(std::uint16_t run) {
  return [run](std::string_view line) {
    if (!line.ends_with('\n'))
      return false;
    const Reply reply = read_frames(line, run);
    return reply.kind == Reply::Kind::garbled || reply.finished.end != End::timed_out;
  };
}

/// As cksum(1) prints it.
std::string cksum(std::string_view bytes) {
  boost::crc_optimal<32, 0x04c11db7, 0, 0xffffffff> crc;
  crc.process_bytes(bytes.data(), bytes.size());
  for (std::size_t size = bytes.size(); size > 0; size >>= 8)
    crc.process_byte(static_cast<unsigned char>(size));
  return std::format("{} {}", crc.checksum(), bytes.size());
}

Arguments ssh_command(const Device& device) {
  // The first value of an option counts, so the user's come first. The socket's path is relative, as it must be short.
  Arguments words = Arguments{"ssh"} + Arguments(device.ssh.begin(), device.ssh.end() - 1);
  for (const char* option : {"BatchMode=yes", "ControlMaster=auto", "ControlPath=socket", "ControlPersist=20",
                             "ConnectTimeout=10", "ServerAliveInterval=5"})
    words = words + Arguments{"-o", option};
  return words;
}

Reply over_ssh(ProcessRunner& process_runner, const Device& device, const fs::path& directory, const DeviceJob& job) {
  const std::string input = job.elf + job.input, begin = "sd-begin\n", end = "\nsd-end ";
  const double seconds = std::ceil(job.seconds * device.slowdown);
  const std::string script = std::format(
      R"sh(work=$(mktemp -d {0}/shakedown-XXXXXX) && cd "$work" || exit
trap 'rm -rf "$work"' EXIT HUP PIPE TERM
cat >all && [ "$(cksum <all)" = '{1}' ] || {{ echo 'the copy is damaged' >&2; exit; }}
head -c {2} all >a.out && tail -c +{3} all >input && chmod +x a.out && ulimit -c 0 && echo sd-begin || exit
{{ timeout -s KILL {4} {5} <input; echo $? >status; }} | head -c 16000000 | tee output
printf '\nsd-end %s %s\n' "$(cat status)" "$(cat output status | cksum)")sh",
      shell_quote(device.directory), cksum(input), job.elf.size(), job.elf.size() + 1, seconds,
      join_words(device.ssh_runner + Arguments{"./a.out"} + job.arguments));
  const auto start = std::chrono::steady_clock::now();
  ProcessResult finished = process_runner.run(
      {.words = ssh_command(device) + Arguments{"--", device.ssh.back(), "sh -c " + shell_quote(script)},
       .directory = directory,
       .input = input,
       .seconds = seconds + device.timeout,
       .is_users = true});
  const std::size_t from = finished.out.find(begin), to = finished.out.rfind(end);
  if (from == std::string::npos)
    return {Reply::Kind::absent, std::move(finished)};
  const std::string output =
      finished.out.substr(from + begin.size(), to == std::string::npos ? to : to - from - begin.size());
  if (to == std::string::npos)
    return {Reply::Kind::cut_off, {.end = End::signalled, .code = SIGSEGV, .out = output, .err = finished.err}};
  const auto status = static_cast<int>(std::strtol(&finished.out[to + end.size()], nullptr, 10));
  if (finished.out.substr(to + end.size()) !=
      std::format("{} {}\n", status, cksum(std::format("{}{}\n", output, status))))
    return {Reply::Kind::garbled};
  // A shell gives a signal as an exit status, so only those that a faulty program raises are taken for one.
  const bool late =
      status == 128 + SIGKILL && std::chrono::steady_clock::now() - start >= std::chrono::duration<double>(seconds);
  const bool signalled =
      std::ranges::count(std::array{SIGILL, SIGTRAP, SIGBUS, SIGFPE, SIGKILL, SIGSEGV}, status - 128) > 0;
  if ((status == 126 || status == 127) && output.empty() && !finished.err.empty())
    return {Reply::Kind::absent, std::move(finished)};
  return {Reply::Kind::whole,
          {late        ? End::timed_out
           : signalled ? End::signalled
                       : End::exited,
           signalled ? status - 128 : status, output, finished.err}};
}

Arguments gdb_command(const Device& device, const fs::path& directory) {
  const std::string reset = std::format("{}\n", join(device.gdb_reset, "\n"));
  write_file(directory / "commands", std::format(R"(set confirm off
target extended-remote {0}
{1}load
{1}break *sd_send
commands
silent
printf "%s", (char *)&sd_frame
set var *(char *)&sd_frame = 0
if ((char *)&sd_frame)[1] == 'B' || ((char *)&sd_frame)[1] == 'O'
continue
end
end
continue
delete
disconnect
)",
                                                 device.gdb, reset));
  return {device.debugger, "-nx", "-q", "-batch", "-x", "commands", "image.elf"};
}

/// The port is read from before the flash begins, since the program may start at any time after.
Arguments serial_command(const Target& target, const Device& device) {
  std::string steps = "cd " + shell_quote(fs::current_path()) + "\n{ " + device.flash + "\n} && { " +
                      (device.run.empty() ? ":" : device.run) + "\n}",
              copies;
  for (const auto& [kind, format] : {std::pair{"bin", "binary"}, {"hex", "ihex"}, {"elf", ""}}) {
    if (const std::string mark = std::format("{{{}}}", kind); boost::contains(steps, mark)) {
      boost::replace_all(steps, mark, std::format("\"$images/image.{}\"", kind));
      copies += *format == 0 ? ""
                             : std::format("{} -O {} image.elf image.{} || exit\n", shell_quote(target.tool("objcopy")),
                                           format, kind);
    }
  }
  return {"sh", "-c",
          std::format("images=$PWD\n{0}stty -F {1} raw -echo clocal {2} || exit\nexec 3<{1}\ncat <&3 &\n({3}) >&2 3<&- "
                      "|| exit\nwait",
                      copies, shell_quote(device.serial), device.baud, steps)};
}

} // namespace

ProcessResult run_locally(ProcessRunner& process_runner, const Target& target, Command command) {
  if (!target.memory)
    return process_runner.run(command);
  const TempDirectory directory = process_runner.make_temp_directory();
  write_file(directory / "image.elf", image_for_run(read_file(command.words.back()), command.input, 0));
  command.words.back() = directory / "image.elf";
  command.words = disable_simavr_gdb_server(std::move(command.words));
  command.input = {};
  command.merges_errors = true;
  command.until = [&](std::string_view line) {
    return has_ended(0)(line) || (!target.crash_text.empty() && boost::contains(line, target.crash_text));
  };
  const ProcessResult emulator = process_runner.run(command);
  Reply reply = read_frames(emulator.out, 0);
  reply.finished.cpu_seconds = emulator.cpu_seconds;
  if (reply.kind == Reply::Kind::absent)
    return {.end = End::not_started, .err = "the program did not start: " + excerpt(emulator.out + emulator.err, 3)};
  // An emulator's line has no noise, so only the program can have damaged a frame or stopped the machine.
  if (reply.kind == Reply::Kind::garbled || (reply.finished.end == End::timed_out && emulator.end != End::timed_out))
    return {.end = End::signalled,
            .code = emulator.end == End::signalled && emulator.code == SIGKILL && !command.until(emulator.out)
                        ? SIGKILL
                        : SIGSEGV,
            .out = reply.finished.out};
  return std::move(reply.finished);
}

Reply run_on_device(ProcessRunner& process_runner, const Target& target, const Device& device,
                    const fs::path& directory, const DeviceJob& job) {
  if (!device.ssh.empty())
    return over_ssh(process_runner, device, directory, job);
  const auto run = static_cast<std::uint16_t>(std::random_device()() % 0xffff + 1);
  write_file(directory / "image.elf", image_for_run(job.elf, job.input, run));
  // The debugger ends by itself, once it has left the probe in order.
  const bool by_gdb = !device.gdb.empty();
  ProcessResult finished =
      process_runner.run({.words = by_gdb ? gdb_command(device, directory) : serial_command(target, device),
                          .directory = directory,
                          .seconds = job.seconds * device.slowdown + device.timeout,
                          .is_users = true,
                          .until = by_gdb ? nullptr : std::function<bool(std::string_view)>(has_ended(run))});
  Reply reply = read_frames(finished.out, run);
  if (reply.kind != Reply::Kind::whole)
    reply.finished.err = std::move(finished.err);
  return reply;
}

void disconnect(ProcessRunner& process_runner, const Device& device, const fs::path& directory) {
  if (fs::exists(directory / "socket"))
    process_runner.run({.words = ssh_command(device) + Arguments{"-O", "exit", "--", device.ssh.back()},
                        .directory = directory,
                        .seconds = 5,
                        .is_users = true,
                        .despite_interrupt = true});
}

} // namespace shakedown
