#pragma once

#include "harvest/sources.hpp"
#include "harvest/unit.hpp"
#include "toolchain/compiler_config.hpp"

namespace shakedown::harvest {

/// The two compilers that harvesting runs, on the host: Clang for the copy and the sanitizers, and the host's own.
struct Compilers {
  std::shared_ptr<const Target> host;
  Arguments clang, own;
  bool defaults_to_c23 = false; ///< of `own`
};
/// Throws `Error` if one is missing.
Compilers find_compilers(ProcessRunner& process_runner);

/// The language standard in which all compilers read a file.
struct Standard {
  Arguments flags{};
  /// If false, the code is the same from C11 to C23, so its tests leave the standard to each config.
  bool is_required = false;
};

/// What a first reading of a file shows.
struct SymbolScan {
  Source source;
  Standard standard{};
  std::set<std::string> unmasked{}, mentioned{}, exported{};
  std::set<sd_u64> register_pages{};
  std::vector<Definition> definitions{};
  std::map<std::string, std::vector<Slots>> examples{};
  std::string error{};
};
SymbolScan survey(ProcessRunner& process_runner, const Compilers& compilers, const Source& source,
                  const StubOptions& stub_options);

/// A file as its tests see it: with its calls masked, and with the files that define what is kept real.
struct Subject {
  std::vector<fs::path> files;
  Arguments flags;      ///< including those of the standard
  Arguments test_flags; ///< including them only if the standard is required
  Dialect dialect;      ///< Clang's
  std::string macros{};
  std::string text{}; ///< preprocessed
  Unit unit{};
};
/// Throws `Error`.
Subject prepare(ProcessRunner& process_runner, const Compilers& compilers, const SymbolScan& own,
                const std::vector<SymbolScan>& all, const StubOptions& stub_options);

/// Throws `Error` with the compiler's complaint.
std::string preprocessed(ProcessRunner& process_runner, const Arguments& command, const std::string& text);
/// Definitions that keep these functions in a program, even if they are static and unused.
std::string keeping(const std::vector<const Definition*>& functions);
/// The first error in a compiler's output, or else its start.
std::string first_error(const std::string& output);

} // namespace shakedown::harvest
