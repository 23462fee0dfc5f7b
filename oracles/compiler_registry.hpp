#pragma once

#include "oracles/runtimes.hpp"
#include "program/importer.hpp"
#include "targets/pool.hpp"

namespace shakedown {

/// What every command works with: the checker, and the other compilers that can be asked for a second opinion.
/// Thread-safe.
class CompilerRegistry {
public:
  explicit CompilerRegistry(ProcessRunner& process_runner, double compile_timeout = 0)
      : checker(process_runner, compile_timeout), runtimes(checker) {}

  Checker checker;
  Runtimes runtimes;

  /// From now on, a target that has some of these devices runs on them.
  void use_devices(DeviceFile file, DevicePool::Report report);
  /// As `load_target`, with its pool of devices.
  std::shared_ptr<const Target> target(const std::string& name);

  /// The target's own GCC and the newest Clang at -O0, reading the language as `config` does. If there is only one,
  /// the compilers of another target with the same sizes of types join it.
  std::vector<CompilerConfig> reference_compilers(const CompilerConfig& config, bool is_cpp);
  /// The flags that make another compiler read the language as `config` does: its language flags, with the standard
  /// that it has in effect, since compilers differ in their default.
  Arguments get_dialect_flags(const CompilerConfig& config, bool is_cpp);
  /// Every installed release of `config`'s family, and every such compiler that was `introduce`d, with no flags but the
  /// language's.
  std::vector<CompilerConfig> releases(const CompilerConfig& config, bool is_cpp);
  void introduce(const CompilerConfig& config);
  /// Drops what it has learnt of compilers, which may have changed.
  void forget();
  /// The newest Clang and the host's GCC, for running sanitizers on the host. `config`'s own family comes last.
  std::vector<CompilerConfig> sanitizing_compilers(const CompilerConfig& config, bool is_cpp);

private:
  std::optional<CompilerConfig> stock(const std::shared_ptr<const Target>& target, std::string compiler, bool is_cpp,
                                      const Arguments& flags);
  std::vector<CompilerConfig> stock_pair(const std::shared_ptr<const Target>& target, bool is_cpp,
                                         const Arguments& flags);

  std::mutex mutex_;
  std::map<std::string, std::optional<CompilerConfig>> probed_;
  std::map<std::pair<std::vector<std::string>, bool>, Arguments>
      standard_flags_; ///< by command, and whether it is for C++
  std::vector<CompilerConfig> introduced_;
  std::optional<DeviceFile> devices_;
  DevicePool::Report report_;
  std::map<std::string, std::shared_ptr<const Target>> targets_;
};

Dialect dialect_of(const CompilerConfig& config);
bool is_cpp(const std::vector<SourceFile>& files);
/// Whether `config` compiles `files` as C++, as `g++` does even a `.c` file.
inline bool is_cpp(const CompilerConfig& config, const std::vector<SourceFile>& files) {
  return config.is_cpp || is_cpp(files);
}
/// `g++` for `gcc` and `clang++` for `clang`, which link the C++ library, if they are installed; without C's flags.
CompilerConfig as_cpp_driver(CompilerConfig config);
/// The reverse, for the C that shakedown itself writes.
CompilerConfig as_c_driver(CompilerConfig config);
/// `config` with the driver and the flags for the language that it reads `files` in.
CompilerConfig select_language(const CompilerConfig& config, const std::vector<SourceFile>& files);
/// `config`, accepting the C that compilers accepted with a warning before GCC 14 and Clang 16, such as implicit `int`.
CompilerConfig make_permissive(const CompilerConfig& config, bool is_cpp);

} // namespace shakedown
