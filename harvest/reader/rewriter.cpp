// The edits themselves, and the hooks of statements and conditions.

#include "harvest/reader/reader.hpp"

#include <boost/algorithm/string/erase.hpp>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>

#include <format>
#include <tuple>

namespace shakedown::harvest {
namespace {

using llvm::dyn_cast;

/// Goes ahead of any statement, and leaves it one statement.
std::string ahead(const std::string& hook) { return std::format("if ({}, 0) {{}} else ", hook); }

std::string integer_type(const clang::Expr& value) {
  const clang::QualType type = value.getType().getCanonicalType().getUnqualifiedType();
  const auto* enumeration = type->getAs<clang::EnumType>();
  return (enumeration != nullptr ? enumeration->getDecl()->getIntegerType() : type).getCanonicalType().getAsString();
}

} // namespace

Uses Rewriter::body(const clang::FunctionDecl& function) {
  visit(function.getBody());
  return std::exchange(uses_, {});
}

Uses Rewriter::initialiser(const clang::VarDecl& global) {
  is_constant_ = true;
  visit(global.getInit());
  is_constant_ = false;
  return std::exchange(uses_, {});
}

void Rewriter::wrap(const clang::Stmt& node, std::string before, std::string after, unsigned erased) {
  const clang::SourceManager& sources = context_.getSourceManager();
  const clang::SourceLocation begin = sources.getExpansionLoc(node.getBeginLoc());
  const clang::SourceLocation end = clang::Lexer::getLocForEndOfToken(
      sources.getExpansionRange(node.getEndLoc()).getEnd(), 0, sources, context_.getLangOpts());
  if (begin.isValid() && end.isValid())
    wraps_.push_back(
        {sources.getFileOffset(begin), sources.getFileOffset(end), std::move(before), std::move(after), erased});
}

void Rewriter::with_value(const clang::Expr& value, const std::string& hook, const std::string& first) {
  // `__auto_type` refuses a bit-field.
  const std::string cast = value.getType()->isIntegerType() ? "(" + integer_type(value) + ")" : "";
  wrap(value, std::format("({{ {} __auto_type sd_v = {}(", first, cast), std::format("); {}; sd_v; }})", hook));
}

void Rewriter::with_address(const clang::Expr& place, const std::string& hook, const std::string& first) {
  wrap(place, std::format("(*({{ {} __auto_type sd_v = &(", first), std::format("); {}; sd_v; }}))", hook));
}

void Rewriter::through(const clang::Expr& value, const std::string& hook) {
  wrap(value, std::format("(({0}){1}({0})(", integer_type(value), hook), ")))");
}

std::string Rewriter::apply(const std::string& text) {
  // At one place, ends come before starts, and wider or earlier wraps lie outside.
  using Order = std::tuple<unsigned, bool, long, long>;
  std::vector<std::pair<Order, const Wrap*>> edits;
  for (long number = 0; const Wrap& wrap : wraps_) {
    edits.push_back({{wrap.begin, true, -long{wrap.end}, ++number}, &wrap});
    edits.push_back({{wrap.end, false, -long{wrap.begin}, -number}, &wrap});
  }
  std::ranges::sort(edits);
  std::string result = tables_;
  std::size_t done = 0;
  for (const auto& [order, wrap] : edits) {
    const bool is_start = std::get<1>(order);
    const std::size_t at = std::max<std::size_t>(done, std::get<0>(order));
    result.append(text, done, at - done).append(" ").append(is_start ? wrap->before : wrap->after);
    done = at + (is_start ? wrap->erased : 0);
  }
  return result.append(text, done);
}

unsigned Rewriter::site(const clang::Stmt& node) {
  const clang::PresumedLoc place = context_.getSourceManager().getPresumedLoc(node.getBeginLoc());
  if (place.isInvalid())
    return 0;
  const auto [entry, is_new] = sites_.try_emplace({place.getFilename(), place.getLine()}, unit_.sites.size());
  if (is_new)
    unit_.sites.push_back({place.getFilename(), place.getLine()});
  return entry->second;
}

std::string Rewriter::text_of(const clang::Expr& node) const {
  std::string text;
  llvm::raw_string_ostream stream(text);
  node.IgnoreParenImpCasts()->printPretty(stream, nullptr, context_.getPrintingPolicy(), 0, " ");
  boost::erase_all(text, double_prefix);
  boost::erase_all(text, own_prefix);
  return text.size() > 70 ? text.substr(0, 67) + "..." : text;
}

std::optional<sd_i64> Rewriter::constant(const clang::Expr& value) const {
  clang::Expr::EvalResult result;
  if (!value.EvaluateAsInt(result, context_) || result.Val.getInt().getBitWidth() > 64)
    return std::nullopt;
  return result.Val.getInt().extOrTrunc(64).getSExtValue();
}

void Rewriter::visit(const clang::Stmt* node) {
  if (node == nullptr || !visited_.insert(node).second) // a range of elements has one initialiser
    return;
  const auto* value = dyn_cast<clang::Expr>(node);
  if (value != nullptr ? expression(*value) : statement(*node))
    for (const clang::Stmt* child : node->children())
      visit(child);
}

void Rewriter::visit_dead(const clang::Stmt* node, bool is_dead) {
  const bool was_dead = std::exchange(is_dead_, is_dead_ || is_dead);
  visit(node);
  is_dead_ = was_dead;
}

/// Gives each operand of && and || its own two branches, as gcov and llvm-cov do. Returns the value of a constant.
std::optional<bool> Rewriter::condition(const clang::Expr* test) {
  bool value = false;
  if (!test->HasSideEffects(context_) && test->EvaluateAsBooleanCondition(value, context_))
    return value;
  const clang::Expr* core = test->IgnoreParenImpCasts();
  for (const clang::UnaryOperator* negation = nullptr;
       (negation = dyn_cast<clang::UnaryOperator>(core)) != nullptr && negation->getOpcode() == clang::UO_LNot;)
    core = negation->getSubExpr()->IgnoreParenImpCasts();
  const auto* pair = dyn_cast<clang::BinaryOperator>(core);
  if (!is_dead_ && !is_constant_ && (pair == nullptr || !pair->isLogicalOp())) {
    wrap(*test, std::format("sd_branch({}, !!(", unit_.branches.size()), "))");
    for (const char* outcome : {" is true", " is false"})
      unit_.branches.push_back({site(*test), text_of(*test) + outcome});
  }
  return std::nullopt;
}

void Rewriter::loop(const clang::Expr* test, const clang::Stmt& body) {
  if (test == nullptr || condition(test).value_or(false))
    wrap(body, ahead("sd_step()"), "");
}

void Rewriter::choice(const clang::SwitchStmt& node) {
  const clang::Expr& value = *node.getCond();
  if (is_dead_ || constant(value) || shapes_.size_of(value.getType()) > 8)
    return;
  const std::size_t first = unit_.branches.size();
  std::string ranges;
  for (const clang::SwitchCase* label = node.getSwitchCaseList(); label != nullptr; label = label->getNextSwitchCase())
    if (const auto* one = dyn_cast<clang::CaseStmt>(label)) {
      for (const clang::Expr* end : {one->getLHS(), one->getRHS() != nullptr ? one->getRHS() : one->getLHS()})
        ranges += std::format("{}ULL, ", static_cast<sd_u64>(constant(*end).value_or(0)));
      unit_.branches.push_back({site(*one), std::format("{} is {}", text_of(value), text_of(*one->getLHS()))});
    }
  tables_ += std::format("static const sd_i64 sd_cases_{}[] = {{{}0}};\n", first, ranges);
  through(value, std::format("sd_switch({0}, {1}, sd_cases_{0}, ", first, unit_.branches.size() - first));
  unit_.branches.push_back({site(node), text_of(value) + " matches no case"});
}

/// Returns whether the kids are still to be visited.
bool Rewriter::statement(const clang::Stmt& node) {
  if (const auto* branch = dyn_cast<clang::IfStmt>(&node)) {
    const std::optional<bool> known = condition(branch->getCond());
    visit(branch->getCond());
    visit_dead(branch->getThen(), known == false);
    visit_dead(branch->getElse(), known == true);
  } else if (const auto* counted = dyn_cast<clang::ForStmt>(&node)) {
    loop(counted->getCond(), *counted->getBody());
  } else if (const auto* before = dyn_cast<clang::WhileStmt>(&node)) {
    loop(before->getCond(), *before->getBody());
  } else if (const auto* after = dyn_cast<clang::DoStmt>(&node)) {
    visit(after->getBody());
    loop(after->getCond(), *after->getBody());
  } else if (const auto* multiple = dyn_cast<clang::SwitchStmt>(&node)) {
    choice(*multiple);
  } else if (llvm::isa<clang::GotoStmt, clang::IndirectGotoStmt>(node)) {
    wrap(node, ahead("sd_step()"), "");
  } else if (const auto* assembly = dyn_cast<clang::GCCAsmStmt>(&node)) {
    const bool is_barrier = llvm::StringRef(assembly->getAsmString()).trim().empty();
    uses_.has_assembly |= !is_barrier;
    if (!is_barrier)
      wrap(
          node,
          ahead(std::format("sd_refuse(\"it runs inline assembly; mask the function that holds it\", {})", site(node))),
          "");
  } else if (const auto* declarations = dyn_cast<clang::DeclStmt>(&node)) {
    for (const clang::Decl* declaration : declarations->decls())
      if (const auto* local = dyn_cast<clang::VarDecl>(declaration)) {
        const bool was_constant =
            std::exchange(is_constant_, is_constant_ || local->isStaticLocal() || local->isConstexpr());
        visit(local->getInit());
        is_constant_ = was_constant;
      }
  }
  return true;
}

} // namespace shakedown::harvest
