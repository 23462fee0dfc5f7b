#pragma once

#include "findings/finding.hpp"

namespace shakedown {

using Files = std::map<std::string, std::string>;

/// The names that the sources have in a repro folder: `repro.c` for a single C file.
std::vector<std::string> repro_names(const std::vector<SourceFile>& sources);
/// The sources, `repro.sh` and `report.md`.
Files repro_files(const Diagnosis& diagnosis);

/// A shell command that prints exactly `bytes`.
std::string printer_of(std::string_view bytes);
/// A block of Markdown that no text within can end.
std::string fenced(const std::string& text, std::string_view language = "");
/// Each source as such a block, under its name.
std::string listing(const std::vector<SourceFile>& sources);
/// The start of a `repro.sh`. It leaves the compiler in "$@", and goes to a scratch folder that has `files`.
std::string script_opening(const std::string& title, const Arguments& compiler, const std::vector<std::string>& files);
/// The arguments that follow the compiler's own words, to build the subject from files with these names.
Arguments build_arguments(const CompilerConfig& config, const Subject& subject, const std::vector<std::string>& names);
/// The end of a `repro.sh`, which runs `a.out` and exits 1 if it misbehaves.
std::string run_steps(const Fault& fault);
/// The same for a report: the command, and what it did.
std::string run_session(const Fault& fault);
/// The headers and the runtime that a target with no C library needs, and the command that compiles that runtime.
std::vector<SourceFile> target_support(const CompilerConfig& config, const std::vector<SourceFile>& sources,
                                       bool is_linked);
std::string runtime_command(const CompilerConfig& config);
/// `config`, linking with the runtime that this command leaves.
CompilerConfig portable(CompilerConfig config);

void write_directory(const fs::path& directory, const Files& files);
/// A ZIP that unpacks to a folder called `name`.
std::string zip_of(const std::string& name, const Files& files);

} // namespace shakedown
