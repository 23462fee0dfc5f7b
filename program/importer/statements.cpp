#include "program/builtins.hpp"
#include "program/importer/translator.hpp"

namespace shakedown {
namespace {

using llvm::dyn_cast;

constexpr int max_case_range = 512;

/// Whether an enclosing switch can jump into the statement.
bool holds_case(const clang::Stmt* statement) {
  return statement != nullptr && !llvm::isa<clang::SwitchStmt>(statement) &&
         (llvm::isa<clang::SwitchCase>(statement) || llvm::any_of(statement->children(), holds_case));
}

} // namespace

Node Translator::block(const clang::Stmt* body) {
  const Nested nested(*this, {});
  Node node = make(Op::block);
  if (const auto* compound = llvm::dyn_cast_or_null<clang::CompoundStmt>(body))
    for (const clang::Stmt* statement : compound->body())
      append(statement, node.children);
  else
    append(body, node.children);
  return node;
}

std::uint32_t Translator::label(const clang::LabelDecl* declaration) {
  return refs_.try_emplace(declaration, refs_.size()).first->second;
}

Node Translator::trap(const UnsupportedConstruct& declined) {
  Node node = call_builtin("<unmodelled>");
  node.value = program_.string(declined.what).ref;
  node.line = line(declined.where);
  return node;
}

void Translator::append(const clang::Stmt* statement, std::vector<Node>& block) {
  while (statement != nullptr) {
    location_ = statement->getBeginLoc();
    if (const auto* labelled = dyn_cast<clang::LabelStmt>(statement)) {
      block.push_back(refer(Op::label, label(labelled->getDecl())));
      statement = labelled->getSubStmt();
    } else if (const auto* arm = dyn_cast<clang::CaseStmt>(statement)) {
      const u128 first = constant(*arm->getLHS()).value,
                 last = arm->getRHS() != nullptr ? constant(*arm->getRHS()).value : first;
      if (last - first > max_case_range)
        decline("a case range of more than 512 values");
      for (u128 offset = 0; offset <= last - first; ++offset)
        block.push_back({.op = Op::case_, .value = first + offset});
      statement = arm->getSubStmt();
    } else if (const auto* otherwise = dyn_cast<clang::DefaultStmt>(statement)) {
      block.push_back(make(Op::default_));
      statement = otherwise->getSubStmt();
    } else if (const auto* attributed = dyn_cast<clang::AttributedStmt>(statement)) {
      statement = attributed->getSubStmt();
    } else {
      break;
    }
  }
  if (statement == nullptr)
    return;
  try {
    const std::size_t before = block.size();
    append_plain(*statement, block);
    if (block.size() > before && block.back().line == 0)
      block.back().line = line(statement->getBeginLoc());
  } catch (const UnsupportedConstruct& declined) {
    if (holds_case(statement))
      throw;
    block.push_back(trap(declined));
  }
}

void Translator::append_plain(const clang::Stmt& statement, std::vector<Node>& block) {
  const Nested nested(*this, statement.getBeginLoc());
  if (const auto* value = dyn_cast<clang::Expr>(&statement)) {
    block.push_back(expression(value));
  } else if (const auto* declarations = dyn_cast<clang::DeclStmt>(&statement)) {
    for (const clang::Decl* declaration : declarations->decls()) {
      if (const auto* alias = dyn_cast<clang::TypedefNameDecl>(declaration);
          alias != nullptr && alias->getUnderlyingType()->isVariablyModifiedType())
        decline("a variable-length array");
      const auto* local = dyn_cast<clang::VarDecl>(declaration);
      if (local == nullptr || local->hasGlobalStorage())
        continue;
      const std::uint32_t ref = refs_[local] = program_.add_variable(describe(*local));
      block.push_back(refer(Op::declare, ref));
      block.back().line = line(local->getLocation());
      if (local->hasInit())
        block.back().children.push_back(expression(local->getInit()));
    }
  } else if (llvm::isa<clang::CompoundStmt>(statement)) {
    block.push_back(this->block(&statement));
  } else if (const auto* branch = dyn_cast<clang::IfStmt>(&statement)) {
    Node node = make(Op::if_, expression(branch->getCond()));
    node.children.push_back(this->block(branch->getThen()));
    node.children.push_back(this->block(branch->getElse()));
    block.push_back(std::move(node));
  } else if (const auto* counted = dyn_cast<clang::ForStmt>(&statement)) {
    block.push_back(for_loop(*counted));
  } else if (const auto* loop = dyn_cast<clang::WhileStmt>(&statement)) {
    Node condition = expression(loop->getCond());
    block.push_back(make(Op::for_, Node{}, std::move(condition), Node{}, this->block(loop->getBody())));
  } else if (const auto* repeat = dyn_cast<clang::DoStmt>(&statement)) {
    Node body = this->block(repeat->getBody());
    block.push_back(make(Op::do_, std::move(body), expression(repeat->getCond())));
  } else if (const auto* choice = dyn_cast<clang::SwitchStmt>(&statement)) {
    Node chosen = expression(choice->getCond());
    block.push_back(make(Op::switch_, std::move(chosen), this->block(choice->getBody())));
  } else if (const auto* jump = dyn_cast<clang::GotoStmt>(&statement)) {
    block.push_back(refer(Op::goto_, label(jump->getLabel())));
  } else if (const auto* exit = dyn_cast<clang::ReturnStmt>(&statement)) {
    const clang::Expr* result = exit->getRetValue();
    const bool is_void = result != nullptr && result->getType()->isVoidType();
    if (is_void)
      block.push_back(expression(result));
    block.push_back(result == nullptr || is_void ? make(Op::return_) : make(Op::return_, expression(result)));
  } else if (llvm::isa<clang::BreakStmt, clang::ContinueStmt>(statement)) {
    block.push_back(make(llvm::isa<clang::BreakStmt>(statement) ? Op::break_ : Op::continue_));
  } else if (const auto* assembly = dyn_cast<clang::GCCAsmStmt>(&statement)) {
    block.push_back(inline_assembly(*assembly));
  } else if (!llvm::isa<clang::NullStmt>(statement)) {
    decline(std::string("a statement of the kind ") + statement.getStmtClassName());
  }
}

Node Translator::for_loop(const clang::ForStmt& loop) {
  Node outer = make(Op::block), node = make(Op::for_, Node{});
  if (loop.getInit() != nullptr)
    append_plain(*loop.getInit(), outer.children);
  for (const clang::Expr* part : {loop.getCond(), loop.getInc()})
    node.children.push_back(part != nullptr ? expression(part) : Node{});
  node.children.push_back(block(loop.getBody()));
  if (outer.children.size() > 1) {
    outer.children.push_back(std::move(node));
    return outer;
  }
  if (!outer.children.empty())
    node.children[0] = std::move(outer.children[0]);
  return node;
}

/// Only the empty statements that test cases use to hide values from the optimiser.
Node Translator::inline_assembly(const clang::GCCAsmStmt& assembly) {
  if (!llvm::StringRef(assembly.getAsmString()).trim().empty() || assembly.isAsmGoto())
    decline("inline assembly");
  Node node = call_builtin("<barrier>");
  for (unsigned output = 0; output < assembly.getNumOutputs(); ++output) {
    if (!assembly.isOutputPlusConstraint(output) || !assembly.getOutputExpr(output)->getType()->isScalarType())
      decline("inline assembly");
    node.children.push_back(expression(assembly.getOutputExpr(output)));
  }
  for (unsigned input = 0; input < assembly.getNumInputs(); ++input)
    if (assembly.getInputExpr(input)->HasSideEffects(context_))
      decline("inline assembly");
  return node;
}

} // namespace shakedown
