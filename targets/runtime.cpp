#include "targets/runtime.hpp"

#include "support/files.hpp"

#include <boost/algorithm/string.hpp>

#include <format>

namespace shakedown {

std::vector<SourceFile> runtime_sources(const Target& target) {
  const auto text = [](const char* name) { return std::string(runtime_files().at(name)); };
  std::string code;
  for (const auto& [call, number] :
       target.memory ? decltype(target.system_calls){{"read", 0}, {"write", 1}, {"exit", 2}} : target.system_calls)
    code += std::format("#define SD_{} {}\n", boost::to_upper_copy(call), number);
  code += text("runtime.c") +
          (target.memory ? text("bare.h") + target.console + target.code + text("bare.c") : target.code) +
          target.cycles;
  std::vector<SourceFile> files{{"runtime.c", code}};
  if (!target.assembly.empty())
    files.push_back({"start.s", ".section .note.GNU-stack,\"\",%progbits\n.text\n.globl _start, sd_syscall\n"
                                ".type _start, %function\n.type sd_syscall, %function\n" +
                                    target.assembly});
  if (std::string script = target.linker_script; !script.empty()) {
    const Target::Memory memory = target.memory.value_or(Target::Memory{});
    for (const auto& [name, value] : std::map<std::string, std::uint64_t>{{"{flash}", memory.flash},
                                                                          {"{ram}", memory.ram},
                                                                          {"{stack}", memory.stack()},
                                                                          {"{flash_origin}", memory.flash_origin},
                                                                          {"{ram_origin}", memory.ram_origin}})
      boost::replace_all(script, name, std::format("{:#x}", value));
    files.push_back({"link.ld", script});
  }
  return files;
}

Arguments runtime_compile_arguments(const Target& target) {
  return target.runtime_flags +
         Arguments{"-w", "-std=gnu11", "-fno-lto", "-ffreestanding", "-fno-stack-protector", "-c", "runtime.c"} +
         Arguments(target.assembly.empty() ? 0 : 1, "start.s");
}

Arguments runtime_link_arguments(const Target& target, const std::string& directory) {
  Arguments words{fs::path(directory) / "runtime.o"};
  if (!target.assembly.empty())
    words.push_back(fs::path(directory) / "start.o");
  if (!target.linker_script.empty())
    words = words + Arguments{"-T", fs::path(directory) / "link.ld"};
  return words + (target.link_flags.empty() ? Arguments{"-nostdlib", "-static", "-lgcc"} : target.link_flags);
}

std::vector<SourceFile> standard_headers(const Target& target) {
  std::vector<SourceFile> headers;
  for (const char* name : {"stdio.h", "stdlib.h", "string.h", "stdint.h", "assert.h"})
    if (!target.has_libc)
      headers.push_back({name, std::string(runtime_files().at("libc.h"))});
  return headers;
}

} // namespace shakedown
