// The hooks of accesses, pointer operations and calls.

#include "harvest/reader/reader.hpp"

#include <clang/Basic/Builtins.h>

#include <bit>
#include <format>

namespace shakedown::harvest {
namespace {

using clang::Expr;
using llvm::dyn_cast;

constexpr std::string_view builtin_prefix = "__builtin_";

const Expr* decayed_array(const Expr& pointer) {
  const auto* cast = dyn_cast<clang::ImplicitCastExpr>(pointer.IgnoreParens());
  return cast != nullptr && cast->getCastKind() == clang::CK_ArrayToPointerDecay ? cast->getSubExpr() : nullptr;
}

/// What an lvalue is a member or an element of, up to the first pointer.
const Expr& whole_of(const Expr& place) {
  const Expr* node = place.IgnoreParens();
  if (const auto* member = dyn_cast<clang::MemberExpr>(node); member != nullptr && !member->isArrow())
    return whole_of(*member->getBase());
  const auto* element = dyn_cast<clang::ArraySubscriptExpr>(node);
  const Expr* array = element != nullptr ? decayed_array(*element->getBase()) : nullptr;
  return array != nullptr ? whole_of(*array) : *node;
}

const clang::VarDecl* global_named(const Expr& node) {
  const auto* name = dyn_cast<clang::DeclRefExpr>(&node);
  const auto* variable = name != nullptr ? dyn_cast<clang::VarDecl>(name->getDecl()) : nullptr;
  return variable != nullptr && variable->hasGlobalStorage() ? variable->getCanonicalDecl() : nullptr;
}

bool goes_through_pointer(const Expr& node) {
  const auto* unary = dyn_cast<clang::UnaryOperator>(&node);
  const auto* member = dyn_cast<clang::MemberExpr>(&node);
  const auto* element = dyn_cast<clang::ArraySubscriptExpr>(&node);
  return (unary != nullptr && unary->getOpcode() == clang::UO_Deref) || (member != nullptr && member->isArrow()) ||
         (element != nullptr && element->getBase()->getType()->isPointerType());
}

template <class Test>
bool contains(const clang::Stmt* node, const Test& test) {
  if (node == nullptr || llvm::isa<clang::UnaryExprOrTypeTraitExpr>(node))
    return false;
  return (llvm::isa<Expr>(node) && test(*llvm::cast<Expr>(node))) ||
         llvm::any_of(node->children(), [&](const clang::Stmt* child) { return contains(child, test); });
}

bool is_null(const Expr& value, clang::ASTContext& context) {
  return value.IgnoreParenCasts()->isNullPointerConstant(context, Expr::NPC_ValueDependentIsNotNull) !=
         Expr::NPCK_NotNull;
}

bool points_to_data(const Expr& value) {
  return value.getType()->isPointerType() && !value.getType()->isFunctionPointerType();
}

} // namespace

Treatment Rewriter::treatment(const clang::FunctionDecl& function) const {
  const std::string name = function.getNameAsString();
  if (name.starts_with(double_prefix) || llvm::is_contained(stub_options_.masked, name))
    return Treatment::masked;
  const bool has_prefix = name.starts_with(builtin_prefix);
  const Treatment usual = library_treatment(name.substr(has_prefix ? builtin_prefix.size() : 0));
  if (usual != Treatment::masked)
    return usual;
  if (const unsigned id = function.getBuiltinID(); id != 0 && !context_.BuiltinInfo.isPredefinedLibFunction(id)) {
    const bool leaves =
        context_.BuiltinInfo.isLibFunction(id) && !context_.BuiltinInfo.isConst(id) && name != "__builtin_alloca";
    return leaves ? Treatment::refused : Treatment::real;
  }
  return llvm::is_contained(stub_options_.real, name) ? Treatment::real : Treatment::masked;
}

/// Returns whether the kids are still to be visited.
bool Rewriter::expression(const Expr& node) {
  note_sizes(node);
  if (llvm::isa<clang::UnaryExprOrTypeTraitExpr, clang::ConstantExpr, clang::OffsetOfExpr>(node) ||
      (node.isPRValue() && node.getType()->isArithmeticType() && node.isEvaluatable(context_))) {
    contains(&node, [&](const Expr& part) { return note_sizes(part), false; });
    return false;
  }
  if (const auto* generic = dyn_cast<clang::GenericSelectionExpr>(&node))
    return visit(generic->getResultExpr()), false;
  if (const auto* chosen = dyn_cast<clang::ChooseExpr>(&node))
    return visit(chosen->getChosenSubExpr()), false;
  if (const auto* name = dyn_cast<clang::DeclRefExpr>(&node))
    reference(*name);
  else if (const auto* conversion = dyn_cast<clang::CastExpr>(&node))
    cast(*conversion);
  if (is_constant_)
    return true;

  if (const auto* pair = dyn_cast<clang::BinaryOperator>(&node)) {
    binary(*pair);
  } else if (const auto* unary = dyn_cast<clang::UnaryOperator>(&node)) {
    if (unary->isIncrementDecrementOp())
      access(*unary->getSubExpr(), sd_reads | sd_writes);
    else if (unary->getOpcode() == clang::UO_AddrOf)
      only_addressed_.insert(unary->getSubExpr()->IgnoreParens());
  } else if (const auto* element = dyn_cast<clang::ArraySubscriptExpr>(&node)) {
    subscript(*element);
  } else if (const auto* either = dyn_cast<clang::ConditionalOperator>(&node)) {
    const std::optional<bool> known = condition(either->getCond());
    visit(either->getCond());
    visit_dead(either->getTrueExpr(), known == false);
    visit_dead(either->getFalseExpr(), known == true);
  } else if (const auto* invocation = dyn_cast<clang::CallExpr>(&node)) {
    call(*invocation);
  } else if (const auto* atomic = dyn_cast<clang::AtomicExpr>(&node)) {
    library_argument(*atomic->getPtr());
  }
  return true;
}

void Rewriter::note_sizes(const Expr& node) {
  const clang::QualType type = node.getType().getCanonicalType().getUnqualifiedType();
  const auto* conversion = dyn_cast<clang::CastExpr>(&node);
  const auto* member = dyn_cast<clang::MemberExpr>(&node);
  const bool reinterprets = (conversion != nullptr && conversion->getCastKind() == clang::CK_BitCast) ||
                            (member != nullptr && member->getBase()->getType()->isUnionType());
  uses_.assumptions["sizeof(int)"] = shapes_.size_of(context_.IntTy);
  if (type == context_.LongTy || type == context_.UnsignedLongTy)
    uses_.assumptions["sizeof(long)"] = shapes_.size_of(type);
  if (type == context_.CharTy)
    uses_.assumptions["(char)-1 < 0"] = type->isSignedIntegerType() ? 1 : 0;
  if (type->isRealFloatingType())
    uses_.assumptions.insert({{"sizeof(double)", 8}, {"SD_HAS_EXCESS_PRECISION", 0}});
  if (reinterprets || llvm::isa<clang::UnaryExprOrTypeTraitExpr, clang::OffsetOfExpr>(node))
    uses_.assumptions["sizeof(void *)"] = shapes_.size_of(context_.VoidPtrTy);
  if (reinterprets)
    uses_.assumptions["sd_is_little_endian()"] = 1;
}

void Rewriter::reference(const clang::DeclRefExpr& node) {
  if (const clang::VarDecl* global = global_named(node); global != nullptr && !global->isStaticLocal()) {
    uses_.globals.insert(global);
    ++other_than_reads[global];
  }
  const auto* function = dyn_cast<clang::FunctionDecl>(node.getDecl());
  if (function == nullptr)
    return;
  uses_.functions.insert(function->getCanonicalDecl());
  const Treatment how = function->hasBody() ? Treatment::masked : treatment(*function);
  if (how == Treatment::modelled)
    wrap(node, "sd_lib_", "", function->getName().starts_with(builtin_prefix) ? builtin_prefix.size() : 0);
  if (!callees_.contains(&node) && how == Treatment::masked && function->getName() != "sd_original_main")
    addressed.push_back(function);
}

void Rewriter::access(const Expr& place, int mode) {
  const Expr& whole = whole_of(place);
  const clang::VarDecl* global = global_named(whole);
  if (global != nullptr && mode == sd_reads)
    --other_than_reads[global];
  if (is_constant_ || !place.isLValue() || place.refersToVectorElement() || place.getType()->isVoidType() ||
      (global != nullptr ? global->getType().isConstant(context_) : !goes_through_pointer(whole)))
    return;
  const auto* member = dyn_cast<clang::MemberExpr>(place.IgnoreParens());
  const auto* field = member != nullptr ? dyn_cast<clang::FieldDecl>(member->getMemberDecl()) : nullptr;
  if (field == nullptr || !field->isBitField()) {
    mode |= place.getType().isVolatileQualified() ? sd_volatile : 0;
    return with_address(place,
                        std::format("sd_access(sd_v, {}, {}, {})", shapes_.of(place.getType()), mode, site(place)));
  }
  // A member of an anonymous struct is written as a member of the one around it.
  const TypeDescriptor::Member run = shapes_.bit_field(*field);
  long offset = run.offset;
  for (const clang::MemberExpr* outer = nullptr;
       (outer = dyn_cast<clang::MemberExpr>(member->getBase())) != nullptr && outer->getMemberDecl()->getName().empty();
       member = outer)
    offset += static_cast<long>(context_.getFieldOffset(outer->getMemberDecl()) / 8);
  const std::string hook =
      std::format("sd_access_bytes((char *)sd_v + {}, {}, {}, {})", offset, run.run, mode | sd_reads, site(place));
  member->isArrow() ? with_value(*member->getBase(), hook) : with_address(*member->getBase(), hook);
}

void Rewriter::cast(const clang::CastExpr& node) {
  const Expr& operand = *node.getSubExpr();
  if (node.getCastKind() == clang::CK_LValueToRValue)
    access(operand, sd_reads);
  else if (node.getCastKind() == clang::CK_IntegralToPointer && points_to_data(node))
    integer_to_pointer(node);
  else if (is_constant_ || !points_to_data(operand) || is_null(operand, context_))
    return;
  else if (node.getCastKind() == clang::CK_PointerToIntegral)
    with_value(operand, std::format("sd_to_integer(sd_v, {})", site(node)));
  else if (node.getCastKind() == clang::CK_BitCast && points_to_data(node) &&
           shapes_.size_of(node.getType()->getPointeeType()) > 0) {
    const unsigned pointer = shapes_.of(node.getType());
    with_value(operand, std::format("sd_cast(sd_v, {})", unit_.shapes[pointer].element));
  }
}

void Rewriter::integer_to_pointer(const clang::CastExpr& node) {
  const Expr& operand = *node.getSubExpr();
  const unsigned pointer = shapes_.of(node.getType()), pointee = unit_.shapes[pointer].element;
  const auto add_registers = [&](const Expr& part) {
    const auto address = static_cast<sd_u64>(constant(part).value_or(0));
    if (address < sd_page_bytes || address >> 32 != 0 || unit_.shapes[pointee].size == 0)
      return false;
    unsigned& shape = registers.try_emplace(address, pointee).first->second;
    shape = unit_.shapes[pointee].size > unit_.shapes[shape].size ? pointee : shape;
    uses_.registers.insert(address);
    return true;
  };
  if (const std::optional<sd_i64> address = constant(operand)) {
    if (add_registers(operand))
      wrap(operand, std::format("(SD_REGISTERS_{:x} + 0 * (", *address), "))");
  } else if (!is_constant_) {
    contains(&operand, add_registers); // as in `BASE + 4 * channel`
    wrap(operand, std::format("sd_to_pointer({}, (", site(node)), "))");
  }
}

void Rewriter::offset(const Expr& pointer, const Expr& index, bool subtracts, bool is_place) {
  const clang::QualType pointee = pointer.getType()->getPointeeType();
  const long size = pointee->isVoidType() ? 1 : shapes_.size_of(pointee);
  if (size == 0 || shapes_.size_of(index.getType()) > 8)
    return;
  const std::string hook =
      std::format("sd_pointer_operand({}sd_v, {}, 0, sd_sum, {})", is_place ? "*" : "", ++operators_, site(pointer));
  is_place ? with_address(pointer, hook) : with_value(pointer, hook);
  wrap(index,
       std::format("sd_offset_operand({}, {}, {:d}, {}, (", operators_, subtracts ? -size : size,
                   index.getType()->isUnsignedIntegerType(), site(pointer)),
       "))");
}

void Rewriter::subscript(const clang::ArraySubscriptExpr& node) {
  const Expr &base = *node.getBase(), &index = *node.getIdx();
  if (!base.getType()->isPointerType())
    return;
  const Expr* whole = decayed_array(base);
  const auto* array = whole != nullptr ? context_.getAsConstantArrayType(whole->getType()) : nullptr;
  const bool is_addressed = only_addressed_.contains(&node);
  const auto known = static_cast<sd_u64>(constant(index).value_or(-1));
  if (array != nullptr && array->getZExtSize() > 1) { // one of a single element may stand for any number
    if (known >= array->getZExtSize())
      wrap(index, std::format("sd_index({}, {}, (", array->getZExtSize() + (is_addressed ? 1 : 0), site(node)), "))");
  } else if (is_addressed || known > 16) {
    offset(base, index, false, false);
  }
  unordered({&base, &index});
}

void Rewriter::binary(const clang::BinaryOperator& node) {
  const Expr &left = *node.getLHS(), &right = *node.getRHS();
  const bool subtracts = node.getOpcode() == clang::BO_Sub || node.getOpcode() == clang::BO_SubAssign;
  if (node.isLogicalOp()) {
    const std::optional<bool> known = condition(&left);
    visit(&left);
    const bool was_dead = std::exchange(is_dead_, is_dead_ || known == (node.getOpcode() == clang::BO_LOr));
    condition(&right);
    visit(&right);
    is_dead_ = was_dead;
    return;
  }
  if (node.isCommaOp())
    return;
  if (node.isAssignmentOp()) {
    if (node.isCompoundAssignmentOp() && points_to_data(left))
      offset(left, right, subtracts, true);
    access(left, node.isCompoundAssignmentOp() ? sd_reads | sd_writes : sd_writes);
  } else if (points_to_data(left) && points_to_data(right)) {
    const unsigned number = ++operators_;
    for (int side = 0; side < 2 && !is_null(left, context_) && !is_null(right, context_); ++side)
      with_value(side == 0 ? left : right, std::format("sd_pointer_operand(sd_v, {}, {}, {}, {})", number, side,
                                                       node.isEqualityOp() ? "sd_equality" : "sd_order", site(node)));
  } else if (node.isAdditiveOp() && points_to_data(node)) {
    points_to_data(left) ? offset(left, right, subtracts, false) : offset(right, left, false, false);
  } else if (node.isComparisonOp() && left.getType()->isIntegerType() && shapes_.size_of(left.getType()) <= 8) {
    through(left, "sd_left(");
    through(right, "sd_right(");
  }
  unordered({&left, &right});
}

void Rewriter::unordered(const std::vector<const Expr*>& operands) {
  const auto acts = [](const Expr& part) {
    return llvm::isa<clang::CallExpr>(part) || part.getType().isVolatileQualified();
  };
  const auto looks = [&](const Expr& part) {
    return acts(part) || goes_through_pointer(part) || global_named(part) != nullptr;
  };
  std::vector<const Expr*> involved;
  for (const Expr* operand : operands)
    if (!(operand->isLValue() && (operand->refersToBitField() || operand->refersToVectorElement())) &&
        contains(operand, looks) && !operand->isEvaluatable(context_))
      involved.push_back(operand);
  if (involved.size() < 2 || llvm::none_of(involved, [&](const Expr* operand) { return contains(operand, acts); }))
    return;
  const std::string first = std::format("sd_enter({}, {});", ++operators_, involved.size());
  for (const Expr* operand : involved)
    operand->isLValue() ? with_address(*operand, "sd_leave()", first) : with_value(*operand, "sd_leave()", first);
}

void Rewriter::library_argument(const Expr& argument) {
  if (!points_to_data(argument) || is_null(argument, context_))
    return;
  const clang::QualType pointee = argument.getType()->getPointeeType();
  if (pointee->isCharType() && pointee.isConstQualified())
    with_value(argument, std::format("sd_access_string(sd_v, {})", site(argument)));
  else
    with_value(argument, std::format("sd_access_bytes(sd_v, {}, {}, {})", shapes_.size_of(pointee),
                                     pointee.isConstQualified() ? +sd_reads : sd_reads | sd_writes, site(argument)));
}

void Rewriter::call(const clang::CallExpr& node) {
  const clang::FunctionDecl* callee = node.getDirectCallee();
  std::vector<const Expr*> operands(node.arg_begin(), node.arg_end());
  if (callee == nullptr) {
    uses_.called_pointers.push_back(node.getCallee()->getType());
    wrap(node, std::format("(sd_at({}), ", site(node)), ")");
    operands.push_back(node.getCallee());
    return unordered(operands);
  }
  callees_.insert(node.getCallee()->IgnoreParenImpCasts());
  note_example(node, *callee);
  if (!callee->hasPrototype())
    unprototyped_calls[callee->getCanonicalDecl()].push_back(&node);
  if (node.isUnevaluatedBuiltinCall(context_) ||
      starts_with_any(callee->getName(), {"__builtin_va_", "__builtin_c23_va_"})) {
    visited_.insert(operands.begin(), operands.end());
    return;
  }
  if (!callee->hasBody()) {
    const Treatment how = treatment(*callee);
    const std::string why = string_literal(std::format("it calls {}, which cannot be masked", callee->getName().str()));
    wrap(node,
         how == Treatment::refused ? std::format("(sd_refuse({}, {}), ", why, site(node))
                                   : std::format("(sd_at({}), ", site(node)),
         ")");
    for (const Expr* argument : operands)
      if (how == Treatment::real && callee->getName() != "__builtin_prefetch")
        library_argument(*argument);
  }
  unordered(operands);
}

void Rewriter::note_example(const clang::CallExpr& node, const clang::FunctionDecl& callee) {
  Slots slots;
  for (unsigned number = 0; number < node.getNumArgs(); ++number) {
    const Expr* argument = node.getArg(number);
    const auto* name = dyn_cast<clang::DeclRefExpr>(argument->IgnoreParenImpCasts());
    const auto* variable = name != nullptr ? dyn_cast<clang::VarDecl>(name->getDecl()) : nullptr;
    if (variable != nullptr && variable->getAnyInitializer() != nullptr)
      argument = variable->getAnyInitializer();
    const sd_u64 key = slot_of_parameter(number);
    const auto* text = dyn_cast<clang::StringLiteral>(argument->IgnoreParenCasts());
    const auto* list = dyn_cast<clang::InitListExpr>(argument);
    llvm::APFloat real(0.0);
    bool is_inexact = false;
    if (text != nullptr) {
      slots[key] = 1;
      for (unsigned at = 0; at <= text->getLength(); ++at)
        slots[sd_key(key, at)] = at < text->getLength() ? text->getCodeUnit(at) : 0;
    } else if (list != nullptr && list->getType()->isArrayType()) {
      slots[key] = 1;
      for (unsigned at = 0; at < list->getNumInits(); ++at)
        slots[sd_key(key, at)] = static_cast<sd_u64>(constant(*list->getInit(at)).value_or(0));
    } else if (const std::optional<sd_i64> value = constant(*argument)) {
      slots[key] = static_cast<sd_u64>(*value);
    } else if (argument->EvaluateAsFloat(real, context_)) {
      real.convert(llvm::APFloat::IEEEdouble(), llvm::RoundingMode::NearestTiesToEven, &is_inexact);
      slots[key] = std::bit_cast<sd_u64>(real.convertToDouble());
    }
  }
  if (!slots.empty())
    unit_.examples[plain_name(callee.getName())].push_back(std::move(slots));
}

} // namespace shakedown::harvest
