#pragma once

#include "oracles/check.hpp"

#include <mutex>

namespace shakedown {

/// Answers DejaGnu's questions about a config. Each effective target is probed once. Thread-safe.
/// Every call throws `Error` for what it does not understand.
class Selectors {
public:
  /// `config` must outlive it.
  Selectors(Checker& checker, const CompilerConfig& config);

  const CompilerConfig& config() const { return config_; }
  /// In GCC's form, with the vendor.
  const std::string& triple() const { return triple_; }
  bool has(const std::string& effective_target);
  /// A list of triples' patterns, an effective target, or an expression of these with `!`, `&&` and `||`.
  bool selects(const std::string& selector, int depth = 0);
  /// What `dg-add-options` adds.
  std::vector<std::string> options_for(const std::string& feature);

private:
  Checker& checker_;
  const CompilerConfig& config_;
  std::string triple_;
  std::mutex mutex_;
  std::map<std::string, bool> known_;
};

/// The files of `suites/data/`, by name.
const std::map<std::string_view, std::string_view>& suite_files();

} // namespace shakedown
