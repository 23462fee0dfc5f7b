#include "support/c_library.hpp"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <memory>

namespace shakedown {

namespace {

bool defines_symbol(const char* library_name, const std::string& symbol) {
  const std::unique_ptr<void, int (*)(void*)> library(dlopen(library_name, RTLD_LAZY), dlclose);
  return library && dlsym(library.get(), symbol.c_str()) != nullptr;
}

} // namespace

bool is_in_c_library(const std::string& symbol) { return defines_symbol(LIBC_SO, symbol); }
bool is_in_c_or_math_library(const std::string& symbol) { return defines_symbol(LIBM_SO, symbol); }

} // namespace shakedown
