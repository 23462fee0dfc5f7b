// Runs Clang's parser, and nothing more of Clang, on text in memory.

#include "program/importer/translator.hpp"
#include "program/syntax_tree.hpp"

#include <clang/AST/ASTConsumer.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/Support/CrashRecoveryContext.h>
#include <llvm/TargetParser/Triple.h>

namespace shakedown {
namespace {

constexpr unsigned parser_stack_bytes = 256 << 20;
using Consume = std::function<void(clang::ASTContext&)>;

class Action : public clang::ASTFrontendAction {
public:
  Action(SourceScanner& scanner, Consume consume) : scanner_(scanner), consume_(std::move(consume)) {}

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler, llvm::StringRef) override {
    struct Consumer : clang::ASTConsumer {
      explicit Consumer(Action& owner) : action(owner) {}
      bool HandleTopLevelDecl(clang::DeclGroupRef declarations) override {
        if (declarations.isSingleDecl())
          action.scanner_.apply_attributes(*declarations.getSingleDecl());
        return true;
      }
      void HandleTranslationUnit(clang::ASTContext& context) override { action.consume_(context); }
      Action& action;
    };
    scanner_.attach(compiler.getPreprocessor());
    return std::make_unique<Consumer>(*this);
  }

private:
  SourceScanner& scanner_;
  Consume consume_;
};

/// Sorts Clang's complaints. GCC's view of glibc draws errors that do not matter unless the program uses what they
/// are about.
class DiagnosticCollector : public clang::DiagnosticConsumer {
public:
  std::vector<clang::SourceLocation> tolerated;
  Imported refusal;
  SourceScanner scanner;

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& diagnostic) override {
    if (!refusal.reason.empty() || level < clang::DiagnosticsEngine::Error)
      return;
    llvm::SmallString<200> message;
    diagnostic.FormatDiagnostic(message);
    std::string where;
    if (diagnostic.hasSourceManager() && diagnostic.getLocation().isValid()) {
      const clang::SourceManager& sources = diagnostic.getSourceManager();
      const clang::SourceLocation location = sources.getExpansionLoc(diagnostic.getLocation());
      const llvm::StringRef rest =
          sources.getBufferData(sources.getFileID(location)).substr(sources.getFileOffset(location), 10);
      if (level == clang::DiagnosticsEngine::Error &&
          (sources.isInSystemHeader(location) || message.str().contains("_Float") || rest.starts_with("_Float") ||
           rest.starts_with("__malloc__"))) {
        tolerated.push_back(location);
        return;
      }
      const clang::PresumedLoc presumed = sources.getPresumedLoc(location);
      where = std::string(presumed.getFilename()) + ":" + std::to_string(presumed.getLine()) + ": ";
    }
    refusal = scanner.is_truncated() ? Imported{.reason = where + "not modelled: " + scanner.find_unsupported()->what}
                                     : Imported{.reason = where + std::string(message), .is_invalid = true};
  }
};

/// Returns false if Clang crashed.
bool parse(std::string_view text, const Dialect& dialect, std::vector<std::string> flags,
           DiagnosticCollector& complaints, const Consume& consume) {
  llvm::Triple triple(dialect.triple);
  if (dialect.model.pointer_size == 4)
    triple = triple.get32BitArchVariant();
  const char* standard = dialect.c_standard == 0       ? "-std=gnu89"
                         : dialect.c_standard > 201710 ? "-std=gnu23"
                                                       : "-std=gnu17";
  flags.insert(flags.end(), {"-triple", triple.str(), standard, "-fgnuc-version=4.2.1", "-Ulinux", "-Uunix",
                             "-fbracket-depth", "2000", "-fno-spell-checking", "-x", "c", "input.c"});
  // Clang lacks this one. The call to it, with the type of its first argument, is for `Translator::binary` to find.
  flags.emplace_back("-D__builtin_shuffle(a, ...)=(((void (*)(int, ...))0)(0, a, __VA_ARGS__), (a))");
  if (!dialect.model.char_is_signed)
    flags.emplace_back("-fno-signed-char");
  if (dialect.model.short_enums)
    flags.emplace_back("-fshort-enums");
  if (dialect.model.pack != 0)
    flags.push_back("-fpack-struct=" + std::to_string(dialect.model.pack));
  std::vector<const char*> arguments;
  arguments.reserve(flags.size());
  for (const std::string& flag : flags)
    arguments.push_back(flag.c_str());

  llvm::CrashRecoveryContext::Enable();
  return llvm::CrashRecoveryContext().RunSafelyOnThread(
      [&] {
        clang::CompilerInstance compiler;
        clang::DiagnosticOptions early_options;
        clang::DiagnosticsEngine early(clang::DiagnosticIDs::create(), early_options, &complaints, false);
        clang::CompilerInvocation::CreateFromArgs(compiler.getInvocation(), arguments, early);
        compiler.getDiagnosticOpts().ShowCarets = false;
        compiler.getPreprocessorOpts().DisablePragmaDebugCrash = true;
        compiler.createVirtualFileSystem();
        compiler.createDiagnostics(&complaints, false);
        compiler.getPreprocessorOpts().addRemappedFile("input.c", llvm::MemoryBuffer::getMemBufferCopy(text).release());
        Action action(complaints.scanner, consume);
        compiler.ExecuteAction(action);
      },
      parser_stack_bytes);
}

} // namespace

Imported import_c_units(std::span<const std::string_view> units, const Dialect& dialect) {
  // Clang drops the attributes that only GCC knows, but keeps annotations.
  const std::vector<std::string> flags{"-Dnoipa=annotate(\"noipa\")", "-D__noipa__=noipa",
                                       "-Dnoclone=annotate(\"noclone\")", "-D__noclone__=noclone", "-Wno-everything"};
  Linker linker(dialect.model);
  for (const std::string_view text : units) {
    DiagnosticCollector complaints;
    bool is_translated = false;
    if (!parse(text, dialect, flags, complaints, [&](clang::ASTContext& context) {
          is_translated = complaints.refusal.reason.empty();
          if (is_translated)
            Translator(context, linker, complaints.tolerated).run(complaints.scanner.find_unsupported());
        }))
      return {.reason = "Clang's parser crashes on it"};
    if (!complaints.refusal.reason.empty())
      return std::move(complaints.refusal);
    if (!is_translated)
      return {.reason = "Clang did not read the file"};
  }
  return linker.finish();
}

Imported import_c(const std::string& text, const Dialect& dialect) {
  return import_c_units(std::array{std::string_view(text)}, dialect);
}

std::string with_syntax_tree(const std::string& text, const Dialect& dialect, const Consume& read) {
  DiagnosticCollector complaints;
  const bool survived = parse(text, dialect, {"-Wno-everything"}, complaints, [&](clang::ASTContext& context) {
    if (complaints.refusal.reason.empty())
      read(context);
  });
  return survived ? complaints.refusal.reason : "Clang's parser crashes on it";
}

const std::vector<std::string>& suspicious_warnings() {
  static const std::vector<std::string> names{"array-bounds",
                                              "deprecated-non-prototype",
                                              "format",
                                              "implicit-function-declaration",
                                              "implicit-int",
                                              "incompatible-library-redeclaration",
                                              "incompatible-pointer-types",
                                              "int-conversion",
                                              "main",
                                              "main-return-type",
                                              "return-stack-address",
                                              "return-type",
                                              "uninitialized",
                                              "unsequenced",
                                              "zero-length-array"};
  return names;
}

bool is_tidy(const std::string& text, const Dialect& dialect) {
  std::vector<std::string> flags;
  for (const std::string& name : suspicious_warnings())
    flags.push_back("-Werror=" + name);
  DiagnosticCollector complaints;
  return parse(text, dialect, std::move(flags), complaints, [](clang::ASTContext&) {}) &&
         complaints.refusal.reason.empty() && complaints.tolerated.empty();
}

} // namespace shakedown
