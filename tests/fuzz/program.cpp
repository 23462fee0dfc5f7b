// The importer, the interpreter with its printf formats, and the printer.

#include "program/importer.hpp"
#include "program/interpreter.hpp"
#include "program/printer.hpp"

using namespace shakedown;

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  const std::string text(data, size);
  if (const Imported imported = import_c(text, {}); imported.program) {
    execute(*imported.program, {.max_steps = 20000});
    print(*imported.program);
  }
  return 0;
}
