#include "suites/dejagnu/selectors.hpp"

#include "suites/dejagnu/tcl.hpp"
#include "support/toml_file.hpp"

#include <algorithm>
#include <format>
#include <span>

namespace shakedown {
namespace {

constexpr int max_nesting = 50;

const TomlTable& effective_targets() {
  static const TomlTable table = TomlTable::parse(suite_files().at("effective-targets.toml"), "effective-targets.toml",
                                                  {"holds", "compiles", "links", "runs", "options"});
  return table;
}

/// The entry whose key is `name`, or else a glob for it.
std::optional<std::string> entry_for(const char* section, const std::string& name) {
  const std::map<std::string, std::string> entries = effective_targets().dictionary(section);
  const auto found =
      entries.contains(name)
          ? entries.find(name)
          : std::ranges::find_if(entries, [&](const auto& entry) { return matches_glob(entry.first, name); });
  return found != entries.end() ? std::optional(found->second) : std::nullopt;
}

std::string with_vendor(const std::string& triple) {
  const std::size_t dash = triple.find('-');
  if (dash == std::string::npos)
    return triple + "-unknown-none";
  return triple.compare(dash, 6, "-linux") == 0 ? triple.substr(0, dash) + "-unknown" + triple.substr(dash) : triple;
}

} // namespace

Selectors::Selectors(Checker& checker, const CompilerConfig& config)
    : checker_(checker), config_(config), triple_(with_vendor(config.target->triple)) {}

bool Selectors::has(const std::string& effective_target) {
  const std::scoped_lock lock(mutex_);
  if (const auto known = known_.find(effective_target); known != known_.end())
    return known->second;
  for (const std::string section : {"runs", "links", "compiles", "holds"}) {
    const std::optional<std::string> code = entry_for(section.c_str(), effective_target);
    if (!code)
      continue;
    const Subject probe{
        .files = {{"probe.c", std::format("#define HOSTED {:d}\n#define GCC {:d}\n{}\n", config_.target->has_libc,
                                          config_.family == Family::gcc,
                                          section == "holds" ? "#if !(" + *code + ")\n#error\n#endif" : *code)}},
        .linkage = section == "runs" || section == "links" ? Linkage::hosted : Linkage::none};
    const Outcome outcome =
        section == "runs" ? checker_.check(config_, probe, Expected{}) : checker_.build(config_, probe).outcome;
    return known_[effective_target] = outcome.verdict == Verdict::pass;
  }
  throw Error(std::format("the effective target '{}'", effective_target));
}

bool Selectors::selects(const std::string& selector, int depth) {
  const Arguments words = tcl_list(selector);
  if (words.empty() || depth > max_nesting)
    throw Error(std::format("the selector '{}'", excerpt(selector, 1)));
  const auto inner = [&](const std::string& word) { return selects(word, depth + 1); };
  if (words.size() == 2 && words[0] == "!")
    return !inner(words[1]);
  if (words.size() > 2 && (words[1] == "&&" || words[1] == "||")) {
    bool result = inner(words[0]);
    for (std::size_t at = 1; at + 1 < words.size(); at += 2)
      result = words[at] == "&&" ? result && inner(words[at + 1]) : result || inner(words[at + 1]);
    return result;
  }
  if (words.size() > 1 || words[0] != selector)
    return std::ranges::any_of(words, inner);
  if (selector.find('-') == std::string::npos)
    return selector == "native" ? config_.target->is_host() : has(selector);
  return matches_glob(selector, triple_);
}

std::vector<std::string> Selectors::options_for(const std::string& feature) {
  const std::optional<std::string> entry = entry_for("options", feature);
  if (!entry)
    throw Error(std::format("dg-add-options {}", feature));
  Arguments flags;
  for (std::vector<std::string> pairs = tcl_list(*entry); pairs.size() >= 2;
       pairs.erase(pairs.begin(), pairs.begin() + 2))
    if (selects(pairs[0]))
      flags = flags + split_plainly(pairs[1]);
  return flags;
}

} // namespace shakedown
