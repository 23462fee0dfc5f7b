#pragma once

#include "reducers/fault.hpp"
#include "reducers/search.hpp"

namespace shakedown {

struct Reduction {
  Fault fault;         ///< the small program, the fewest flags, and how they fail
  std::string basis{}; ///< what says that `fault.expected` is right
  std::string route{}; ///< which way the reducer took, and why
  std::shared_ptr<const Program> program{};
  std::optional<CompilerConfig> reference{}; ///< a config that handles the small program as it should
  std::size_t original_tokens = 0, tokens = 0;
  std::uint64_t calls = 0;
  std::optional<Evidence> mismatch{}; ///< unless the compiler is proven to be at fault
};

struct ReduceOptions {
  SearchOptions search{};
  std::optional<CompilerConfig> good{};
  int retries = 0;
};

/// Reduces a program that `oracle_result` found at fault under `config`, and then the config's flags.
/// The result has been judged afresh, as a user would build it.
Reduction reduce(CompilerRegistry& registry, const CompilerConfig& config, const Subject& subject,
                 const OracleResult& oracle_result, const ReduceOptions& options);

/// Lays the best text out afresh, if it still holds then.
void polish(Search& search, InterestingnessTest& predicate);

struct ScriptReduction {
  Arguments command; ///< runs the user's test
  double seconds = 300;
  bool is_c = true;
  std::optional<CompilerConfig> reader{}; ///< preprocesses the file, so that it can be tried as a program
  std::function<void(int status, const std::vector<SourceFile>&)> on_exit{}; ///< called from any thread
};

/// Reduces `files` for as long as a user's script finds them interesting, and returns the count of its runs.
/// Each improvement goes to `options.report`. Throws `Error` if the script does not accept the files as they are.
std::uint64_t reduce_with_script(CompilerRegistry& registry, std::vector<SourceFile> files,
                                 const ScriptReduction& script, const SearchOptions& options);

} // namespace shakedown
