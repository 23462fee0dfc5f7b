#pragma once

#include "program/importer.hpp"

#include <functional>

namespace clang {
class ASTContext;
}

namespace shakedown {

/// Parses preprocessed C for a reader of Clang's own tree. Returns why that could not be done, or nothing.
std::string with_syntax_tree(const std::string& text, const Dialect& dialect,
                             const std::function<void(clang::ASTContext&)>& read);

} // namespace shakedown
