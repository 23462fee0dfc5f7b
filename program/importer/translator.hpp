#pragma once

#include "program/importer/linker.hpp"
#include "program/importer/source_scanner.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Decl.h>
#include <clang/AST/Expr.h>

#include <map>

namespace shakedown {

/// Turns Clang's syntax tree into the model. Implicit conversions are dropped: `analyse` derives them again.
class Translator {
public:
  /// `errors` are where Clang complained; a declaration that holds one is not to be trusted.
  Translator(clang::ASTContext& context, Linker& linker, const std::vector<clang::SourceLocation>& errors);
  /// Adds the translation unit to the linker's program, or has the linker decline it, as `unsupported` does.
  void run(const std::optional<UnsupportedConstruct>& unsupported);

private:
  // declarations.cpp
  Type type(clang::QualType type);
  Type unqualified(const clang::Type& type);
  /// The type of a pointee, an element or a member, whose bytes the program can read.
  Type stored_type(clang::QualType type);
  Type record(const clang::RecordDecl& declaration);
  void check_layouts();
  void require_sound(const clang::Decl& declaration) const;
  Variable describe(const clang::VarDecl& declaration);
  std::optional<Node> promised_length(const clang::ParmVarDecl& parameter);
  std::uint32_t variable(const clang::VarDecl& declaration);
  std::uint32_t function(const clang::FunctionDecl& declaration);
  void import_external(const clang::Decl& declaration);
  std::uint32_t line(clang::SourceLocation location);
  [[noreturn]] void decline(const std::string& what) const { throw UnsupportedConstruct{what, location_}; }

  // statements.cpp
  Node block(const clang::Stmt* body);
  void append(const clang::Stmt* statement, std::vector<Node>& block);
  void append_plain(const clang::Stmt& statement, std::vector<Node>& block);
  Node for_loop(const clang::ForStmt& loop);
  Node inline_assembly(const clang::GCCAsmStmt& assembly);
  Node trap(const UnsupportedConstruct& declined);
  std::uint32_t label(const clang::LabelDecl* declaration);

  // expressions.cpp
  Node expression(const clang::Expr* source);
  Node translate(const clang::Expr& source);
  Node constant(const clang::Expr& source);
  Node conversion(const clang::CastExpr& source);
  Node unary(const clang::UnaryOperator& source);
  Node binary(const clang::BinaryOperator& source);
  Node call(const clang::CallExpr& source);
  Node list(const clang::InitListExpr& source);

  /// Counts one level of nesting for as long as it lives.
  class Nested {
  public:
    Nested(Translator& translator, clang::SourceLocation where);
    Nested(const Nested&) = delete;
    Nested& operator=(const Nested&) = delete;
    ~Nested() { --translator_.depth_; }

  private:
    Translator& translator_;
  };

  clang::ASTContext& context_;
  const std::vector<clang::SourceLocation>& errors_;
  Linker& linker_;
  Program& program_;
  llvm::DenseMap<std::pair<const void*, unsigned>, std::uint32_t> line_numbers_;
  llvm::DenseMap<const clang::Decl*, std::uint32_t> refs_; ///< of variables, functions and labels
  std::map<const clang::RecordDecl*, Type> records_;
  std::vector<const clang::FunctionDecl*> bodies_; ///< still to translate
  clang::SourceLocation location_;
  int depth_ = 0;
};

} // namespace shakedown
