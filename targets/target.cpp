#include "targets/target.hpp"

#include "support/files.hpp"
#include "support/strings.hpp"
#include "support/toml_file.hpp"

#include <boost/algorithm/string/case_conv.hpp>

#include <bit>
#include <format>
#include <regex>
#include <sys/utsname.h>

namespace shakedown {
namespace {

constexpr int max_ancestors = 8;

std::string host_machine() {
  utsname system{};
  uname(&system);
  return system.machine;
}

// A key that a file lacks keeps the value from the file that it is like.
void take(const TomlTable& table, const char* key, std::string& value) { value = table.string(key).value_or(value); }
void take(const TomlTable& table, const char* key, std::vector<std::string>& value) {
  value = table.string(key) ? table.words(key) : value;
}
void take(const TomlTable& table, const char* key, bool& value) { value = table.boolean(key).value_or(value); }
void take(const TomlTable& table, const char* key, std::uint64_t& value) { value = table.number(key).value_or(value); }

void take(const TomlTable& table, const char* key, std::uint8_t& value, std::uint64_t most) {
  const auto number = table.number(key);
  if (number && (!std::has_single_bit(*number) || *number > most))
    table.fail(key, std::format("'{}' must be a power of two up to {}", key, most));
  value = static_cast<std::uint8_t>(number.value_or(value));
}

void read_data_model(const TomlTable& file, Target& target) {
  const auto table =
      file.table("data_model", {"int", "long", "pointer", "big_endian", "char_is_signed", "int128", "inexact_floats",
                                "max_scalar_align", "max_vector_align", "gcc_pack", "unnamed_bit_fields_align"});
  if (!table)
    return;
  DataModel& model = target.model;
  target.states_sizes |= table->number("pointer").has_value();
  take(*table, "int", model.int_size, 4);
  take(*table, "long", model.long_size, 8);
  take(*table, "pointer", model.pointer_size, 8);
  take(*table, "max_scalar_align", model.max_scalar_align, 16);
  take(*table, "max_vector_align", model.max_vector_align, 128);
  take(*table, "gcc_pack", model.pack, 16);
  take(*table, "big_endian", model.big_endian);
  take(*table, "char_is_signed", model.char_is_signed);
  take(*table, "int128", model.has_int128);
  take(*table, "inexact_floats", model.fast_math);
  take(*table, "unnamed_bit_fields_align", model.unnamed_bit_fields_align);
}

void read_memory(const TomlTable& file, Target& target) {
  const auto table = file.table("memory", {"flash", "ram", "flash_origin", "ram_origin"});
  if (!table)
    return;
  Target::Memory memory = target.memory.value_or(Target::Memory{});
  take(*table, "flash", memory.flash);
  take(*table, "ram", memory.ram);
  take(*table, "flash_origin", memory.flash_origin);
  take(*table, "ram_origin", memory.ram_origin);
  if (memory.flash < 32 << 10 || memory.ram < 4 << 10)
    table->fail(memory.flash < 32 << 10 ? "flash" : "ram",
                "a target needs at least 32768 bytes of flash and 4096 of RAM");
  target.memory = memory;
  target.has_libc = false;
  target.model.max_case_bytes =
      static_cast<std::uint16_t>(std::min<std::uint64_t>(std::bit_floor(memory.ram / 16), DataModel{}.max_case_bytes));
}

void read_runtime(const TomlTable& file, Target& target) {
  const auto table = file.table(
      "runtime", {"read", "write", "exit", "assembly", "code", "console", "cycles", "linker_script", "flags"});
  if (!table)
    return;
  take(*table, "assembly", target.assembly);
  take(*table, "flags", target.runtime_flags);
  take(*table, "code", target.code);
  take(*table, "cycles", target.cycles);
  take(*table, "console", target.console);
  take(*table, "linker_script", target.linker_script);
  for (const char* call : {"read", "write", "exit"})
    if (const auto number = table->number(call))
      target.system_calls[call] = *number;
    else if (!target.memory && !target.system_calls.contains(call))
      table->fail(call, std::format("the key '{}' is missing", call));
}

Target read_target(const std::string& name, int ancestors);

Target parse_target(std::string_view text, const std::string& file, int ancestors) {
  const TomlTable table = TomlTable::parse(
      text, file,
      {"like", "triple", "macro", "compiler", "flags", "triple_flags", "link_flags", "clang_triple", "clang", "libc",
       "runner", "any_cpu_runner", "crash_text", "packages", "note", "cpu_macros", "data_model", "memory", "runtime"});
  Target target;
  if (const auto like = table.string("like")) {
    if (ancestors == max_ancestors)
      table.fail("like", "'like' leads round in a circle");
    try {
      target = read_target(like->ends_with(".toml") ? (fs::path(file).parent_path() / *like).string() : *like,
                           ancestors + 1);
    } catch (const Error& error) {
      table.fail("like", error.what());
    }
  } else {
    for (const char* key : {"triple", "macro", "compiler"})
      table.required_string(key);
  }
  target.name = fs::path(file).stem();
  if (table.string("triple"))
    target.clang_triple = target.triple = table.required_string("triple");
  take(table, "macro", target.macro);
  take(table, "compiler", target.compiler);
  take(table, "flags", target.flags);
  take(table, "triple_flags", target.triple_flags);
  take(table, "link_flags", target.link_flags);
  take(table, "clang_triple", target.clang_triple);
  take(table, "clang", target.has_clang);
  take(table, "libc", target.has_libc);
  take(table, "runner", target.runner);
  target.any_cpu_runner = table.string("runner") ? target.runner : target.any_cpu_runner;
  take(table, "any_cpu_runner", target.any_cpu_runner);
  take(table, "crash_text", target.crash_text);
  take(table, "packages", target.packages);
  take(table, "note", target.note);
  take(table, "cpu_macros", target.cpu_macros);
  try {
    static_cast<void>(std::regex(target.cpu_macros));
  } catch (const std::regex_error&) {
    table.fail("cpu_macros", "'cpu_macros' is not a regular expression");
  }
  read_data_model(table, target);
  read_memory(table, target);
  read_runtime(table, target);
  if (target.memory ? target.code.empty() || target.console.empty() : !target.has_libc && !target.has_runtime())
    table.fail(target.memory ? "memory" : "libc", target.memory
                                                      ? "a target with [memory] needs runtime.code and runtime.console"
                                                      : "a target with no C library needs runtime.assembly");
  return target;
}

Target read_target(const std::string& name, int ancestors) {
  const std::string lower = boost::to_lower_copy(name);
  if (lower.ends_with(".toml")) {
    Target target = parse_target(read_file(name), name, ancestors);
    target.file = fs::absolute(name).lexically_normal();
    return target;
  }
  const auto file = target_files().find((lower == "host" ? host_machine() : lower) + ".toml");
  if (file == target_files().end())
    throw Error(std::format("unknown target '{}'{} The targets are {}, or the path of a .toml file.", lower,
                            suggestion(name, target_names()), join(target_names(), ", ")));
  return parse_target(file->second, std::string(file->first), ancestors);
}

} // namespace

Target load_target(const std::string& name) {
  Target target = read_target(name, 0);
  if (target.file.empty() && target.name == host_machine()) {
    target.name = "host";
    target.compiler = "gcc";
    target.packages = "gcc libc6-dev";
    target.runner.clear();
    target.any_cpu_runner.clear();
    target.states_sizes = false; // -m32 runs here too
  }
  return target;
}

std::vector<std::string> target_names() {
  std::vector<std::string> names{"host"};
  for (const auto& [file, text] : target_files())
    if (const std::string name = fs::path(file).stem(); name != host_machine())
      names.push_back(name);
  std::sort(names.begin() + 1, names.end());
  return names;
}

} // namespace shakedown
