#pragma once

#include "findings/finding.hpp"

namespace shakedown {

/// A finding as the store keeps it, without its count of hits and its state. Every byte is preserved.
std::string finding_to_json(const Finding& finding);
/// File names that would leave the repro directory are sanitised.
Finding finding_from_json(const std::string& text);

/// Throws `Error` unless the id and each file name is a plain file name, and each source is among the files.
void validate_file_names(const Finding& finding);

/// A file of known findings, each with its repro. Loading throws `Error`.
void save_known_findings(const fs::path& path, const std::vector<Finding>& findings);
std::vector<Finding> load_known_findings(const fs::path& path);

} // namespace shakedown
