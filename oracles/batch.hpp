#pragma once

#include "oracles/feedback.hpp"
#include "program/case.hpp"
#include "program/printer.hpp"

#include <mutex>
#include <set>
#include <span>

namespace shakedown {

/// Starts each of a case's names in a file that it shares with others.
std::string case_prefix(std::uint64_t number);

/// A case as text and bytes, ready for any batch.
struct PackedCase {
  std::uint64_t number;
  std::string source, entry;
  Arguments objects;
  std::string layout;              ///< for the harness's script: the objects' sizes and the mask
  std::vector<std::string> inputs; ///< for the script too: each image with its checksum
  std::uint64_t steps;
  std::size_t body_bytes, data_bytes;
  std::string second, header; ///< if it is parted
};
PackedCase pack(const Case& test, std::uint64_t number, bool parted = false);
/// The files of a parted program, or the one file of any other.
std::vector<SourceFile> parted_files(const Printed& printed);

using Batch = std::span<const PackedCase* const>;
std::vector<const PackedCase*> batch_of(const std::vector<PackedCase>& cases);

/// The batch for the config's harness, which is told to run the cases in `to_run`.
Subject batch_subject(Batch batch, std::span<const std::size_t> to_run);
/// The batch as a hosted program that holds its own inputs, and exits 0 if every case passes. It is one file unless the
/// cases are parted.
std::vector<SourceFile> self_checking_files(Batch batch);

struct CaseResult {
  Outcome outcome;
  std::size_t input = 0; ///< the first that went wrong
  /// Empty if the case fails alone. Else the cases, itself included, that it failed among.
  std::vector<const PackedCase*> company{};
  Traits traits{};
};

/// Binaries that ran a whole batch without a failure, by xxHash. Other configs often make the same one.
struct CleanBinaries {
  std::mutex mutex;
  std::set<std::uint64_t> hashes;
};

/// A verdict for each case. A case that fails is confirmed in a build and a process of its own, and never costs its
/// batch-mates their verdicts. With `feedback`, the results have their traits.
std::vector<CaseResult> check_batch(Checker& checker, const CompilerConfig& config, Batch batch, CleanBinaries& clean,
                                    bool feedback = false);

} // namespace shakedown
