// What `check` and `reduce` make of the options that describe a user's own program.

#pragma once

#include "cli/commands.hpp"
#include "findings/user_files.hpp"
#include "oracles/program_oracle.hpp"

namespace shakedown {

Subject subject_of(const UserFiles& user, const Options& options);
std::vector<CompilerConfig> configs_for(CompilerRegistry& registry, const UserFiles& user,
                                        const std::vector<std::string>& targets, const std::vector<std::string>& lines);
std::optional<CompilerConfig> good_config(CompilerRegistry& registry, const UserFiles& user, const Options& options);
/// With devices and no target, the targets become theirs.
CompilerRegistry& start(Session& session, Options& options);
/// What a correct run does and what says so, or the evidence on a mismatch. Empty if there is neither.
std::string expectation(const OracleResult& oracle_result);

} // namespace shakedown
