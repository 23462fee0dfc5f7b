#include "program/importer.hpp"

#include <clang/Format/Format.h>

namespace shakedown {

std::string reformatted(const std::string& text) {
  clang::format::FormatStyle style = clang::format::getLLVMStyle();
  style.MaxEmptyLinesToKeep = 0;
  const clang::tooling::Range all(0, static_cast<unsigned>(text.size()));
  return llvm::cantFail(clang::tooling::applyAllReplacements(text, clang::format::reformat(style, text, all)));
}

} // namespace shakedown
