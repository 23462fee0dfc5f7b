#pragma once

#include "oracles/verdict.hpp"
#include "targets/runtime.hpp"
#include "toolchain/compiler_config.hpp"

namespace shakedown {

/// What a program is linked with.
enum class Linkage : std::uint8_t {
  none,         ///< it is only compiled
  hosted,       ///< the C library, as a user would
  freestanding, ///< the config's runtime; so are the next two
  harness,      ///< a batch of cases
  selector,     ///< several programs, of which the input chooses one
};

/// Something to compile and run.
struct Subject {
  std::vector<SourceFile> files;
  Linkage linkage = Linkage::hosted;
  Arguments arguments{};
  std::string input{};
  double run_seconds = 10;
  double compile_seconds = 0; ///< 0 for `Checker::compile_limit`
  bool warnings = false;      ///< they are off unless asked for
  bool symbolize = false;
  std::optional<Expected> hope{}; ///< a start of the output and a status that need no second device
  Arguments objects{};            ///< linked before the files
  fs::path directory{};           ///< to run in, if not the binary's
  bool merges_errors = false;     ///< into its output
};

struct Binary {
  TempDirectory directory;
  Outcome outcome;
  bool is_watched = false; ///< its source has the `watch_mark`

  fs::path path() const { return directory / "a.out"; }
  /// Without symbols, nothing that it does can be put down to a variable or a function.
  bool is_stripped() const { return read_file(path()).find(".symtab") == std::string::npos; }
};

/// The check: compile, run, judge. The pipeline, the reducer and blame all come through here. Thread-safe.
class Checker {
public:
  /// A `compile_timeout` of 0 scales the limit with the size of the source.
  explicit Checker(ProcessRunner& process_runner, double compile_timeout = 0)
      : process_runner_(process_runner), compile_timeout_(compile_timeout) {}

  Binary build(const CompilerConfig& config, const Subject& subject);
  /// Passes unless the program crashes, hangs, floods its output or differs from `expected`. Ignores `subject.files`.
  Outcome run(const CompilerConfig& config, const Binary& binary, const Subject& subject,
              const std::optional<Expected>& expected = {});
  /// Both in turn.
  Outcome check(const CompilerConfig& config, const Subject& subject, const std::optional<Expected>& expected = {});

  double compile_limit(const Subject& subject) const;
  ProcessRunner& process_runner() const { return process_runner_; }
  /// CPU time so far in compiler commands, with their assemblers and linkers, and in the programs that they made.
  double compile_seconds() const { return compile_seconds_; }
  double run_seconds() const { return run_seconds_; }

private:
  ProcessRunner& process_runner_;
  double compile_timeout_;
  std::atomic<double> compile_seconds_{0}, run_seconds_{0};
};

/// The verdict on how a program ended, whatever it printed.
Outcome judge_run(const CompilerConfig& config, bool is_emulated, ProcessResult finished);

bool is_header(const fs::path& name);
bool mentions(const std::vector<SourceFile>& files, std::string_view text);
bool includes_own_headers(const std::vector<SourceFile>& files);

/// Several files as one text, each after a line `//--- name`, and back. A single C file stays as it is, and comes back
/// as `repro.c`.
std::string joined(const std::vector<SourceFile>& files);
std::vector<SourceFile> parted(const std::string& text);

/// The command that builds `a.out` from the subject's files, which have these names.
Arguments build_command(const CompilerConfig& config, const Subject& subject, const std::vector<std::string>& names);
/// The headers that these files may need beside them, as the target has no C library.
std::vector<SourceFile> headers_for(const CompilerConfig& config, const std::vector<SourceFile>& files);
constexpr const char* watch_script = "watch.sh";

/// A limit for a run that took the interpreter that many steps, with room for -O0 on an emulator.
constexpr double run_limit(std::uint64_t steps) { return 1 + static_cast<double>(steps) * 2e-8; }

} // namespace shakedown
