// Deciding whether two failures have the same fault. `same_fault`, in finding.hpp, is defined here too.

#pragma once

#include "findings/finding.hpp"

namespace shakedown {

/// Whether a generator examined the finding. Its cause then starts with the generator's name in brackets.
inline bool has_report_details(const Finding& finding) { return finding.cause.starts_with('['); }

/// Whether `cause` can be common to unrelated faults: a guilty pass, a timeout, or a crash that names no function or
/// assertion. Only the programs can then show that two failures have the same fault.
bool is_ambiguous_cause(Verdict verdict, std::string_view cause);

/// A hash of the finding's reduced sources.
std::uint64_t hash_sources(const Finding& finding);

} // namespace shakedown
