#pragma once

#include "toolchain/compiler_config.hpp"

#include <functional>

namespace shakedown {

/// Combinations of flags to add to a config. Of each axis a row takes one choice, or none.
class FlagSpace {
public:
  struct Axis {
    std::vector<Arguments> choices;
    bool is_listed = false; ///< by the compiler. There are hundreds, so a random row takes few
  };
  /// Choices that no row may have all of, each as its command line.
  using Exclusion = std::vector<std::string>;

  FlagSpace(std::vector<Axis> axes, std::vector<Exclusion> exclusions)
      : axes_(std::move(axes)), exclusions_(std::move(exclusions)) {}

  /// Rows are numbered without end. `strength` 0 draws them at random. Otherwise they go round a covering array, in
  /// which every allowed combination of that many choices appears; with as many as there are axes, the full product.
  void plan(std::size_t strength, std::uint64_t seed);
  std::vector<std::string> row(std::uint64_t number) const;
  /// The length of the covering array; 0 for random rows.
  std::size_t period() const { return array_.size(); }

private:
  using Row = std::vector<std::size_t>; ///< for each axis, 0 for none or the choice plus 1
  bool is_allowed(const Row& row) const;
  std::vector<Row> tuples(std::size_t strength) const;

  std::vector<Axis> axes_;
  std::vector<Exclusion> exclusions_;
  std::vector<Row> array_;
  std::uint64_t seed_ = 0;
};

/// The space in a user's `file`, or with none the built-in one for the config's compiler and target, less the choices
/// that `usable` refuses. Throws `Error` for a mistake in the file.
FlagSpace load_flag_space(ProcessRunner& process_runner, const CompilerConfig& config, const std::string& file,
                          const std::function<bool(const std::vector<std::string>&)>& usable);

/// Every word of every choice in a user's file.
Arguments flag_space_words(const std::string& file);

} // namespace shakedown
