#pragma once

#include <clang/Basic/SourceLocation.h>

#include <optional>
#include <string>
#include <vector>

namespace clang {
class Decl;
class Preprocessor;
class QualType;
class Token;
} // namespace clang

namespace shakedown {

/// Thrown for what the model cannot hold.
struct UnsupportedConstruct {
  std::string what;
  clang::SourceLocation where;
};

/// Finds what Clang's syntax tree does not show. Clang drops the attributes and pragmas that it does not know, though
/// they may change the program's meaning for the compiler under test, so these are checked against an allow-list in the
/// token stream.
class SourceScanner {
public:
  /// Watches `preprocessor` from now on.
  void attach(clang::Preprocessor& preprocessor);
  /// Gives a declaration that has just been parsed the meaning of those attributes that only GCC implements.
  void apply_attributes(clang::Decl& declaration);
  /// After the parse: the first construct that keeps the translation unit out of the model.
  std::optional<UnsupportedConstruct> find_unsupported() const;
  /// Whether the parse was stopped at an expression that is too long for Clang to check in reasonable time.
  bool is_truncated() const { return is_truncated_; }

private:
  struct Attribute {
    std::string name;
    clang::SourceLocation location;
  };

  void scan_token(const clang::Token& token);
  void scan_attribute(const clang::Token& token);
  void scan_pragma(clang::SourceLocation location);

  clang::Preprocessor* preprocessor_ = nullptr;
  std::vector<UnsupportedConstruct> unsupported_;
  std::vector<Attribute> unapplied_;
  int attribute_depth_ = -1; ///< of brackets within an attribute specifier; -1 outside one
  bool follows_bracket_ = false;
  std::size_t expression_token_count_ = 0;
  bool is_truncated_ = false;
};

/// Whether `type` is GCC's `hardbool`, which Clang reads as `_Bool`. Its values are the same, but not its bytes.
bool is_hardened_bool(clang::QualType type);

} // namespace shakedown
