#include "generators/flag_space.hpp"

#include "generators/files.hpp"
#include "generators/random_source.hpp"
#include "support/toml_file.hpp"

#include <algorithm>
#include <format>
#include <sstream>
#include <utility>

namespace shakedown {
namespace {

constexpr std::size_t any_choice = SIZE_MAX, max_tuples = 300'000;

std::vector<std::string> file_keys() { return {"axis", "exclude", "list_optimizers", "unlisted"}; }
std::vector<std::string> axis_keys() { return {"choices", "macro", "targets"}; }

void add_listed_axes(ProcessRunner& process_runner, const CompilerConfig& config,
                     const std::vector<std::string>& unlisted, std::vector<FlagSpace::Axis>& axes) {
  std::istringstream listing(process_runner.ask(config.command() + Arguments{"-Q", "--help=optimizers"}).out);
  for (std::string line, flag, state; std::getline(listing, line);) {
    if (!(std::istringstream(line) >> flag >> state) || !flag.starts_with("-f") ||
        flag.find('=') != std::string::npos ||
        std::ranges::any_of(unlisted, [&](const std::string& start) { return flag.starts_with(start); }))
      continue;
    // GCC lists a few flags in their negative form.
    const std::string negation = flag.starts_with("-fno-") ? "-f" + flag.substr(5) : "-fno-" + flag.substr(2);
    if (const Arguments choice{state == "[enabled]" ? negation : flag};
        (state == "[enabled]" || state == "[disabled]") && has_property(choice, FlagProperty::keeps_semantics))
      axes.push_back({{choice}, true});
  }
}

} // namespace

bool FlagSpace::is_allowed(const Row& row) const {
  const auto has = [&](const std::string& choice) {
    for (std::size_t axis = 0; axis < row.size(); ++axis)
      if (row[axis] != 0 && row[axis] != any_choice && join_words(axes_[axis].choices[row[axis] - 1]) == choice)
        return true;
    return false;
  };
  return std::ranges::none_of(exclusions_,
                              [&](const Exclusion& exclusion) { return std::ranges::all_of(exclusion, has); });
}

/// Every allowed way to set `strength` axes, with the others left open.
std::vector<FlagSpace::Row> FlagSpace::tuples(std::size_t strength) const {
  std::vector<Row> all;
  Row row(axes_.size(), any_choice);
  const auto extend = [&](const auto& self, std::size_t first, std::size_t left) -> void {
    if (left == 0 && is_allowed(row))
      all.push_back(row);
    if (all.size() > max_tuples)
      throw Error(std::format(
          "the flag space has more than {} combinations to cover; use a smaller one, or --explore random", max_tuples));
    for (std::size_t axis = first; left > 0 && axis + left <= row.size(); row[axis++] = any_choice)
      for (row[axis] = 0; row[axis] <= axes_[axis].choices.size(); ++row[axis])
        self(self, axis + 1, left - 1);
  };
  extend(extend, 0, strength);
  return all;
}

void FlagSpace::plan(std::size_t strength, std::uint64_t seed) {
  seed_ = seed;
  if (strength == 0)
    return;
  // Half of hundreds of flags at once would be no config that anyone uses.
  std::erase_if(axes_, [](const Axis& axis) { return axis.is_listed; });
  std::vector<Row> open = tuples(std::min(strength, axes_.size()));
  RandomSource random_source(seed, 0);
  for (std::size_t at = open.size(); at > 1; --at)
    std::swap(open[at - 1], open[random_source.below(at)]);
  if (strength >= axes_.size()) {
    array_ = std::move(open);
    return;
  }
  // Greedily: each row takes in every open combination that fits with those that it has already.
  while (!open.empty()) {
    Row row(axes_.size(), any_choice), merged;
    std::erase_if(open, [&](const Row& tuple) {
      merged = row;
      for (std::size_t axis = 0; axis < row.size(); ++axis)
        if (tuple[axis] != any_choice && std::exchange(merged[axis], tuple[axis]) != tuple[axis] &&
            row[axis] != any_choice)
          return false;
      return is_allowed(merged) && (row = merged, true);
    });
    std::ranges::replace(row, any_choice, 0);
    array_.push_back(std::move(row));
  }
}

std::vector<std::string> FlagSpace::row(std::uint64_t number) const {
  Row row = array_.empty() ? Row() : array_[number % array_.size()];
  for (RandomSource random_source(seed_, number); array_.empty() && (row.size() != axes_.size() || !is_allowed(row));) {
    const unsigned listed = random_source.pick({0U, 1U, 2U, 5U});
    row.clear();
    for (const Axis& axis : axes_)
      row.push_back(random_source.percent(axis.is_listed ? listed : 45) ? 1 + random_source.below(axis.choices.size())
                                                                        : 0);
  }
  Arguments flags;
  for (std::size_t axis = 0; axis < row.size(); ++axis)
    if (row[axis] != 0)
      flags = flags + axes_[axis].choices[row[axis] - 1];
  return flags;
}

FlagSpace load_flag_space(ProcessRunner& process_runner, const CompilerConfig& config, const std::string& file,
                          const std::function<bool(const std::vector<std::string>&)>& usable) {
  std::vector<FlagSpace::Axis> axes;
  std::vector<FlagSpace::Exclusion> exclusions;
  for (const std::string& name :
       file.empty() ? std::vector<std::string>{config.family == Family::clang ? "clang-flags.toml" : "gcc-flags.toml",
                                               "cpu-flags.toml"}
                    : std::vector<std::string>{file}) {
    const TomlTable table =
        TomlTable::parse(file.empty() ? std::string(generator_files().at(name)) : read_file(name), name, file_keys());
    Arguments known;
    for (const TomlTable& entry : table.tables("axis", axis_keys())) {
      const std::vector<std::string> targets = entry.strings("targets");
      const bool applies = entry.string("macro").value_or(config.target->macro) == config.target->macro &&
                           (targets.empty() || std::ranges::count(targets, config.target->name) > 0);
      FlagSpace::Axis axis;
      for (const std::string& choice : entry.strings("choices")) {
        Arguments flags = split_words(choice);
        known.push_back(join_words(flags));
        if (applies && !flags.empty() && usable(flags))
          axis.choices.push_back(std::move(flags));
      }
      if (!axis.choices.empty())
        axes.push_back(std::move(axis));
    }
    for (const TomlTable& entry : table.tables("exclude", {"together"})) {
      FlagSpace::Exclusion exclusion;
      for (const std::string& choice : entry.strings("together"))
        if (std::ranges::count(known, exclusion.emplace_back(join_words(split_words(choice)))) == 0)
          entry.fail("together", std::format("no axis has the choice '{}'{}", choice, suggestion(choice, known)));
      if (exclusion.empty())
        entry.fail("together", "'together' must name the choices that exclude each other");
      exclusions.push_back(std::move(exclusion));
    }
    if (table.boolean("list_optimizers").value_or(false) && config.family == Family::gcc)
      add_listed_axes(process_runner, config, table.strings("unlisted"), axes);
  }
  return {std::move(axes), std::move(exclusions)};
}

Arguments flag_space_words(const std::string& file) {
  Arguments words;
  for (const TomlTable& entry : TomlTable::parse(read_file(file), file, file_keys()).tables("axis", axis_keys()))
    for (const std::string& choice : entry.strings("choices"))
      words = words + split_words(choice);
  return words;
}

} // namespace shakedown
