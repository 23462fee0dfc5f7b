// What compilers write on standard error.

#include "oracles/diagnostics.hpp"

using namespace shakedown;

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  const std::string text(data, size);
  failure_marker(judge_compiler({.code = 1, .err = text}));
  return 0;
}
