#pragma once

#include "harvest/subject.hpp"
#include "harvest/trial.hpp"

namespace shakedown {
/// The files of harvest/runtime and of harvest/suite_files, by name.
const std::map<std::string_view, std::string_view>& search_files();
const std::map<std::string_view, std::string_view>& harvest_suite_files();
} // namespace shakedown

namespace shakedown::harvest {

/// The search runtime, compiled once for all units. Its folder also holds the files that tests include.
class SearchRuntime {
public:
  /// Throws `Error`.
  SearchRuntime(ProcessRunner& process_runner, Compilers compilers);

  ProcessRunner& process_runner;
  const Compilers compilers;
  const TempDirectory directory;
  Arguments objects;
};

struct SearchRequest {
  std::vector<std::string> stored; ///< inputs to report on, whatever they do
  std::vector<std::string> seeds;  ///< others to start from
  double seconds = 0;
  std::uint64_t seed = 0;
  std::size_t extras = 0; ///< how many inputs to keep beyond those that coverage needs
};

/// A unit's copy, built with the search runtime. Thread-safe.
class Searcher {
public:
  /// Throws `Error` if the copy does not build.
  Searcher(const SearchRuntime& search_runtime, const Subject& subject, const std::vector<const Definition*>& functions,
           const StubOptions& stub_options);

  /// Searches for inputs to that one of `functions`.
  Found search(std::size_t function, const SearchRequest& search_request) const;
  double build_seconds() const { return build_seconds_; }

private:
  ProcessRunner& process_runner_;
  const Unit& unit_;
  TempDirectory directory_;
  double build_seconds_ = 0;
};

} // namespace shakedown::harvest
