// Reads a compiler's command line with Clang's option table, which knows each option's aliases and argument count.

#include "harvest/flags.hpp"

#include "toolchain/compiler_config.hpp"

#include <clang/Options/Options.h>
#include <llvm/Option/ArgList.h>
#include <llvm/Support/CommandLine.h>

#include <format>

namespace shakedown::harvest {
namespace {

struct CompilerOption {
  std::string name; ///< unaliased, such as "-D" for --define-macro
  std::vector<std::string> values;
  Arguments words; ///< in canonical spelling
  bool is_preprocessor_option = false;
};

std::vector<CompilerOption> parse_compiler_options(const Arguments& arguments, const fs::path& directory) {
  llvm::SmallVector<const char*> argv;
  for (const std::string& argument : arguments)
    argv.push_back(argument.c_str());
  llvm::BumpPtrAllocator allocator;
  llvm::cl::ExpansionContext expansion(allocator, llvm::cl::TokenizeGNUCommandLine);
  if (llvm::Error error = expansion.setCurrentDir(directory.native()).expandResponseFiles(argv))
    throw Error("cannot expand a response file: " + llvm::toString(std::move(error)));

  namespace ids = clang::options;
  unsigned missing_index = 0, missing_count = 0;
  const llvm::opt::InputArgList list = clang::getDriverOptTable().ParseArgs(
      argv, missing_index, missing_count, llvm::opt::Visibility(ids::ClangOption | ids::CC1Option));
  if (missing_count > 0)
    throw Error(std::format("the compiler flag {} lacks its argument", argv[missing_index]));
  std::vector<CompilerOption> options;
  for (const llvm::opt::Arg* argument : list) {
    const llvm::opt::Option& option = argument->getOption();
    if (option.matches(ids::OPT_INPUT) && argument->getValue()[0] == '@') // LLVM leaves a missing file unexpanded
      throw Error(std::format("cannot read the response file {}", (directory / (argument->getValue() + 1)).string()));
    if (option.matches(ids::OPT_INPUT) || option.matches(ids::OPT_M_Group) || option.matches(ids::OPT_Action_Group))
      continue;
    llvm::opt::ArgStringList words;
    argument->render(list, words);
    options.push_back({.name = option.matches(ids::OPT_UNKNOWN) ? words[0] : option.getPrefixedName().str(),
                       .values = {argument->getValues().begin(), argument->getValues().end()},
                       .words = {words.begin(), words.end()},
                       .is_preprocessor_option = option.matches(ids::OPT_Preprocessor_Group)});
  }
  return options;
}

/// The driver's options, followed by those that it forwards, which is the order in which the preprocessor gets them.
std::vector<CompilerOption> flatten_compiler_options(const Arguments& arguments, const fs::path& directory) {
  std::vector<CompilerOption> options;
  std::vector<std::string> forwarded;
  for (CompilerOption& option : parse_compiler_options(arguments, directory))
    if (option.name == "-Wp," || option.name == "-Xpreprocessor" || option.name == "-Xclang")
      forwarded.append_range(option.values);
    else
      options.push_back(std::move(option));
  options.append_range(parse_compiler_options(forwarded, directory));
  return options;
}

std::string resolve_path_option(const std::string& name, const std::string& value, const fs::path& directory) {
  // The compiler searches the include path for a forced header that is not in its working directory.
  const bool is_searched = (name == "-include" || name == "-imacros") && !fs::exists(directory / value);
  return name + (is_searched ? value : fs::weakly_canonical(directory / value).string());
}

/// Whether the option cannot apply to a hosted build with the host's headers and ABI.
bool is_unsupported_on_host(const CompilerOption& option) {
  const std::string flag = join_words(option.words);
  return flag == "-I-" || flag_that_runs_code({option.words[0]}) ||
         starts_with_any(flag, {"--sysroot", "-isysroot", "-nostdinc", "-nostdlibinc", "-nobuiltininc", "-undef",
                                "-traditional", "-include-pch", "-m16", "-m32", "-mx32", "-mabi=", "-fshort-wchar"});
}

} // namespace

std::string get_path_option(const std::string& flag) {
  for (const char* option : {"-I", "-L", "-include", "-imacros", "-isystem", "-iquote", "-idirafter", "--embed-dir="})
    if (flag.starts_with(option))
      return option;
  return "";
}

void add_compiler_arguments(Source& source, const Arguments& arguments, const fs::path& directory) {
  std::string include_prefix;
  for (const CompilerOption& option : flatten_compiler_options(arguments, directory)) {
    const std::string &name = option.name, value = option.values.empty() ? "" : option.values[0];
    if (starts_with_any(name, {"-o", "-x", "-W", "-g", "-Xlinker", "-Xassembler"}))
      continue;
    if (is_unsupported_on_host(option))
      source.ignored_flags.push_back(join_words(option.words));
    else if (name == get_path_option(name))
      source.flags.push_back(resolve_path_option(name, value, directory));
    else if (name == "-iprefix")
      include_prefix = value;
    else if (name.starts_with("-iwithprefix") && !include_prefix.empty())
      source.flags.push_back(
          resolve_path_option(name == "-iwithprefix" ? "-idirafter" : "-I", include_prefix + value, directory));
    else if (name == "-D" || name == "-U" || name == "-l" || name == "-std=")
      source.flags.push_back(name + value);
    else if (option.words.size() == 1 && !starts_with_any(name, {"-m", "-fopenmp", "-O"}) &&
             (is_language_flag(option.words) || name.ends_with("-charset=") || name.ends_with("trigraphs")))
      source.flags.push_back(name == "-ftrigraphs" ? "-trigraphs" : option.words[0]);
    else if (option.is_preprocessor_option)
      source.ignored_flags.push_back(join_words(option.words));
    else
      source.code_generation_flags.push_back(option.words);
  }
}

} // namespace shakedown::harvest
