// Types, variables and functions, each translated when it is first used.

#include "program/importer/translator.hpp"

#include <clang/AST/Attr.h>
#include <clang/AST/RecordLayout.h>
#include <clang/Basic/SourceManager.h>

#include <bit>
#include <format>

namespace shakedown {
namespace {

constexpr int max_nesting = 2000;
constexpr std::uint64_t max_type_bytes = std::uint64_t{1} << 40;

/// Attributes that steer the optimiser, or whose promise the interpreter checks, as they are printed.
std::optional<std::string> kept_attribute(const clang::Attr& attribute) {
  if (llvm::isa<clang::ConstAttr, clang::PureAttr>(attribute))
    return llvm::isa<clang::ConstAttr>(attribute) ? "const" : "pure";
  if (const auto* note = llvm::dyn_cast<clang::AnnotateAttr>(&attribute))
    return note->getAnnotation() == "noipa" || note->getAnnotation() == "noclone"
               ? std::optional(note->getAnnotation().str())
               : std::nullopt;
  if (const auto* target = llvm::dyn_cast<clang::TargetAttr>(&attribute))
    return "target(\"" + target->getFeaturesStr().str() + "\")";
  if (llvm::isa<clang::NoInlineAttr, clang::AlwaysInlineAttr, clang::ColdAttr, clang::HotAttr, clang::FlattenAttr,
                clang::WeakAttr, clang::UsedAttr, clang::OptimizeNoneAttr, clang::MinSizeAttr>(attribute))
    return attribute.getSpelling();
  return std::nullopt;
}

/// These promise what the interpreter does not check, or do what it does not model.
bool has_unmodelled_attribute(const clang::Decl& declaration) {
  return llvm::any_of(declaration.attrs(), [](const clang::Attr* attribute) {
    return !attribute->isImplicit() &&
           llvm::isa<clang::RestrictAttr, clang::NonNullAttr, clang::ReturnsNonNullAttr, clang::AssumeAlignedAttr,
                     clang::AllocAlignAttr, clang::AllocSizeAttr, clang::AlignValueAttr, clang::AliasAttr,
                     clang::CleanupAttr, clang::AsmLabelAttr, clang::MayAliasAttr, clang::TransparentUnionAttr,
                     clang::MSStructAttr>(attribute);
  });
}

Linker::RecordKey make_record_key(const clang::RecordDecl& record) {
  const clang::TypedefNameDecl* alias = record.getTypedefNameForAnonDecl();
  Linker::RecordKey key{
      .tag = (record.getKindName() + " " + (alias != nullptr ? alias->getName() : record.getName())).str(),
      .members = record.isCompleteDefinition() ? "{" : ""};
  for (const clang::FieldDecl* field : record.fields()) {
    // An unnamed type is spelled with its location, in parentheses.
    const std::string type = field->getType().getCanonicalType().getAsString();
    key.members += std::format("{} {}:{};", type.substr(0, type.find('(')), field->getNameAsString(),
                               field->isBitField() ? field->getBitWidthValue() : 0);
  }
  return key;
}

bool has_same_members(const TypeInfo& left, const TypeInfo& right) {
  const auto get_field_key = [](const Field& field) { return std::tie(field.type, field.packed, field.aligned); };
  return std::tie(left.packed, left.pack, left.aligned) == std::tie(right.packed, right.pack, right.aligned) &&
         std::ranges::equal(left.fields, right.fields, {}, get_field_key, get_field_key);
}

} // namespace

Translator::Translator(clang::ASTContext& context, Linker& linker, const std::vector<clang::SourceLocation>& errors)
    : context_(context), errors_(errors), linker_(linker), program_(linker.get_program()) {}

Translator::Nested::Nested(Translator& translator, clang::SourceLocation where) : translator_(translator) {
  if (where.isValid())
    translator.location_ = where;
  if (translator.depth_ >= max_nesting)
    translator.decline("nesting more than 2,000 deep");
  ++translator.depth_;
}

std::uint32_t Translator::line(clang::SourceLocation location) {
  const clang::PresumedLoc presumed = context_.getSourceManager().getPresumedLoc(location);
  if (presumed.isInvalid())
    return 0;
  const auto [entry, added] = line_numbers_.try_emplace({presumed.getFilename(), presumed.getLine()}, 0);
  if (added)
    entry->second = linker_.add_line(std::string(presumed.getFilename()) + ":" + std::to_string(presumed.getLine()));
  return entry->second;
}

Type Translator::type(clang::QualType type) {
  const Nested nested(*this, {});
  const unsigned qualifiers =
      (type.isConstQualified() ? const_qualified : 0) | (type.isVolatileQualified() ? volatile_qualified : 0);
  const auto* decayed = type->getAs<clang::DecayedType>();
  for (const auto* alias = (decayed != nullptr ? decayed->getOriginalType() : type)->getAs<clang::TypedefType>();
       alias != nullptr; alias = alias->desugar()->getAs<clang::TypedefType>()) {
    const clang::TypedefNameDecl& declaration = *alias->getDecl();
    if (declaration.getName() == "__builtin_va_list")
      return linker_.get_va_list();
    require_sound(declaration);
    if (has_unmodelled_attribute(declaration) ||
        context_.getTypeAlign(alias) != context_.getTypeAlign(alias->desugar()))
      decline("the attributes of the type " + declaration.getNameAsString());
  }
  if (const clang::ArrayType* array = context_.getAsArrayType(type)) {
    if (array->isVariableArrayType())
      decline("a variable-length array");
    const auto* sized = llvm::dyn_cast<clang::ConstantArrayType>(array);
    if (sized != nullptr &&
        static_cast<std::uint64_t>(context_.getTypeSizeInChars(sized).getQuantity()) > max_type_bytes)
      decline("an array of more than a terabyte");
    return program_.types.array_of(stored_type(array->getElementType()), sized != nullptr ? sized->getZExtSize() : 0);
  }
  return unqualified(*type).with(qualifiers);
}

Type Translator::stored_type(clang::QualType type) {
  if (is_hardened_bool(type))
    decline("the representation of a hardbool");
  return this->type(type);
}

Type Translator::unqualified(const clang::Type& source) {
  Types& types = program_.types;
  if (const auto* builtin = source.getAs<clang::BuiltinType>()) {
    using enum clang::BuiltinType::Kind;
    static const std::map<clang::BuiltinType::Kind, Type> basics{
        {Void, basic::void_},     {Bool, basic::bool_},       {Char_S, basic::char_},  {Char_U, basic::char_},
        {SChar, basic::schar},    {UChar, basic::uchar},      {Short, basic::short_},  {UShort, basic::ushort},
        {Int, basic::int_},       {UInt, basic::uint},        {Long, basic::long_},    {ULong, basic::ulong},
        {LongLong, basic::llong}, {ULongLong, basic::ullong}, {Int128, basic::int128}, {UInt128, basic::uint128},
        {Float, basic::float_},   {Double, basic::double_}};
    if (const auto found = basics.find(builtin->getKind()); found != basics.end())
      return found->second;
  } else if (const auto* pointer = source.getAs<clang::PointerType>()) {
    return types.pointer_to(stored_type(pointer->getPointeeType()));
  } else if (const auto* enumeration = source.getAs<clang::EnumType>();
             enumeration != nullptr && enumeration->getDecl()->isComplete()) {
    return type(enumeration->getDecl()->getIntegerType());
  } else if (const auto* precise = source.getAs<clang::BitIntType>();
             precise != nullptr && precise->getNumBits() <= 128) {
    return types.bit_int(precise->getNumBits(), precise->isSigned());
  } else if (const auto* vector = source.getAs<clang::VectorType>();
             vector != nullptr && !source.isExtVectorType() && std::has_single_bit(vector->getNumElements())) {
    return types.vector_of(type(vector->getElementType()), vector->getNumElements());
  } else if (const clang::RecordDecl* declaration = source.getAsRecordDecl()) {
    return record(*declaration);
  } else if (const auto* function = source.getAs<clang::FunctionType>()) {
    const auto* prototype = llvm::dyn_cast<clang::FunctionProtoType>(function);
    std::vector<Type> parameters;
    if (prototype != nullptr)
      for (const clang::QualType parameter : prototype->param_types())
        parameters.push_back(type(parameter));
    return types.function(type(function->getReturnType()), parameters, prototype != nullptr && prototype->isVariadic());
  }
  decline("the type " + clang::QualType(&source, 0).getAsString());
}

Type Translator::record(const clang::RecordDecl& declaration) {
  const clang::RecordDecl* definition = declaration.getDefinition();
  const auto* key = definition != nullptr ? definition : llvm::cast<clang::RecordDecl>(declaration.getCanonicalDecl());
  if (const auto known = records_.find(key); known != records_.end())
    return known->second;
  const Type handle = records_[key] = linker_.resolve_record(make_record_key(*key), key->isUnion());
  if (definition == nullptr)
    return handle;
  try {
    require_sound(*key);
    if (has_unmodelled_attribute(*key))
      decline("the attributes of a struct or union");
    TypeInfo info{.kind = Kind::record,
                  .is_union = key->isUnion(),
                  .packed = key->hasAttr<clang::PackedAttr>(),
                  .aligned = key->getMaxAlignment() / 8};
    if (const auto* pack = key->getAttr<clang::MaxFieldAlignmentAttr>())
      info.pack = pack->getAlignment() / 8;
    for (const clang::FieldDecl* field : key->fields()) {
      if (field->getType().isRestrictQualified())
        decline("a restrict member");
      info.fields.push_back({.type = stored_type(field->getType()),
                             .bits = field->isBitField() ? static_cast<int>(field->getBitWidthValue()) : -1,
                             .named = !field->isUnnamedBitField(),
                             .packed = field->hasAttr<clang::PackedAttr>(),
                             .aligned = field->getMaxAlignment() / 8});
    }
    if (!program_.types[handle].complete)
      program_.types.edit_record(handle) = std::move(info);
    else if (!has_same_members(program_.types[handle], info))
      linker_.decline(line(key->getLocation()), "a struct or union whose members have other types in another file");
    return handle;
  } catch (const UnsupportedConstruct&) {
    records_.erase(key);
    throw;
  }
}

void Translator::check_layouts() {
  program_.types.lay_out();
  for (const auto& [declaration, handle] : records_) {
    const TypeInfo& ours = program_.types[handle];
    if (!ours.complete || !declaration->isCompleteDefinition())
      continue;
    const clang::ASTRecordLayout& theirs = context_.getASTRecordLayout(declaration);
    bool same = ours.size == static_cast<std::uint64_t>(theirs.getSize().getQuantity());
    for (unsigned field = 0; field < ours.fields.size(); ++field)
      same &= ours.fields[field].bit_offset == theirs.getFieldOffset(field);
    if (!same)
      throw UnsupportedConstruct{"the layout of this struct or union", declaration->getLocation()};
  }
}

void Translator::require_sound(const clang::Decl& declaration) const {
  const clang::SourceRange range =
      context_.getSourceManager().getExpansionRange(declaration.getSourceRange()).getAsRange();
  if (declaration.isInvalidDecl() ||
      llvm::any_of(errors_, [&](clang::SourceLocation error) { return range.fullyContains(error); }))
    decline("a declaration that Clang rejects");
}

Variable Translator::describe(const clang::VarDecl& declaration) {
  require_sound(declaration);
  if (const auto* parameter = llvm::dyn_cast<clang::ParmVarDecl>(&declaration))
    if (const auto* array = context_.getAsVariableArrayType(parameter->getOriginalType());
        array != nullptr && array->getSizeExpr() != nullptr && array->getSizeExpr()->HasSideEffects(context_))
      decline("a parameter whose length has a side effect");
  const bool restricted = declaration.getType().isRestrictQualified();
  if (has_unmodelled_attribute(declaration) || (restricted && !llvm::isa<clang::ParmVarDecl>(declaration)))
    decline("the attributes or the restrict of " + declaration.getNameAsString());
  return {.type = type(declaration.getType()).with(restricted ? restrict_qualified : 0),
          .name = declaration.getNameAsString(),
          .is_static = declaration.hasGlobalStorage() && !declaration.hasExternalFormalLinkage(),
          .aligned = declaration.getMaxAlignment() / 8};
}

std::uint32_t Translator::variable(const clang::VarDecl& declaration) {
  const clang::VarDecl* key = declaration.getCanonicalDecl();
  if (const auto known = refs_.find(key); known != refs_.end())
    return known->second;
  if (!declaration.hasGlobalStorage())
    decline("the variable " + declaration.getNameAsString());
  const clang::VarDecl* definition = declaration.getDefinition();
  for (const clang::VarDecl* other : declaration.redecls())
    definition = definition != nullptr ? definition : other->getActingDefinition();
  Variable global = describe(definition != nullptr ? *definition : declaration);
  global.is_external = definition == nullptr;
  const std::uint32_t declaration_line = line(declaration.getLocation());
  const std::uint32_t ref = refs_[key] = linker_.resolve_variable(global, declaration_line);
  Node node = refer(Op::declare, ref);
  node.line = declaration_line;
  try {
    if (definition != nullptr && definition->hasInit())
      node.children.push_back(expression(definition->getInit()));
  } catch (const UnsupportedConstruct&) {
    refs_.erase(key);
    throw;
  }
  linker_.define_variable(std::move(global), std::move(node));
  return ref;
}

std::uint32_t Translator::function(const clang::FunctionDecl& declaration) {
  const clang::FunctionDecl* key = declaration.getCanonicalDecl();
  if (const auto known = refs_.find(key); known != refs_.end())
    return known->second;
  const clang::FunctionDecl* definition = declaration.getDefinition();
  const clang::FunctionDecl& source = definition != nullptr ? *definition : *declaration.getMostRecentDecl();
  if (definition != nullptr ? has_unmodelled_attribute(source) : source.getName().starts_with("__builtin_"))
    decline(definition != nullptr ? "the attributes of " + source.getNameAsString() : source.getNameAsString());
  if (definition != nullptr && source.getBuiltinID() != 0)
    decline("a definition of " + source.getNameAsString() + ", which compilers may take for the library's");
  require_sound(source);
  Function function{.name = source.getNameAsString(),
                    .result = type(source.getReturnType()).plain(),
                    .variadic = source.isVariadic() || (definition == nullptr && !source.hasPrototype()),
                    .is_static = definition != nullptr && (!source.hasExternalFormalLinkage() || source.isInlined()) &&
                                 !source.isMain(),
                    .is_inline = source.isInlined(),
                    .is_external = definition == nullptr};
  for (const clang::ParmVarDecl* parameter : source.parameters())
    function.parameters.push_back(refs_[parameter] = program_.add_variable(describe(*parameter)));
  for (const clang::Attr* attribute : source.attrs())
    if (const auto kept = kept_attribute(*attribute); kept && !llvm::is_contained(function.attributes, *kept))
      function.attributes.push_back(*kept);
  if (definition != nullptr)
    bodies_.push_back(definition);
  else if (has_unmodelled_attribute(source))
    linker_.require_undefined(function.name);
  const std::uint32_t ref = function.is_static ? program_.add_function(std::move(function))
                                               : linker_.link_function(std::move(function), line(source.getLocation()));
  return refs_[key] = ref;
}

void Translator::import_external(const clang::Decl& declaration) {
  const auto* function = llvm::dyn_cast<clang::FunctionDecl>(&declaration);
  const auto* global = llvm::dyn_cast<clang::VarDecl>(&declaration);
  location_ = declaration.getLocation();
  if (declaration.hasAttr<clang::ConstructorAttr>() || declaration.hasAttr<clang::DestructorAttr>())
    decline("a constructor or destructor");
  if (context_.getSourceManager().isInSystemHeader(location_))
    return;
  try {
    if (function != nullptr && function->doesThisDeclarationHaveABody() && function->hasExternalFormalLinkage() &&
        !function->isInlined()) {
      linker_.note_definition(function->getNameAsString());
      this->function(*function);
    } else if (global != nullptr && global->hasExternalFormalLinkage() &&
               global->isThisDeclarationADefinition() != clang::VarDecl::DeclarationOnly) {
      variable(*global);
    }
  } catch (const UnsupportedConstruct&) {
    if (function != nullptr && function->isMain())
      throw;
  }
}

std::optional<Node> Translator::promised_length(const clang::ParmVarDecl& parameter) {
  const clang::ArrayType* array = context_.getAsArrayType(parameter.getOriginalType());
  if (array == nullptr || array->getSizeModifier() != clang::ArraySizeModifier::Static)
    return std::nullopt;
  if (const auto* varying = llvm::dyn_cast<clang::VariableArrayType>(array))
    return expression(varying->getSizeExpr());
  return literal(llvm::cast<clang::ConstantArrayType>(array)->getZExtSize());
}

void Translator::run(const std::optional<UnsupportedConstruct>& unsupported) {
  if (unsupported)
    return linker_.decline(line(unsupported->where), unsupported->what);
  linker_.begin_unit();
  try {
    for (const clang::Decl* declaration : context_.getTranslationUnitDecl()->decls())
      import_external(*declaration);
    // NOLINTNEXTLINE(modernize-loop-convert): a body adds the functions that it calls.
    for (std::size_t next = 0; next < bodies_.size(); ++next) {
      const clang::FunctionDecl* definition = bodies_[next];
      Node body = block(definition->getBody());
      // `a[static n]` promises n elements (C17 6.7.6.3p7), as computing `a + n` does.
      for (const clang::ParmVarDecl* parameter : definition->parameters())
        if (std::optional<Node> length = promised_length(*parameter))
          body.children
              .insert(body.children.begin(),
                      cast(basic::void_, make(Op::add, shakedown::variable(refs_[parameter]), std::move(*length))))
              ->line = line(parameter->getLocation());
      if (definition->isNoReturn())
        body.children.push_back(trap({"a return from a noreturn function", definition->getEndLoc()}));
      program_.functions[refs_[definition->getCanonicalDecl()]].body = std::move(body);
    }
    check_layouts();
  } catch (const UnsupportedConstruct& reason) {
    linker_.decline(line(reason.where), reason.what);
  }
}

} // namespace shakedown
