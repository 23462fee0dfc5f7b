#include "engine/deduplicator.hpp"

#include "findings/fault_matching.hpp"
#include "findings/finding_json.hpp"
#include "findings/repro.hpp"
#include "support/strings.hpp"

#include <algorithm>
#include <bit>
#include <format>

namespace shakedown {
namespace {

constexpr std::uint64_t max_errors_shown = 10;

/// Written tests are so unlike each other that one pass, or one message, says little about their causes.
bool is_keyed_by_source(const Failure& failure) {
  return !failure.test.empty() && failure.verdict != Verdict::compiler_crash;
}

std::size_t source_bytes(const Finding& finding) { return finding.files.at(finding.sources.at(0)).size(); }

} // namespace

std::string replacement_key(const CompilerConfig& config) {
  return std::format("replaced {} {}", config.target->name, join_words(config.compiler));
}

std::string make_key_prefix(const Failure& failure, const CompilerConfig& config, const Arguments& compiler,
                            const std::string& cause) {
  return std::format("{}|{}|{}|{}{}\n", join_words(compiler), config.target->name,
                     is_miscompile(failure.verdict) ? "miscompile" : verdict_name(failure.verdict), cause,
                     is_keyed_by_source(failure) ? std::format("|{:x}", hash_bytes(failure.source)) : "");
}

bool needs_shape(const Failure& failure, const std::string& cause) {
  return !is_keyed_by_source(failure) && !has_own_judge(failure) && is_ambiguous_cause(failure.verdict, cause);
}

Deduplicator::Deduplicator(Store& store, std::function<void(const std::string&)> log)
    : store_(store), log_(std::move(log)), findings_(store.findings()),
      open_count_(static_cast<std::size_t>(std::ranges::count(findings_, false, &Finding::fixed))) {}

std::optional<KeyRecord> Deduplicator::find_record(const Failure& failure, const CompilerConfig& config,
                                                   const Bucket& bucket) {
  if (failure.verdict == Verdict::regression)
    return std::nullopt;
  // A stored key is this prefix and then, if the bucket has a shape, that of a reduced program.
  const std::string prefix = make_key_prefix(failure, config, config.compiler, bucket.cause.value());
  std::vector<KeyRecord> records = store_.find_key_records(prefix);
  std::erase_if(records, [&](const KeyRecord& record) {
    const bool is_stale =
        is_miscompile(failure.verdict) && failure.test.empty() && failure.position >= record.last_case + key_memory;
    return is_stale || !std::ranges::contains(findings_, record.finding, &Finding::id) ||
           (bucket.shape && !std::ranges::includes(*bucket.shape, split_plainly(record.key.substr(prefix.size()))));
  });
  if (records.empty())
    return std::nullopt;
  // The longest key has the most specific shape.
  return std::ranges::max(records, {}, [](const KeyRecord& record) { return record.key.size(); });
}

/// After 4 failures, 16, 64 and so on. A shape of common constructs is in nearly every failure, also in another
/// fault's.
bool Deduplicator::is_sample_due(const KeyRecord& record) const {
  const std::uint64_t count = std::ranges::find(findings_, record.finding, &Finding::id)->hits;
  return count > 1 && std::has_single_bit(count) && std::countr_zero(count) % 2 == 0;
}

void Deduplicator::add_duplicate(const Failure& failure, const KeyRecord& record) {
  count_failure(failure, record.finding, {record.key});
}

std::optional<Finding> Deduplicator::add_reduced(const Failure& failure, const CompilerConfig& config,
                                                 const Bucket& bucket, TriageResult result) {
  if (!result.finding) {
    dismiss(failure, config, result.cause);
    return std::nullopt;
  }
  result.affected.push_back(config.compiler);
  std::vector<std::string> keys;
  for (const Arguments& compiler : result.affected)
    if (failure.verdict != Verdict::regression)
      keys.push_back(make_key_prefix(failure, config, compiler, bucket.cause.value()) +
                     (bucket.shape ? join(result.finding->shape, " ") : ""));
  return add_finding(failure, keys, std::move(*result.finding));
}

void Deduplicator::count_failure(const Failure& failure, const std::string& finding_id,
                                 const std::vector<std::string>& keys) {
  store_.attribute(failure, finding_id, keys);
  ++std::ranges::find(findings_, finding_id, &Finding::id)->hits;
}

void Deduplicator::dismiss(const Failure& failure, const CompilerConfig& config, const std::string& cause) {
  const bool is_of_old_build = failure.position <= std::stoull(store_.setting(replacement_key(config)).value_or("0"));
  const bool is_error =
      failure.test.empty() && failure.verdict != Verdict::regression &&
      ((!is_of_old_build && !find_strategy(failure.generator).is_fallible) || cause.starts_with("internal error"));
  if (is_error && ++error_count_ <= max_errors_shown) {
    const fs::path directory = store_.directory() / "unconfirmed" / std::to_string(failure.id);
    write_directory(directory, {{"program.c", failure.source}, {"with-harness.c", failure.fallback}});
    log_(std::format("not confirmed: case {} under {}, kept in {}: {}", failure.case_number, failure.config,
                     directory.string(), cause));
  }
  store_.dismiss(failure, cause, is_error);
}

std::optional<Finding> Deduplicator::add_finding(const Failure& failure, const std::vector<std::string>& keys,
                                                 Finding found) {
  validate_file_names(found);
  auto known =
      std::ranges::find_if(findings_, [&](const Finding& other) { return !other.fixed && same_fault(other, found); });
  const bool is_new = known == findings_.end();
  const auto get_rank = [](const Finding& finding) { return std::pair(!finding.is_proven, source_bytes(finding)); };
  if (!is_new && get_rank(found) >= get_rank(*known)) {
    count_failure(failure, known->id, keys);
    return std::nullopt;
  }
  if (!is_new)
    found.id = known->id; // a proven or smaller repro takes over
  // A fixed finding with this id and fault is reopened. Another fault with the same signature needs an id of its own.
  while (is_new && (known = std::ranges::find(findings_, found.id, &Finding::id)) != findings_.end() &&
         !same_fault(*known, found))
    found.id = std::format("{:08x}", hash_bytes(found.id, hash_sources(found)) >> 32);
  write_directory(store_.get_repro_directory(found), found.files);
  store_.attribute(failure, found.id, keys, &found);
  found.hits = 1 + (known == findings_.end() ? 0 : known->hits);
  const Finding& stored = (known == findings_.end() ? findings_.emplace_back() : *known) = std::move(found);
  if (!is_new)
    return std::nullopt;
  ++open_count_;
  log_(std::format("new finding {}: {}: {} ({})", stored.id, verdict_name(stored.get_verdict()), stored.signature,
                   store_.get_repro_directory(stored).string()));
  return stored;
}

} // namespace shakedown
