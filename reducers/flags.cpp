#include "reducers/flags.hpp"

#include <algorithm>

namespace shakedown {

void reduce_flags(Checker& checker, Fault& fault) {
  std::vector<Arguments> groups = flag_groups(fault.config.flags);
  const auto adopt = [&](const std::vector<std::vector<std::string>>& candidate) {
    Arguments flags;
    for (const Arguments& group : candidate)
      flags = flags + group;
    const CompilerConfig config = fault.config.with_flags(flags);
    Outcome outcome = fault.check(checker, config);
    if (!fault.matches(outcome))
      return false;
    groups = candidate;
    fault.config = config;
    fault.outcome = std::move(outcome);
    return true;
  };
  const bool has_directives = mentions(fault.subject.files, "include");
  for (std::size_t at = groups.size(); at-- > 0;) {
    const bool only_finds = has_property(groups[at], FlagProperty::include_path);
    std::vector<std::vector<std::string>> fewer = groups;
    fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(at));
    if (!is_language_flag(groups[at]) || (only_finds && !has_directives) ||
        has_property(groups[at], FlagProperty::library))
      adopt(fewer);
  }
  for (std::size_t at = 0; at < groups.size(); ++at)
    for (const char* level : {"-O1", "-O2"}) {
      std::vector<std::vector<std::string>> lower = groups;
      lower[at] = {level};
      if (!groups[at][0].starts_with("-O") || groups[at][0] == level || groups[at][0] == "-Ofast" || adopt(lower))
        break;
    }
}

} // namespace shakedown
