#pragma once

// Shared by the files of this folder, which alone see Clang's tree.

#include "harvest/library.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Expr.h>

namespace shakedown::harvest {

/// Turns Clang's types into a unit's shapes and signatures.
class Shapes {
public:
  Shapes(clang::ASTContext& context, Unit& unit);

  unsigned of(clang::QualType type);
  Spelling spell(clang::QualType type) const;
  long size_of(clang::QualType type) const;
  /// `declaration` gives the parameters' names and attributes; it may be null.
  Signature signature(std::string name, const clang::FunctionType& type, const clang::FunctionDecl* declaration);
  /// Where a bit-field's run lies in its record.
  TypeDescriptor::Member bit_field(const clang::FieldDecl& field);
  /// Gives each function pointer its double, and those of `addressed` that have its type.
  void complete_function_pointers(const std::vector<const clang::FunctionDecl*>& addressed);
  /// The double that stands for any function of this pointer type, once they are complete.
  std::optional<unsigned> double_for(clang::QualType pointer) const;

private:
  TypeDescriptor describe(clang::QualType type);
  void add_members(const clang::RecordDecl& record, TypeDescriptor& shape);

  clang::ASTContext& context_;
  Unit& unit_;
  std::map<void*, unsigned> numbers_, canonical_, doubles_;
  std::vector<clang::QualType> types_;
};

/// What one function's body, or the initialisers of globals, refer to directly.
struct Uses {
  std::set<const clang::FunctionDecl*> functions; ///< these and the next are canonical
  std::set<const clang::VarDecl*> globals;
  std::set<sd_u64> registers;
  std::vector<clang::QualType> called_pointers;
  std::map<std::string, long> assumptions;
  bool has_assembly = false;
};

/// Puts calls to the hooks of runtime/hooks.h around the parts of the text. It removes nothing and adds no line, so the
/// copy computes what the original does, and names the same lines.
class Rewriter {
public:
  Rewriter(clang::ASTContext& context, Unit& unit, Shapes& shapes, const StubOptions& stub_options)
      : context_(context), unit_(unit), shapes_(shapes), stub_options_(stub_options) {}

  Uses body(const clang::FunctionDecl& function);
  Uses initialiser(const clang::VarDecl& global);
  std::string apply(const std::string& text);
  /// For a function with no body here.
  Treatment treatment(const clang::FunctionDecl& function) const;

  std::vector<const clang::FunctionDecl*> addressed;     ///< used other than as a callee
  std::map<const clang::VarDecl*, int> other_than_reads; ///< how many uses of a global could change it
  std::map<sd_u64, unsigned> registers;                  ///< the largest shape at each address
  std::map<const clang::FunctionDecl*, std::vector<const clang::CallExpr*>> unprototyped_calls; ///< by callee

private:
  struct Wrap {
    unsigned begin, end;
    std::string before, after;
    unsigned erased = 0;
  };

  // rewriter.cpp
  void wrap(const clang::Stmt& node, std::string before, std::string after, unsigned erased = 0);
  /// Passes the value, as `sd_v`, to a hook.
  void with_value(const clang::Expr& value, const std::string& hook, const std::string& first = "");
  /// Passes the lvalue's address, as `sd_v`, to a hook.
  void with_address(const clang::Expr& place, const std::string& hook, const std::string& first = "");
  /// Passes an integer through a hook, whose last argument it is.
  void through(const clang::Expr& value, const std::string& hook);
  unsigned site(const clang::Stmt& node);
  std::string text_of(const clang::Expr& node) const;
  std::optional<sd_i64> constant(const clang::Expr& value) const;
  void visit(const clang::Stmt* node);
  void visit_dead(const clang::Stmt* node, bool is_dead);
  bool statement(const clang::Stmt& node);
  std::optional<bool> condition(const clang::Expr* test);
  void loop(const clang::Expr* test, const clang::Stmt& body);
  void choice(const clang::SwitchStmt& node);

  // expressions.cpp
  bool expression(const clang::Expr& node);
  void note_sizes(const clang::Expr& node);
  void reference(const clang::DeclRefExpr& node);
  void access(const clang::Expr& place, int mode);
  void cast(const clang::CastExpr& node);
  void integer_to_pointer(const clang::CastExpr& node);
  void binary(const clang::BinaryOperator& node);
  void subscript(const clang::ArraySubscriptExpr& node);
  void offset(const clang::Expr& pointer, const clang::Expr& index, bool subtracts, bool is_place);
  void unordered(const std::vector<const clang::Expr*>& operands);
  void call(const clang::CallExpr& node);
  void library_argument(const clang::Expr& argument);
  void note_example(const clang::CallExpr& node, const clang::FunctionDecl& callee);

  clang::ASTContext& context_;
  Unit& unit_;
  Shapes& shapes_;
  const StubOptions& stub_options_;
  std::vector<Wrap> wraps_;
  std::string tables_;
  std::map<std::pair<std::string, unsigned>, unsigned> sites_;
  std::set<const clang::Stmt*> visited_, callees_, only_addressed_;
  Uses uses_;
  unsigned operators_ = 0;
  bool is_constant_ = false; ///< in a static initialiser, where no hook can be called
  bool is_dead_ = false;     ///< behind a constant condition, where branches do not count
};

} // namespace shakedown::harvest
