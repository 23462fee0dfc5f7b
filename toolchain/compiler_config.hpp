#pragma once

#include "program/data_model.hpp"
#include "support/process_runner.hpp"
#include "targets/target.hpp"
#include "toolchain/flags.hpp"

#include <memory>

namespace shakedown {

enum class Family : std::uint8_t { gcc, clang, other };
std::string_view family_name(Family family);

/// Extensions that a config can compile, so that generators may use them.
struct Features {
  bool gnu = false; ///< vectors, attributes and the usual builtins
  bool shuffle_vector = false;
  bool bit_int = false;
  bool setjmp = false; ///< the target's runtime has `_setjmp` and `_longjmp`
  bool convert_vector = false;

  bool operator==(const Features&) const = default;
};

/// Objects that stand in for the C library, and for `main`. Built once for a config by `Runtimes`.
struct Runtime {
  bool freestanding = false; ///< else `library` is empty, and links use the C library
  Arguments library, harness, selector;
};

/// The command lines of a compiler that does not take GCC's, from its file; docs/targets.md explains them.
struct CommandTemplates {
  Arguments build, compile;
};

/// A target, a compiler and its flags, with what the compiler has said about itself.
struct CompilerConfig {
  std::shared_ptr<const Target> target;
  Arguments compiler;     ///< the words that start the compiler; more than one for `ccache gcc` or `xgcc -B DIR`
  Arguments target_flags; ///< added for the target, before `flags`
  Arguments flags;        ///< compiler and linker flags
  std::string name;       ///< the command line as the user knows it

  Family family = Family::other;
  std::string version; ///< the first line of --version
  std::string release; ///< such as "12.2.0"
  long c_standard = 0; ///< __STDC_VERSION__
  bool is_cpp = false; ///< it compiles even a `.c` file as C++, as `g++` does
  DataModel model;
  Features features;
  std::shared_ptr<const Runtime> runtime;
  std::optional<CommandTemplates> command_templates;

  /// The command up to the input files.
  Arguments command() const;
  /// A command that takes GCC's options, and preprocesses as this config does.
  std::vector<std::string> preprocessor() const;
  /// The emulator for the CPU that the code is for.
  const Arguments& runner() const;
  /// The flags that must follow the input files, such as -lm.
  Arguments libraries() const;
  /// `name`, and the target unless it is the host.
  std::string label() const;
  /// The same compiler with other flags, which must keep the `language_flags`.
  CompilerConfig with_flags(Arguments other) const;
  /// With these after its flags, and after its name.
  CompilerConfig with_more(const Arguments& more) const;
  bool uses_sanitizer() const;
  bool uses_lto() const;
};

/// Thrown for a compiler that works, but generates code for another machine.
struct WrongTarget : Error {
  using Error::Error;
};

using Macros = std::map<std::string, std::string>;
/// The macros that `command` predefines for an empty `.c` file. Throws `Error`, which names the config `name`.
Macros get_predefined_macros(ProcessRunner& process_runner, const Arguments& command, const std::string& name);

/// Asks the compiler about itself. Throws `Error` for an unknown compiler or flag, or a missing emulator.
/// For a cross target, a plain `gcc-12` means that target's GCC 12.
CompilerConfig probe_config(ProcessRunner& process_runner, const std::shared_ptr<const Target>& target,
                            const Arguments& line);
/// As `probe_config`, but empty if the config cannot be used.
std::optional<CompilerConfig> try_config(ProcessRunner& process_runner, const std::shared_ptr<const Target>& target,
                                         const Arguments& line);

/// The index of the driver among a config's `compiler` words: after a launcher such as `ccache`, and before any flag.
std::size_t get_driver_index(const Arguments& compiler);
inline const std::string& get_driver(const Arguments& compiler) { return compiler[get_driver_index(compiler)]; }

/// The compiler's driver and the compiler proper, and a hash of them.
std::vector<std::string> compiler_programs(ProcessRunner& process_runner, const CompilerConfig& config);
std::string compiler_hash(ProcessRunner& process_runner, const CompilerConfig& config);
/// The names on PATH of each release of GCC for `target`, or of Clang, oldest first.
std::vector<std::string> installed_compilers(const Target& target, Family family);

} // namespace shakedown
