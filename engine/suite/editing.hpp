#pragma once

#include "suites/locks.hpp"
#include "support/process_runner.hpp"

namespace shakedown {

/// An editor whose notices to the holders of locks go out by the `[notices]` of the suite's `suite.toml`.
/// `log` is told if one cannot be sent.
Editor editor_of(ProcessRunner& process_runner, const Suite& suite, const std::string& user,
                 const std::function<void(const std::string&)>& log);

} // namespace shakedown
