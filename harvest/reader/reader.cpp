// Finds a unit's functions, and the globals, registers and masked calls that each depends on.

#include "harvest/reader/reader.hpp"

#include "program/syntax_tree.hpp"
#include "support/files.hpp"

#include <clang/AST/Attr.h>
#include <clang/Basic/SourceManager.h>

namespace shakedown::harvest {
namespace {

using clang::FunctionDecl;
using clang::VarDecl;

constexpr unsigned unknown_length = 1024; ///< of an array that another file defines

class Reader {
public:
  Reader(clang::ASTContext& context, const StubOptions& stub_options, Unit& unit)
      : context_(context), stub_options_(stub_options), unit_(unit), shapes_(context, unit),
        rewriter_(context, unit, shapes_, stub_options) {}

  void read(const std::string& text) {
    unit_.sites.emplace_back();
    for (const clang::Decl* declaration : context_.getTranslationUnitDecl()->decls())
      if (const auto* function = llvm::dyn_cast<FunctionDecl>(declaration);
          function != nullptr && function->isThisDeclarationADefinition())
        add_function(*function);
      else if (const auto* global = llvm::dyn_cast<VarDecl>(declaration))
        add_initialiser(*global);
    // By name, so that the tables do not depend on where Clang has put its nodes.
    std::map<std::string, const FunctionDecl*> functions;
    std::map<std::string, const VarDecl*> globals;
    for (const auto& [owner, uses] : uses_) {
      for (const FunctionDecl* function : uses.functions)
        functions[function->getNameAsString()] = function;
      for (const VarDecl* global : uses.globals)
        globals[global->getNameAsString()] = global;
    }
    for (const auto& [name, function] : functions)
      add_external(*function->getMostRecentDecl());
    for (const auto& [name, global] : globals)
      add_global(*global);
    add_registers();
    shapes_.complete_function_pointers(rewriter_.addressed);
    for (std::size_t number = 0; number < defined_.size(); ++number)
      add_dependencies(*defined_[number], unit_.definitions[number]);
    unit_.rewritten = rewriter_.apply(text);
  }

private:
  bool is_system(const clang::Decl& declaration) const {
    return context_.getSourceManager().isInSystemHeader(declaration.getLocation());
  }

  void add_name(const clang::NamedDecl& declaration, bool is_defined) {
    unit_.mentioned.insert(plain_name(declaration.getName()));
    if (is_defined && declaration.isExternallyVisible())
      unit_.exported.insert(declaration.getNameAsString());
    if (is_defined && declaration.getName().starts_with(own_prefix))
      unit_.own_macros += "#define " + plain_name(declaration.getName()) + " " + declaration.getNameAsString() + "\n";
  }

  std::string obstacle(const FunctionDecl& function, const Signature& signature) const {
    const auto is_usable = [&](unsigned shape) {
      return unit_.shapes[shape].kind != sd_unsupported && !unit_.shapes[shape].spelling.text.empty();
    };
    if (function.isVariadic())
      return "it takes a variable number of arguments";
    if (function.isNoReturn())
      return "it does not return";
    for (const Parameter& parameter : signature.parameters)
      if (!is_usable(parameter.shape) || parameter.spelling.text.starts_with("__builtin_va_list"))
        return "the type of its parameter " + parameter.name + " is not supported";
    return is_usable(signature.result) ? "" : "the type of its result is not supported";
  }

  void add_function(const FunctionDecl& function) {
    if (!function.doesThisDeclarationHaveABody()) // an alias
      return;
    const auto first_branch = static_cast<unsigned>(unit_.branches.size());
    uses_[function.getCanonicalDecl()] = rewriter_.body(function);
    add_name(function, true);
    if (is_system(function))
      return;
    Definition definition{shapes_.signature(plain_name(function.getName()), *function.getFunctionType(), &function)};
    const clang::PresumedLoc place = context_.getSourceManager().getPresumedLoc(function.getLocation());
    definition.file = place.getFilename();
    definition.line = place.getLine();
    definition.pointer = shapes_.spell(context_.getPointerType(function.getType()));
    definition.is_only_inline =
        function.isInlined() && function.isExternallyVisible() && !function.isInlineDefinitionExternallyVisible();
    definition.is_intrinsic = function.isInlined() && uses_[function.getCanonicalDecl()].has_assembly;
    definition.obstacle = obstacle(function, definition);
    definition.first_branch = first_branch;
    definition.end_branch = static_cast<unsigned>(unit_.branches.size());
    unit_.definitions.push_back(std::move(definition));
    defined_.push_back(function.getCanonicalDecl());
  }

  void add_initialiser(const VarDecl& global) {
    if (global.isThisDeclarationADefinition() != VarDecl::DeclarationOnly)
      add_name(global, true);
    if (global.getInit() != nullptr)
      uses_[global.getCanonicalDecl()] = rewriter_.initialiser(global);
  }

  /// For a declaration such as `int f();` before C23, the prototype that all calls agree on, if there is one.
  const clang::FunctionType& infer_function_type(const FunctionDecl& function) {
    std::set<const clang::FunctionType*> prototypes;
    for (const clang::CallExpr* call : rewriter_.unprototyped_calls[function.getCanonicalDecl()]) {
      std::vector<clang::QualType> parameter_types;
      for (const clang::Expr* argument : call->arguments())
        parameter_types.push_back(argument->getType().getCanonicalType());
      prototypes.insert(
          context_.getFunctionType(function.getReturnType(), parameter_types, {})->castAs<clang::FunctionType>());
    }
    return prototypes.size() == 1 && !function.hasPrototype() ? **prototypes.begin() : *function.getFunctionType();
  }

  void add_external(const FunctionDecl& function) {
    const std::string name = function.getNameAsString();
    add_name(function, false);
    if (name == "__errno_location") {
      roots_[function.getCanonicalDecl()] = static_cast<unsigned>(unit_.roots.size());
      unit_.roots.push_back({"errno", shapes_.of(context_.IntTy)});
    }
    if (function.isDefined() || rewriter_.treatment(function) != Treatment::masked)
      return;
    if (!name.starts_with(double_prefix)) {
      unit_.unmasked.insert(name);
      return;
    }
    Double stand_in{shapes_.signature(plain_name(name), infer_function_type(function), &function)};
    stand_in.behaviour = function.isNoReturn() ? sd_stops : behaviour_of(stand_in.name, stub_options_);
    if (stand_in.behaviour < sd_locks && stand_in.behaviour != sd_stops && stand_in.parameters.empty())
      stand_in.behaviour = sd_returns; // it has no prototype
    if (function.hasAttr<clang::ConstAttr>() || function.hasAttr<clang::PureAttr>())
      stand_in.behaviour = sd_may_vanish;
    doubles_[function.getCanonicalDecl()] = static_cast<unsigned>(unit_.doubles.size());
    unit_.doubles.push_back(std::move(stand_in));
  }

  void add_global(const VarDecl& first) {
    const VarDecl& global = *first.getMostRecentDecl();
    const std::string name = plain_name(global.getName());
    const bool is_missing = global.hasDefinition() == VarDecl::DeclarationOnly;
    add_name(global, false);
    if (is_missing && is_system(first)) // such as `stderr`
      return;
    clang::QualType type = global.getType();
    if (const auto* open = context_.getAsIncompleteArrayType(type))
      type = context_.getConstantArrayType(open->getElementType(), llvm::APInt(64, is_missing ? unknown_length : 1),
                                           nullptr, clang::ArraySizeModifier::Normal, 0);
    const bool is_per_thread = global.getTLSKind() != VarDecl::TLS_None;
    if (is_missing)
      unit_.missing_globals.push_back((is_per_thread ? "__thread " : "") + shapes_.spell(type).declare(name) +
                                      " = {0};");
    const clang::QualType element = context_.getBaseElementType(type);
    const clang::RecordDecl* record = element->getAsRecordDecl();
    const bool is_volatile = element.isVolatileQualified() || (record != nullptr && record->hasVolatileMember());
    // Nothing but this file can change a static, so one that it only reads has its initial value.
    const bool is_fixed = !global.isExternallyVisible() && rewriter_.other_than_reads[&first] == 0 && !is_volatile &&
                          !llvm::is_contained(stub_options_.shared, name);
    if (type.isConstant(context_) || is_fixed || is_per_thread || shapes_.size_of(type) == 0)
      return;
    roots_[&first] = static_cast<unsigned>(unit_.roots.size());
    unit_.roots.push_back({.name = name, .shape = shapes_.of(type), .is_volatile = is_volatile});
  }

  /// Each address starts an array that reaches to the next one, or to the end of its page.
  void add_registers() {
    const auto page_end = [](sd_u64 address) { return (address + sd_page_bytes - 1) / sd_page_bytes * sd_page_bytes; };
    const std::size_t first = unit_.roots.size();
    sd_u64 taken = 0, mapped = 0;
    for (const auto& [address, shape] : rewriter_.registers) {
      const auto size = static_cast<sd_u64>(unit_.shapes[shape].size);
      const sd_u64 page = address / sd_page_bytes * sd_page_bytes;
      if (page_end(address + size) > mapped) {
        unit_.register_bytes += static_cast<long>(page_end(address + size) - std::max(page, mapped));
        mapped = page_end(address + size);
      }
      const long place = unit_.register_bytes - static_cast<long>(mapped - address);
      unit_.register_places[address] = place;
      if (address >= taken) {
        unit_.roots.push_back({.shape = shape, .address = address, .is_volatile = true});
        taken = address + size;
      }
      registers_[address] = static_cast<unsigned>(unit_.roots.size() - 1);
    }
    for (std::size_t number = first; number < unit_.roots.size(); ++number) {
      Root& root = unit_.roots[number];
      const auto size = static_cast<sd_u64>(unit_.shapes[root.shape].size);
      const sd_u64 next = number + 1 < unit_.roots.size() ? unit_.roots[number + 1].address : ~sd_u64{0};
      root.count = static_cast<long>((std::min(next, page_end(root.address + size)) - root.address) / size);
    }
  }

  /// A callee's dependencies pass up to its callers.
  void add_dependencies(const FunctionDecl& function, Definition& definition) {
    std::vector<const clang::Decl*> open{&function};
    for (std::set<const clang::Decl*> seen; !open.empty();) {
      const clang::Decl* next = open.back();
      open.pop_back();
      if (!seen.insert(next).second)
        continue;
      if (roots_.contains(next))
        definition.roots.insert(roots_[next]);
      if (doubles_.contains(next))
        definition.doubles.insert(doubles_[next]);
      const Uses& uses = uses_[next];
      open.insert(open.end(), uses.functions.begin(), uses.functions.end());
      open.insert(open.end(), uses.globals.begin(), uses.globals.end());
      definition.assumptions.insert(uses.assumptions.begin(), uses.assumptions.end());
      for (const sd_u64 address : uses.registers)
        definition.roots.insert(registers_[address]);
      for (const clang::QualType pointer : uses.called_pointers) {
        if (const auto stand_in = shapes_.double_for(pointer))
          definition.doubles.insert(*stand_in);
        for (const FunctionDecl* target : rewriter_.addressed)
          if (pointer->isPointerType() && context_.typesAreCompatible(target->getType(), pointer->getPointeeType()))
            open.push_back(target->getCanonicalDecl());
      }
    }
  }

  clang::ASTContext& context_;
  const StubOptions& stub_options_;
  Unit& unit_;
  Shapes shapes_;
  Rewriter rewriter_;
  std::map<const clang::Decl*, Uses> uses_;
  std::vector<const FunctionDecl*> defined_; ///< as `Unit::definitions`
  std::map<const clang::Decl*, unsigned> roots_, doubles_;
  std::map<sd_u64, unsigned> registers_;
};

} // namespace

Unit read_unit(const std::string& text, const Dialect& dialect, const StubOptions& stub_options) {
  Unit unit;
  const std::string complaint = with_syntax_tree(
      text, dialect, [&](clang::ASTContext& context) { Reader(context, stub_options, unit).read(text); });
  if (!complaint.empty())
    throw Error(complaint);
  return unit;
}

} // namespace shakedown::harvest
