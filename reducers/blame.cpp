#include "reducers/blame.hpp"

#include "support/strings.hpp"

#include <algorithm>
#include <format>
#include <regex>
#include <set>
#include <sstream>

namespace shakedown {
namespace {

/// Runs the fault with extra flags.
class FlagExperiment {
public:
  FlagExperiment(Checker& checker, const Fault& fault) : checker_(checker), fault_(fault) {}

  /// Whether it still miscompiles; empty if the flags break the compiler.
  std::optional<bool> fails(const Arguments& extra) const {
    const Verdict verdict = fault_.check(checker_, with(extra)).verdict;
    return verdict == Verdict::pass || is_miscompile(verdict) ? std::optional(verdict != Verdict::pass) : std::nullopt;
  }

  /// What the compiler says with those flags, line by line.
  std::vector<std::string> listing(const Arguments& extra) const {
    Subject subject = fault_.subject;
    subject.linkage = Linkage::none;
    subject.warnings = true;
    std::istringstream text(checker_.build(with(extra), subject).outcome.errors);
    std::vector<std::string> lines;
    for (std::string line; std::getline(text, line);)
      lines.push_back(line.substr(0, 300));
    return lines;
  }

  /// The least number in (0, high] that fails, given that 0 does not and `high` does.
  std::size_t least_failing(std::size_t high, const std::function<std::vector<std::string>(std::size_t)>& flags) const {
    for (std::size_t low = 0; high - low > 1;) {
      std::size_t middle = low + (high - low) / 2;
      std::optional<bool> failed = fails(flags(middle));
      // Some passes cannot be parted from the next.
      for (int tries = 0; !failed && tries < 3 && middle + 1 < high; ++tries)
        failed = fails(flags(++middle));
      if (!failed && high - low <= 4)
        break;
      (failed.value_or(false) ? high : low) = middle;
    }
    return high;
  }

private:
  CompilerConfig with(const Arguments& extra) const { return fault_.config.with_flags(fault_.config.flags + extra); }

  Checker& checker_;
  const Fault& fault_;
};

std::string without_digits(const std::string& name) { return name.substr(0, name.find_last_not_of("0123456789") + 1); }

/// The passes that run, in order, from -fdump-passes. A pass runs only if those that it is indented under do.
std::vector<std::string> running_passes(const std::vector<std::string>& listing) {
  static const std::regex entry(R"(^( +)(\S.*?) *: +(ON|OFF))");
  std::vector<std::string> passes;
  std::ptrdiff_t off_at = PTRDIFF_MAX;
  for (const std::string& line : listing) {
    std::smatch match;
    if (!std::regex_search(line, match, entry) || match.length(1) > off_at)
      continue;
    off_at = match[3] == "OFF" ? match.length(1) : PTRDIFF_MAX;
    if (match[3] == "ON" && match.str(2)[0] != '*')
      passes.push_back(match[2]);
  }
  return passes;
}

std::string name_transformation(const FlagExperiment& trial) {
  static const std::regex row(R"(^ +(\w+) +([1-9]\d*) )");
  std::vector<std::pair<std::string, std::size_t>> counters;
  for (const std::string& line : trial.listing({"-fdbg-cnt-list"}))
    if (std::smatch match; std::regex_search(line, match, row))
      counters.emplace_back(match[1], std::stoul(match[2]));
  std::ranges::sort(counters, {}, [](const auto& counter) { return counter.second; });
  // GCC takes many counters in one flag, so halving finds the first that is needed to stop the fault.
  const auto stop_all_but = [&](std::size_t running) {
    std::vector<std::string> stopped;
    for (const auto& counter : std::span(counters).first(counters.size() - running))
      stopped.push_back(counter.first + ":0");
    return Arguments{std::format("-fdbg-cnt={}", join(stopped, ","))};
  };
  if (counters.empty() || trial.fails(stop_all_but(0)) == true)
    return "";
  const auto& [name, count] = counters[counters.size() - trial.least_failing(counters.size(), stop_all_but)];
  const auto limit = [&name = name](std::size_t most) { return Arguments{std::format("-fdbg-cnt={}:{}", name, most)}; };
  if (trial.fails(limit(0)) != false)
    return "";
  const std::size_t first = trial.least_failing(count, limit);
  return std::format(" It passes with `{}` and fails with `{}`.", limit(first - 1)[0], limit(first)[0]);
}

GuiltyPass blame_gcc(const FlagExperiment& trial, bool thorough) {
  // These only set the stage for others, or clear it, so GCC cannot do without them.
  static const std::set<std::string> scaffolding{"tree-early_optimizations",
                                                 "tree-loop",
                                                 "tree-no_loop",
                                                 "tree-loopinit",
                                                 "tree-loopdone",
                                                 "tree-fix_loops",
                                                 "tree-alias",
                                                 "tree-ealias",
                                                 "tree-crited",
                                                 "tree-veclower",
                                                 "tree-cplxlower",
                                                 "tree-switchlower",
                                                 "tree-fab",
                                                 "tree-objsz",
                                                 "tree-profile_estimate",
                                                 "tree-tmmark",
                                                 "ipa-profile_estimate",
                                                 "rtl-loop",
                                                 "rtl-loop2_init",
                                                 "rtl-loop2_done",
                                                 "rtl-dfinit",
                                                 "rtl-postreload",
                                                 "rtl-split",
                                                 "rtl-init-regs"};
  const std::vector<std::string> needed = running_passes(trial.listing({"-O0", "-fdump-passes"}));
  std::vector<std::string> passes = running_passes(trial.listing({"-fdump-passes"}));
  std::erase_if(passes, [&](const std::string& pass) {
    return std::ranges::count(needed, pass) > 0 || scaffolding.contains(without_digits(pass));
  });
  const auto only_first = [&](std::size_t count) {
    Arguments flags;
    for (const std::string& pass : std::span(passes).subspan(count))
      flags.push_back("-fdisable-" + pass);
    return flags;
  };
  GuiltyPass guilty;
  if (!passes.empty() && trial.fails(only_first(0)) != true)
    guilty.name = passes[trial.least_failing(passes.size(), only_first) - 1];
  if (!thorough)
    return guilty;
  if (guilty.name.empty())
    guilty.evidence = "It needs no optional pass, so it arises in the front end, folding, expansion or the back end.";
  else if (trial.fails({"-fdisable-" + guilty.name}) == false)
    guilty.evidence = std::format("It passes with `{}`.", shell_quote("-fdisable-" + guilty.name));
  else
    guilty.evidence = "It passes when that pass and all later optional ones are disabled with `-fdisable-*`.";
  guilty.evidence += name_transformation(trial);
  return guilty;
}

GuiltyPass blame_clang(const FlagExperiment& trial) {
  static const std::regex step(R"(^BISECT: running pass \((\d+)\) (.*?) on )");
  const auto limit = [](std::size_t most) { return Arguments{"-mllvm", std::format("-opt-bisect-limit={}", most)}; };
  std::map<std::size_t, std::string> steps;
  for (const std::string& line : trial.listing(limit(INT32_MAX / 2)))
    if (std::smatch match; std::regex_search(line, match, step))
      steps[std::stoul(match[1])] = match[2];
  if (steps.empty() || trial.fails(limit(0)) == true)
    return {"", "It needs no optional pass, so it arises in the front end or in instruction selection."};
  const std::size_t first = trial.least_failing(steps.rbegin()->first, limit);
  return {steps[first],
          std::format("It passes with `-mllvm -opt-bisect-limit={}` and fails with `={}`.", first - 1, first)};
}

} // namespace

std::string GuiltyPass::stem() const { return without_digits(name); }

GuiltyPass find_guilty_pass(Checker& checker, const Fault& fault, bool thorough) {
  if (!is_miscompile(fault.outcome.verdict) || fault.config.family == Family::other)
    return {};
  const FlagExperiment trial(checker, fault);
  return fault.config.family == Family::gcc ? blame_gcc(trial, thorough) : blame_clang(trial);
}

bool is_cured_without(Checker& checker, const Fault& fault, const GuiltyPass& pass) {
  return fault.config.family == Family::gcc && !pass.name.empty() &&
         FlagExperiment(checker, fault).fails({"-fdisable-" + pass.name}) == false;
}

std::vector<Release> try_releases(CompilerRegistry& registry, const Fault& fault,
                                  const std::function<Verdict(const CompilerConfig&)>& verdict_of) {
  std::vector<Release> releases;
  for (const CompilerConfig& release : registry.releases(fault.config, is_cpp(fault.config, fault.subject.files))) {
    const Verdict verdict = release.compiler == fault.config.compiler
                                ? fault.outcome.verdict
                                : verdict_of(release.with_flags(fault.config.flags));
    const bool affected =
        is_miscompile(fault.outcome.verdict) ? is_miscompile(verdict) : verdict == fault.outcome.verdict;
    releases.push_back({release.compiler, release.release,
                        affected                   ? Release::State::affected
                        : verdict == Verdict::pass ? Release::State::clean
                                                   : Release::State::unknown});
  }
  return releases;
}

std::vector<Release> try_releases(CompilerRegistry& registry, const Fault& fault) {
  Subject subject = fault.subject;
  if (subject.linkage != Linkage::none)
    subject.linkage = Linkage::hosted;
  return try_releases(registry, fault, [&](const CompilerConfig& config) {
    return fault.check(registry.checker, config, subject, fault.expected).verdict;
  });
}

} // namespace shakedown
