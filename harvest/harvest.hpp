#pragma once

// From a user's own functions to a suite: survey each file, mask its calls, search a rewritten copy for inputs, write
// each as a test of the original, confirm it there, and compare it with what is stored.

#include "harvest/function_test_generator.hpp"
#include "harvest/suite.hpp"

namespace shakedown::harvest {

struct Request {
  std::vector<Source> sources;
  std::vector<std::string> functions; ///< none for all that the files define
  std::vector<Source> tests;          ///< the user's own, whose calls give the first inputs
  StubOptions stub_options;
  SearchBudget budget;
  std::string corpus; ///< a folder for the mutate generator, or empty
};

/// Locks the suite, adds to it, and returns the names of the records that it worked on. A file that cannot be harvested
/// has an error in its record. Throws `Error` for a name that no file has.
std::vector<std::string> harvest(ProcessRunner& process_runner, const Request& request, Suite& suite,
                                 const std::function<void(const std::string&)>& progress,
                                 const std::function<void(const std::string&)>& log);

} // namespace shakedown::harvest
