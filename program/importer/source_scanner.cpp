#include "program/importer/source_scanner.hpp"

#include "program/importer.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/Lex/Preprocessor.h>

#include <algorithm>
#include <format>
#include <ranges>

namespace shakedown {
namespace {

/// Clang's checks take time that is quadratic in the length of an operator chain.
constexpr std::size_t max_expression_tokens = 20'000;

constexpr std::string_view neutral_attributes =
    "access always_inline annotate artificial cf_check cold common counted_by deprecated designated_init error "
    "externally_visible fallthrough fd_arg fd_arg_read fd_arg_write flatten format format_arg hot leaf likely "
    "maybe_unused minsize no_icf no_instrument_function no_profile_instrument_function no_reorder no_sanitize "
    "no_sanitize_address no_sanitize_thread no_sanitize_undefined no_stack_protector nocf_check noclone nocommon "
    "nodebug "
    "nodiscard noinline noipa nomerge nonstring noplt nothrow null_terminated_string_arg optnone "
    "patchable_function_entry retain returns_twice sentinel simd stack_protect strub target tls_model unavailable "
    "unlikely unused used visibility warn_if_not_aligned warn_unused_result warning zero_call_used_regs";
/// Clang keeps these, and `Translator` either models them or declines the declarations that have them.
constexpr std::string_view translated_attributes =
    "_Noreturn alias align_value aligned alloc_align alloc_size assume_aligned cleanup const constructor destructor "
    "ext_vector_type gnu_inline malloc may_alias mode ms_struct nonnull noreturn packed pure returns_nonnull "
    "transparent_union vector_size weak";
/// `apply_attributes` implements these.
constexpr std::string_view applied_attributes = "hardbool reproducible unsequenced";
/// The starts of pragmas that Clang models, or that cannot change a result. `omp` needs a flag, which is judged apart.
constexpr std::string_view known_pragmas =
    "pack,once,message,region,endregion,unroll,nounroll,omp,GCC diagnostic,GCC unroll,GCC novector,GCC push_options,"
    "GCC pop_options,GCC target,GCC visibility,GCC system_header,GCC warning,GCC poison,clang diagnostic,"
    "clang optimize,clang loop";

bool contains_word(std::string_view list, std::string_view word) {
  return std::ranges::any_of(std::views::split(list, ' '), [&](auto item) { return std::string_view(item) == word; });
}

std::string_view remove_underscores(std::string_view name) {
  return name.size() > 4 && name.starts_with("__") && name.ends_with("__") ? name.substr(2, name.size() - 4) : name;
}

bool has_only_arithmetic_parameters(const clang::FunctionDecl& function) {
  return llvm::all_of(function.parameters(),
                      [](const clang::ParmVarDecl* parameter) { return parameter->getType()->isArithmeticType(); });
}

} // namespace

bool is_neutral_attribute(std::string_view name) {
  return contains_word(neutral_attributes, remove_underscores(name.substr(name.rfind(':') + 1)));
}

bool is_hardened_bool(clang::QualType type) {
  for (const auto* alias = type->getAs<clang::TypedefType>(); alias != nullptr;
       alias = alias->desugar()->getAs<clang::TypedefType>())
    if (alias->getDecl()->isModed() && type->isBooleanType())
      return true;
  return false;
}

void SourceScanner::attach(clang::Preprocessor& preprocessor) {
  struct PragmaWatcher : clang::PPCallbacks {
    explicit PragmaWatcher(SourceScanner& owner) : scanner(owner) {}
    void PragmaDirective(clang::SourceLocation location, clang::PragmaIntroducerKind /*introducer*/) override {
      scanner.scan_pragma(location);
    }
    SourceScanner& scanner;
  };
  preprocessor_ = &preprocessor;
  preprocessor.addPPCallbacks(std::make_unique<PragmaWatcher>(*this));
  preprocessor.setTokenWatcher([this](const clang::Token& token) { scan_token(token); });
}

void SourceScanner::scan_token(const clang::Token& token) {
  namespace tok = clang::tok;
  if (token.isOneOf(tok::semi, tok::comma, tok::l_brace, tok::r_brace)) {
    expression_token_count_ = 0;
  } else if (++expression_token_count_ > max_expression_tokens && !is_truncated_) {
    unsupported_.push_back({"an expression of more than 20,000 tokens", token.getLocation()});
    auto& lexer = static_cast<clang::Lexer&>(*preprocessor_->getCurrentFileLexer());
    lexer.seek(static_cast<unsigned>(lexer.getBuffer().size()), true);
    is_truncated_ = true;
  }

  const bool follows_bracket = std::exchange(follows_bracket_, token.is(tok::l_square));
  if (attribute_depth_ < 0) {
    if (token.is(tok::kw___attribute))
      attribute_depth_ = 0;
    else if (follows_bracket && token.is(tok::l_square))
      attribute_depth_ = 2;
  } else if (token.isOneOf(tok::l_paren, tok::l_square)) {
    ++attribute_depth_;
  } else if (token.isOneOf(tok::r_paren, tok::r_square)) {
    attribute_depth_ = attribute_depth_ > 1 ? attribute_depth_ - 1 : -1;
  } else if (attribute_depth_ == 2 && !token.isAnnotation() && token.getIdentifierInfo() != nullptr) {
    scan_attribute(token);
  }
}

void SourceScanner::scan_attribute(const clang::Token& token) {
  const std::string_view name = remove_underscores(token.getIdentifierInfo()->getName());
  if (preprocessor_->getSourceManager().isInSystemHeader(token.getLocation()) || name == "gnu" || name == "clang" ||
      is_neutral_attribute(name) || contains_word(translated_attributes, name))
    return;
  if (contains_word(applied_attributes, name))
    unapplied_.push_back({std::string(name), token.getLocation()});
  else
    unsupported_.push_back({std::format("the attribute {}", name), token.getLocation()});
}

void SourceScanner::scan_pragma(clang::SourceLocation location) {
  const clang::SourceManager& sources = preprocessor_->getSourceManager();
  if (sources.isInSystemHeader(location))
    return;
  // A preprocessor writes each pragma on a line of its own.
  const llvm::StringRef line = llvm::StringRef(sources.getCharacterData(location),
                                               std::min(200U, sources.getFileIDSize(sources.getFileID(location)) -
                                                                  sources.getFileOffset(location)))
                                   .split('\n')
                                   .first;
  const llvm::StringRef pragma = line.split("pragma").second.trim();
  const auto starts_pragma = [&](auto start) { return pragma.starts_with(std::string_view(start)); };
  if (std::ranges::none_of(std::views::split(known_pragmas, ','), starts_pragma) || pragma.contains("assume_safety"))
    unsupported_.push_back({line.str(), location});
}

void SourceScanner::apply_attributes(clang::Decl& declaration) {
  clang::ASTContext& context = declaration.getASTContext();
  auto* alias = llvm::dyn_cast<clang::TypedefDecl>(&declaration);
  auto* function = llvm::dyn_cast<clang::FunctionDecl>(&declaration);
  std::erase_if(unapplied_, [&](const Attribute& attribute) {
    if (attribute.name == "hardbool") {
      if (alias == nullptr || !alias->getUnderlyingType()->isCharType() || alias->getUnderlyingType().hasQualifiers() ||
          !alias->getSourceRange().fullyContains(attribute.location))
        return false;
      alias->setModedTypeSourceInfo(alias->getTypeSourceInfo(), context.BoolTy);
      return true;
    }
    // With pointer parameters these attributes allow some stores (C23 6.7.13.8.1p5). Without, they are GCC's.
    if (function == nullptr || !has_only_arithmetic_parameters(*function) ||
        attribute.location < function->getLocation() ||
        (function->doesThisDeclarationHaveABody() && function->getBody()->getBeginLoc() < attribute.location))
      return false;
    if (attribute.name == "unsequenced")
      function->addAttr(clang::ConstAttr::CreateImplicit(context));
    else
      function->addAttr(clang::PureAttr::CreateImplicit(context));
    return true;
  });
}

std::optional<UnsupportedConstruct> SourceScanner::find_unsupported() const {
  if (!unsupported_.empty())
    return unsupported_[0];
  if (!unapplied_.empty())
    return UnsupportedConstruct{"this use of the attribute " + unapplied_[0].name, unapplied_[0].location};
  return std::nullopt;
}

} // namespace shakedown
