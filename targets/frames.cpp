#include "targets/frames.hpp"

#include <boost/algorithm/hex.hpp>
#include <boost/crc.hpp>

#include <csignal>
#include <format>

namespace shakedown {
namespace {

constexpr std::string_view input_mark = "sd_input:", run_mark{"sd_run:\0\0", 9};

struct Frame {
  char kind;
  std::uint8_t number;
  std::string bytes;
};

/// `text` follows an '@'.
std::optional<Frame> parse_frame(std::string_view text, std::uint16_t run) {
  const std::size_t end = text.find_first_not_of("0123456789abcdef", 1);
  if (end == std::string::npos || text[end] != ';' || end < 7 || end % 2 == 0)
    return std::nullopt;
  const std::string bytes = boost::algorithm::unhex(std::string(text.substr(1, end - 1)));
  boost::crc_optimal<16, 0x1021> crc(run ^ static_cast<std::uint8_t>(text[0]));
  crc.process_bytes(bytes.data(), bytes.size());
  if (crc.checksum() != 0)
    return std::nullopt;
  return Frame{text[0], static_cast<std::uint8_t>(bytes[0]), bytes.substr(1, bytes.size() - 3)};
}

} // namespace

std::string input_space(std::size_t bytes) {
  return std::format("\n__attribute__((section(\".progmem.data\"), used)) const char sd_input[{}] = \"{}\";\n",
                     bytes + input_mark.size() + 1, input_mark);
}

std::string image_for_run(std::string elf, std::string_view input, std::uint16_t run) {
  if (const std::size_t at = elf.find(run_mark); at != std::string::npos)
    elf.replace(at + run_mark.size() - 2, 2, {static_cast<char>(run >> 8), static_cast<char>(run)});
  if (const std::size_t at = elf.find(input_mark); at != std::string::npos)
    elf.replace(at, input.size(), input);
  return elf;
}

Reply read_frames(std::string_view line, std::uint16_t run) {
  using enum Reply::Kind;
  Reply reply{.finished = {.end = ProcessResult::End::timed_out}};
  std::uint8_t next = 0;
  bool is_damaged = false;
  for (std::size_t at = line.find('@'); at != std::string::npos; at = line.find('@', at + 1)) {
    const std::optional<Frame> frame = parse_frame(line.substr(at + 1, 100), run);
    if (frame && frame->kind == 'S')
      return {whole, {.end = ProcessResult::End::not_started, .err = "the stack overflowed"}};
    // Damage to the last frame leaves no gap in the numbers.
    is_damaged |= !frame && reply.kind == cut_off && line.find('\n', at) != std::string::npos;
    if (!frame)
      continue;
    if (frame->kind == 'B' && reply.kind == cut_off)
      return {cut_off, {.end = ProcessResult::End::signalled, .code = SIGSEGV, .out = reply.finished.out}};
    if (frame->number != next++)
      return {garbled};
    reply.kind = cut_off;
    is_damaged = false;
    if (frame->kind == 'O')
      reply.finished.out += frame->bytes;
    if (frame->kind == 'F')
      return {whole, {.end = ProcessResult::End::signalled, .code = SIGSEGV, .out = reply.finished.out}};
    if (frame->kind == 'X')
      return {whole, {.code = static_cast<std::uint8_t>(frame->bytes[0]), .out = reply.finished.out}};
  }
  return is_damaged ? Reply{garbled} : reply;
}

} // namespace shakedown
