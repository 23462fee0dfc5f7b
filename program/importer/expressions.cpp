#include "program/builtins.hpp"
#include "program/importer/translator.hpp"

#include <clang/AST/ExprCXX.h>
#include <clang/Basic/SourceManager.h>

namespace shakedown {
namespace {

using llvm::dyn_cast;
using llvm::isa;

constexpr const char* wide_constant = "a constant that the compiler may keep in excess precision (C17 5.2.4.2.2p9)";

u128 bits_of(const llvm::APInt& value) {
  return u128{value.extractBitsAsZExtValue(64, 64)} << 64 | value.extractBitsAsZExtValue(64, 0);
}

Op operator_spelled(llvm::StringRef text) {
  auto op = Op::multiply;
  while (op != Op::comma && spelling(op) != std::string_view(text))
    op = static_cast<Op>(static_cast<int>(op) + 1);
  return op;
}

/// Whether the value may be that of a floating constant which its type cannot hold exactly.
bool is_rounded_constant(const clang::Expr* source) {
  source = source->IgnoreParenImpCasts();
  if (const auto* sign = dyn_cast<clang::UnaryOperator>(source))
    return is_rounded_constant(sign->getSubExpr());
  if (const auto* choice = dyn_cast<clang::ConditionalOperator>(source))
    return is_rounded_constant(choice->getTrueExpr()) || is_rounded_constant(choice->getFalseExpr());
  const auto* constant = dyn_cast<clang::FloatingLiteral>(source);
  return constant != nullptr && !constant->isExact();
}

Node typed(Node node, Type type) {
  node.type = type;
  return node;
}

} // namespace

Node Translator::expression(const clang::Expr* source) {
  source = source->IgnoreParens();
  const Nested nested(*this, source->getExprLoc());
  if (source->containsErrors())
    decline("an expression that Clang rejects");
  Node node = translate(*source);
  if (node.line != 0)
    return node;
  node.line = line(source->getExprLoc());
  // For `analyse` to audit. A library function's type is ours to say, however the program declared it.
  if (node.type == basic::void_ && node.op != Op::list && node.op != Op::builtin &&
      source->getType()->isArithmeticType())
    node.type = type(source->getType());
  return node;
}

Node Translator::constant(const clang::Expr& source) {
  clang::Expr::EvalResult result;
  if (!source.EvaluateAsRValue(result, context_) || result.HasSideEffects ||
      !(result.Val.isInt() || result.Val.isFloat()))
    decline(std::string("an expression of the kind ") + source.getStmtClassName());
  if (result.HasUndefinedBehavior)
    decline("a constant expression that is undefined");
  if (result.Val.isFloat() && result.Val.getFloat().isNaN())
    decline("a NaN");
  const Type kind = type(source.getType()).plain();
  return literal(bits_of(result.Val.isInt() ? result.Val.getInt().extOrTrunc(128)
                                            : result.Val.getFloat().bitcastToAPInt().zext(128)),
                 kind);
}

Node Translator::translate(const clang::Expr& source) {
  if (const auto* converted = dyn_cast<clang::CastExpr>(&source))
    return conversion(*converted);
  if (const auto* name = dyn_cast<clang::DeclRefExpr>(&source)) {
    if (const auto* object = dyn_cast<clang::VarDecl>(name->getDecl()))
      return shakedown::variable(variable(*object));
    if (const auto* callee = dyn_cast<clang::FunctionDecl>(name->getDecl()))
      return refer(Op::function, function(*callee));
    return constant(source);
  }
  if (const auto* operation = dyn_cast<clang::BinaryOperator>(&source))
    return binary(*operation);
  if (const auto* operation = dyn_cast<clang::UnaryOperator>(&source))
    return unary(*operation);
  if (const auto* called = dyn_cast<clang::CallExpr>(&source))
    return call(*called);
  if (const auto* element = dyn_cast<clang::ArraySubscriptExpr>(&source)) {
    Node base = expression(element->getBase());
    return make(Op::index, std::move(base), expression(element->getIdx()));
  }
  if (const auto* member = dyn_cast<clang::MemberExpr>(&source)) {
    const auto& field = llvm::cast<clang::FieldDecl>(*member->getMemberDecl());
    record(*field.getParent());
    Node base = expression(member->getBase());
    if (member->isArrow())
      (base = make(Op::deref, std::move(base))).line = line(source.getExprLoc());
    return refer(Op::member, field.getFieldIndex(), std::move(base));
  }
  if (const auto* choice = dyn_cast<clang::AbstractConditionalOperator>(&source)) {
    const auto* elided = dyn_cast<clang::BinaryConditionalOperator>(choice);
    if (elided != nullptr && elided->getCommon()->HasSideEffects(context_))
      decline("?: with no middle operand, after a side effect");
    Node node = make(Op::conditional);
    for (const clang::Expr* part : {choice->getCond(), choice->getTrueExpr(), choice->getFalseExpr()})
      node.children.push_back(expression(part));
    return node;
  }
  if (const auto* shared = dyn_cast<clang::OpaqueValueExpr>(&source);
      shared != nullptr && shared->getSourceExpr() != nullptr)
    return expression(shared->getSourceExpr());
  if (const auto* folded = dyn_cast<clang::FullExpr>(&source))
    return expression(folded->getSubExpr());
  if (const auto* temporary = dyn_cast<clang::MaterializeTemporaryExpr>(&source))
    return expression(temporary->getSubExpr());
  if (const auto* name = dyn_cast<clang::PredefinedExpr>(&source))
    return expression(name->getFunctionName());
  if (const auto* text = dyn_cast<clang::StringLiteral>(&source); text != nullptr && text->getCharByteWidth() == 1)
    return program_.string(text->getBytes().str());
  if (const auto* braces = dyn_cast<clang::InitListExpr>(&source))
    return list(*braces);
  if (isa<clang::ImplicitValueInitExpr>(source))
    return make(Op::list);
  if (const auto* object = dyn_cast<clang::CompoundLiteralExpr>(&source)) {
    Node value = expression(object->getInitializer());
    if (value.op != Op::list)
      decline("a compound literal of this type");
    return typed(make(Op::compound_literal, std::move(value)), type(object->getType()));
  }
  if (const auto* statements = dyn_cast<clang::StmtExpr>(&source)) {
    Node body = block(statements->getSubStmt());
    if (!body.children.empty() && is_builtin(body.children.back(), Builtin::unmodelled))
      decline(program_.strings[static_cast<std::size_t>(body.children.back().value)]);
    return make(Op::block_value, std::move(body));
  }
  if (const auto* shuffle = dyn_cast<clang::ShuffleVectorExpr>(&source)) {
    Node node = call_builtin("shufflevector");
    for (unsigned at = 0; at < shuffle->getNumSubExprs(); ++at)
      node.children.push_back(at < 2 ? expression(shuffle->getExpr(at)) : constant(*shuffle->getExpr(at)));
    return node;
  }
  if (const auto* convert = dyn_cast<clang::ConvertVectorExpr>(&source))
    return typed(call_builtin("convertvector", expression(convert->getSrcExpr())), type(source.getType()));
  if (const auto* next = dyn_cast<clang::VAArgExpr>(&source))
    return typed(call_builtin("va_arg", expression(next->getSubExpr())), type(source.getType()).plain());
  return constant(source);
}

Node Translator::conversion(const clang::CastExpr& source) {
  const clang::Expr* operand = source.getSubExpr();
  const bool written = isa<clang::ExplicitCastExpr>(source);
  const clang::CastKind kind = source.getCastKind();
  if (kind == clang::CK_ToUnion)
    decline("a cast to a union");
  if (operand->getType()->isSpecificBuiltinType(clang::BuiltinType::LongDouble) && kind != clang::CK_LValueToRValue)
    return constant(source); // GCC writes DBL_MAX so
  if (program_.types.model().excess_precision && kind == clang::CK_FloatingCast &&
      operand->getType()->isSpecificBuiltinType(clang::BuiltinType::Float) && is_rounded_constant(operand))
    decline(wide_constant);
  if (kind == clang::CK_NullToPointer)
    return written ? cast(type(source.getType()), literal(0)) : literal(0);
  Node node = expression(operand);
  if (written)
    return source.getType()->isRecordType() ? std::move(node) : cast(type(source.getType()), std::move(node));
  // What compilers accept only with a warning gets the cast that it lacks.
  bool lacks_cast = kind == clang::CK_IntegralToPointer || kind == clang::CK_PointerToIntegral;
  if (kind == clang::CK_BitCast || (kind == clang::CK_NoOp && source.getType()->isPointerType())) {
    const clang::QualType from = operand->getType()->getPointeeType(), to = source.getType()->getPointeeType();
    lacks_cast = from.isNull() || to.isNull() || (from.getCVRQualifiers() & ~to.getCVRQualifiers()) != 0 ||
                 !(from->isVoidType() || to->isVoidType() || context_.hasSameUnqualifiedType(from, to));
  }
  return lacks_cast ? cast(type(source.getType()), std::move(node)) : std::move(node);
}

Node Translator::unary(const clang::UnaryOperator& source) {
  if (source.getOpcode() == clang::UO_AddrOf && is_hardened_bool(source.getSubExpr()->getType()))
    decline("the representation of a hardbool");
  Node operand = expression(source.getSubExpr());
  if (source.isIncrementDecrementOp())
    return step(source.isPrefix() ? Op::pre_step : Op::post_step, source.isIncrementOp() ? Op::add : Op::subtract,
                std::move(operand));
  switch (source.getOpcode()) {
  case clang::UO_AddrOf: return make(Op::address, std::move(operand));
  case clang::UO_Deref: return make(Op::deref, std::move(operand));
  case clang::UO_Plus: return cast(type(source.getType()), std::move(operand));
  case clang::UO_Minus:
    return isa<clang::IntegerLiteral, clang::FloatingLiteral>(source.getSubExpr())
               ? constant(source)
               : make(Op::negate, std::move(operand));
  case clang::UO_Not: return make(Op::complement, std::move(operand));
  case clang::UO_LNot: return make(Op::logical_not, std::move(operand));
  default: decline("a complex number");
  }
}

Node Translator::binary(const clang::BinaryOperator& source) {
  if (program_.types.model().excess_precision && source.getOpcode() != clang::BO_Assign &&
      (is_rounded_constant(source.getLHS()) || is_rounded_constant(source.getRHS())))
    decline(wide_constant);
  Node left = expression(source.getLHS());
  if (source.isCommaOp() && source.getOperatorLoc().isMacroID() && left.op == Op::call &&
      left.children[0].op == Op::cast) {
    Node shuffle = call_builtin("shuffle");
    shuffle.children.assign(left.children.begin() + 2, left.children.end());
    return shuffle;
  }
  Node right = expression(source.getRHS());
  if (source.isAssignmentOp())
    return assign(std::move(left), std::move(right),
                  source.isCompoundAssignmentOp() ? operator_spelled(source.getOpcodeStr().drop_back()) : Op::nothing);
  Node node = make(operator_spelled(source.getOpcodeStr()), std::move(left), std::move(right));
  // Compilers name the lanes of a comparison's result differently.
  return source.isComparisonOp() && source.getType()->isVectorType() ? cast(type(source.getType()), std::move(node))
                                                                     : std::move(node);
}

Node Translator::call(const clang::CallExpr& source) {
  const clang::FunctionDecl* callee = source.getDirectCallee();
  const clang::FunctionDecl* definition = callee != nullptr ? callee->getDefinition() : nullptr;
  Node node = make(Op::call);
  if (callee != nullptr &&
      (definition == nullptr || context_.getSourceManager().isInSystemHeader(definition->getLocation()))) {
    llvm::StringRef name = callee->getName();
    const bool has_prefix = name.consume_front("__builtin_");
    if (name == "c23_va_start") {
      Node list = expression(source.getArg(0));
      return call_builtin("va_start", std::move(list),
                          source.getNumArgs() > 1 ? expression(source.getArg(1)) : literal(0));
    }
    if (name == "__assert_fail")
      return call_builtin("abort");
    if (name == "fflush")
      return literal(0);
    if (name.starts_with("huge_val") || name == "inf" || name == "inff")
      return constant(source);
    // Without the prefix, a name such as `parity` is the user's own function.
    if (const auto known = find_builtin(name);
        known && (has_prefix || is_library_function(builtin_info(*known).kind))) {
      node = refer(Op::builtin, *known);
      if (is_library_function(builtin_info(*known).kind))
        linker_.require_undefined(name.str());
    }
  }
  if (node.op == Op::call)
    node.children.push_back(expression(source.getCallee()));
  const bool prototyped = source.getCallee()->getType()->isPointerType() &&
                          source.getCallee()->getType()->getPointeeType()->isFunctionProtoType();
  if (definition != nullptr && !prototyped && source.getNumArgs() != definition->getNumParams())
    decline("a call with the wrong number of arguments");
  for (unsigned at = 0; at < source.getNumArgs(); ++at) {
    if (definition != nullptr && !prototyped) {
      // With no prototype nothing converts the argument, so it must already be what the definition expects.
      clang::QualType expected = definition->getParamDecl(at)->getType();
      expected = context_.isPromotableIntegerType(expected) ? context_.IntTy
                 : expected->isRealFloatingType()           ? context_.DoubleTy
                                                            : expected;
      const clang::QualType given = source.getArg(at)->getType();
      if (context_.getTypeSize(given) != context_.getTypeSize(expected) ||
          given->isIntegerType() != expected->isIntegerType() || given->isPointerType() != expected->isPointerType())
        decline("a call with no prototype whose argument has the wrong type");
    }
    node.children.push_back(expression(source.getArg(at)));
  }
  return node;
}

Node Translator::list(const clang::InitListExpr& source) {
  if (source.isStringLiteralInit() || (source.getType()->isScalarType() && source.getNumInits() == 1))
    return expression(source.getInit(0));
  Node node = make(Op::list);
  if (const clang::FieldDecl* member = source.getInitializedFieldInUnion())
    node.ref = member->getFieldIndex();
  // In C23, `{}` zeroes all of a union (6.7.11p11), as initialising its largest member does.
  if (const clang::RecordDecl* record = source.getType()->getAsRecordDecl();
      record != nullptr && record->isUnion() && !record->field_empty() && context_.getLangOpts().C23 &&
      (source.getNumInits() == 0 || isa<clang::ImplicitValueInitExpr>(source.getInit(0))) && source.isExplicit()) {
    const auto get_size = [&](const clang::FieldDecl* field) {
      return field->isBitField() ? 0 : context_.getTypeSize(field->getType());
    };
    const std::vector<const clang::FieldDecl*> fields(record->field_begin(), record->field_end());
    return refer(Op::list, std::ranges::max(fields, {}, get_size)->getFieldIndex(), make(Op::list));
  }
  if (source.hadArrayRangeDesignator() && source.HasSideEffects(context_))
    decline("a range designator with side effects");
  for (const clang::Expr* value : source.inits())
    node.children.push_back(value != nullptr ? expression(value) : make(Op::list));
  while (!node.children.empty() && node.children.back().op == Op::list && node.children.back().children.empty() &&
         node.ref == 0)
    node.children.pop_back();
  return node;
}

} // namespace shakedown
