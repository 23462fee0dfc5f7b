#include "harvest/reader/reader.hpp"
#include "support/files.hpp"

#include <boost/algorithm/string/replace.hpp>
#include <clang/AST/Attr.h>
#include <clang/AST/RecordLayout.h>

#include <bit>
#include <format>

namespace shakedown::harvest {
namespace {

using clang::QualType;

/// Whether the type names a typedef or a tag that is declared inside a function.
bool is_local(QualType type) {
  if (const auto* alias = type->getAs<clang::TypedefType>())
    return alias->getDecl()->getParentFunctionOrMethod() != nullptr;
  if (const clang::TagDecl* tag = type->getAsTagDecl())
    return tag->getParentFunctionOrMethod() != nullptr;
  return (type->isPointerType() || type->isArrayType()) && is_local(QualType(type->getPointeeOrArrayElementType(), 0));
}

/// The enumerators, unless they look like flags, which may be combined.
std::vector<std::pair<std::string, sd_i64>> enumerators_of(const clang::EnumDecl& declaration) {
  std::vector<std::pair<std::string, sd_i64>> all;
  bool are_flags = true;
  for (const clang::EnumConstantDecl* constant : declaration.enumerators()) {
    all.emplace_back(constant->getNameAsString(), constant->getInitVal().getExtValue());
    are_flags &= constant->getInitExpr() != nullptr && std::popcount(static_cast<sd_u64>(all.back().second)) <= 1;
  }
  return are_flags && all.size() > 2 ? decltype(all){} : all;
}

bool is_nonnull(const clang::FunctionDecl& function, unsigned number) {
  return function.getParamDecl(number)->hasAttr<clang::NonNullAttr>() ||
         llvm::any_of(function.specific_attrs<clang::NonNullAttr>(),
                      [&](const clang::NonNullAttr* attribute) { return attribute->isNonNull(number); });
}

} // namespace

Shapes::Shapes(clang::ASTContext& context, Unit& unit) : context_(context), unit_(unit) {
  of(context.VoidTy);
  of(context.UnsignedCharTy);
}

Spelling Shapes::spell(QualType type) const {
  clang::PrintingPolicy policy = context_.getPrintingPolicy();
  policy.Restrict = false;
  policy.Bool = false; // `_Bool` needs neither C23 nor <stdbool.h>
  if (is_local(type))
    type = type.getCanonicalType();
  std::string text = "@";
  type.getAsStringInternal(text, policy);
  boost::replace_all(text, "struct __va_list_tag *", "__builtin_va_list ");
  if (!is_local(type) && text.find("(unnamed") == std::string::npos && text.find("(anonymous") == std::string::npos &&
      text.find("__va_list_tag") == std::string::npos && !type->isVariablyModifiedType())
    return {text};
  const auto* enumeration = type->getAs<clang::EnumType>();
  return enumeration != nullptr && !type->isIncompleteType() ? spell(enumeration->getDecl()->getIntegerType())
                                                             : Spelling{};
}

long Shapes::size_of(QualType type) const {
  return type->isIncompleteType() || type->isFunctionType() || !type->isConstantSizeType()
             ? 0
             : context_.getTypeSizeInChars(type).getQuantity();
}

unsigned Shapes::of(QualType type) {
  clang::Qualifiers dropped;
  type = context_.getUnqualifiedArrayType(type, dropped);
  const auto [entry, is_new] = numbers_.try_emplace(type.getAsOpaquePtr(), unit_.shapes.size());
  if (is_new) {
    unit_.shapes.emplace_back();
    types_.push_back(type);
    TypeDescriptor shape = describe(type);
    unit_.shapes[entry->second] = std::move(shape);
  }
  return entry->second;
}

TypeDescriptor Shapes::describe(QualType type) {
  TypeDescriptor shape{.kind = sd_unsupported, .spelling = spell(type), .size = size_of(type)};
  shape.same = canonical_.try_emplace(type.getCanonicalType().getAsOpaquePtr(), canonical_.size()).first->second;
  if (const auto* atomic = type->getAs<clang::AtomicType>())
    type = atomic->getValueType();
  if (shape.size == 0) {
    shape.kind = sd_opaque;
  } else if (type->isIntegerType() && !type->isBitIntType() && shape.size <= 8) {
    shape.kind = type->isBooleanType() ? sd_bool : sd_integer;
    shape.is_signed = type->isSignedIntegerOrEnumerationType();
    if (const auto* enumeration = type->getAs<clang::EnumType>(); enumeration != nullptr && !is_local(type))
      shape.enumerators = enumerators_of(*enumeration->getDecl());
  } else if (type->isRealFloatingType() && (shape.size == 4 || shape.size == 8)) {
    shape.kind = sd_real;
  } else if (type->isFunctionPointerType()) {
    shape.kind = sd_function_pointer;
  } else if (type->isPointerType()) {
    shape.kind = sd_pointer;
    // No test can declare an object of a type without a name.
    shape.element = of(spell(type->getPointeeType()).text.empty() ? context_.VoidTy : type->getPointeeType());
  } else if (const clang::ConstantArrayType* array = context_.getAsConstantArrayType(type)) {
    shape.kind = sd_array;
    shape.element = of(array->getElementType());
    shape.count = static_cast<long>(array->getZExtSize());
  } else if (const clang::RecordDecl* record = type->getAsRecordDecl()) {
    shape.kind = record->isUnion() ? sd_union : sd_struct;
    add_members(*record->getDefinition(), shape);
  }
  return shape;
}

TypeDescriptor::Member Shapes::bit_field(const clang::FieldDecl& field) {
  std::uint64_t first = 0, end = 0;
  bool is_open = false, has_it = false;
  for (const clang::FieldDecl* other : field.getParent()->fields()) {
    if (has_it && (!other->isBitField() || field.getParent()->isUnion()))
      break;
    const std::uint64_t at = context_.getFieldOffset(other);
    first = is_open ? first : at / 8;
    is_open = other->isBitField();
    end = is_open ? (at + other->getBitWidthValue() + 7) / 8 : end;
    has_it |= other == &field;
  }
  return {.offset = static_cast<long>(first),
          .bit = static_cast<unsigned>(context_.getFieldOffset(&field) - 8 * first),
          .width = field.getBitWidthValue(),
          .run = static_cast<unsigned>(end - first)};
}

void Shapes::add_members(const clang::RecordDecl& record, TypeDescriptor& shape) {
  for (const clang::FieldDecl* field : record.fields()) {
    if (field->isUnnamedBitField())
      continue;
    TypeDescriptor::Member member =
        field->isBitField() ? bit_field(*field)
                            : TypeDescriptor::Member{.offset = static_cast<long>(context_.getFieldOffset(field) / 8)};
    const QualType element = context_.getBaseElementType(field->getType());
    member.name = field->getNameAsString();
    member.shape = of(field->getType());
    member.is_const = element.isConstQualified() && (!element.isVolatileQualified() || field->isBitField());
    shape.has_read_only_registers |=
        (element.isConstQualified() && !member.is_const) || unit_.shapes[member.shape].has_read_only_registers;
    shape.members.push_back(std::move(member));
  }
}

Signature Shapes::signature(std::string name, const clang::FunctionType& type, const clang::FunctionDecl* declaration) {
  const auto* prototype = llvm::dyn_cast<clang::FunctionProtoType>(&type);
  Signature signature{std::move(name), of(type.getReturnType()), spell(type.getReturnType())};
  signature.is_variadic = prototype != nullptr && prototype->isVariadic();
  const unsigned count = prototype != nullptr     ? prototype->getNumParams()
                         : declaration != nullptr ? declaration->getNumParams()
                                                  : 0;
  const auto is_declared = [&](unsigned at) { return declaration != nullptr && at < declaration->getNumParams(); };
  const auto type_at = [&](unsigned at) {
    return prototype != nullptr ? prototype->getParamType(at) : declaration->getParamDecl(at)->getType();
  };
  const auto is_length = [&](unsigned at) {
    return at < count && is_declared(at) && unit_.shapes[of(type_at(at))].kind == sd_integer &&
           names_length(declaration->getParamDecl(at)->getName());
  };
  for (unsigned at = 0; at < count; ++at) {
    const QualType own = type_at(at), pointee = own->isPointerType() ? own->getPointeeType() : QualType();
    Parameter parameter{is_declared(at) ? declaration->getParamDecl(at)->getNameAsString() : "", of(own), spell(own)};
    if (parameter.name.empty())
      parameter.name = "argument";
    if (at > 0 && signature.parameters.back().role == sd_buffer)
      parameter.role = sd_length;
    if (!pointee.isNull()) {
      parameter.points_to_const = pointee.isConstQualified();
      parameter.is_nonnull = is_declared(at) && is_nonnull(*declaration, at);
      parameter.is_restrict = is_declared(at) && declaration->getParamDecl(at)->getType().isRestrictQualified();
      const bool is_text = parameter.points_to_const && context_.hasSameUnqualifiedType(pointee, context_.CharTy);
      if ((pointee->isVoidType() || pointee->isArithmeticType()) && is_length(at + 1) && !is_length(at + 2) &&
          names_length_of(declaration->getParamDecl(at + 1)->getName(), parameter.name))
        parameter.role = sd_buffer;
      else if (is_text && !is_length(at + 1))
        parameter.role = sd_string;
    }
    signature.parameters.push_back(std::move(parameter));
  }
  const auto* format = declaration != nullptr ? declaration->getAttr<clang::FormatAttr>() : nullptr;
  if (signature.is_variadic && count > 0 && signature.parameters.back().role == sd_string &&
      (signature.name.ends_with("printf") || (format != nullptr && format->getType()->getName().contains("printf"))))
    signature.parameters.back().role = sd_format;
  return signature;
}

void Shapes::complete_function_pointers(const std::vector<const clang::FunctionDecl*>& addressed) {
  for (std::size_t number = 0; number < types_.size(); ++number) { // a signature may add more
    const QualType type = types_[number];
    if (!type->isFunctionPointerType())
      continue;
    const auto* prototype = type->getPointeeType()->getAs<clang::FunctionProtoType>();
    const auto is_known = [&](QualType part) { return !spell(part).text.empty() && size_of(part) > 0; };
    if (!double_for(type) && prototype != nullptr && llvm::all_of(prototype->param_types(), is_known) &&
        (prototype->getReturnType()->isVoidType() || is_known(prototype->getReturnType()))) {
      const auto* alias = type->getAs<clang::TypedefType>();
      const std::string name =
          alias != nullptr && !is_local(type)
              ? alias->getDecl()->getNameAsString()
              : std::format("callback_{:06x}", hash_bytes(type.getCanonicalType().getAsString()) >> 40);
      Double stand_in{signature(name, *prototype, nullptr), prototype->getNoReturnAttr() ? sd_stops : sd_returns};
      for (Parameter& parameter : stand_in.parameters)
        parameter.role = sd_plain; // with no names, a string cannot be told from a buffer
      doubles_[type.getCanonicalType().getAsOpaquePtr()] = static_cast<unsigned>(unit_.doubles.size());
      unit_.doubles.push_back(std::move(stand_in));
    }
    std::vector<std::string>& functions = unit_.shapes[number].functions;
    if (const auto stand_in = double_for(type))
      functions.push_back(unit_.doubles[*stand_in].symbol());
    for (const clang::FunctionDecl* function : addressed)
      if (context_.typesAreCompatible(function->getType(), type->getPointeeType()) &&
          !llvm::is_contained(functions, function->getName()))
        functions.push_back(function->getNameAsString());
  }
}

std::optional<unsigned> Shapes::double_for(QualType pointer) const {
  const auto found = doubles_.find(pointer.getCanonicalType().getUnqualifiedType().getAsOpaquePtr());
  return found != doubles_.end() ? std::optional(found->second) : std::nullopt;
}

} // namespace shakedown::harvest
