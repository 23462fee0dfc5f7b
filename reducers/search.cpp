#include "reducers/search.hpp"

#include "reducers/tokens.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <numeric>
#include <utility>

namespace shakedown {
namespace {

std::uint64_t hash_of(const Candidate& draft) {
  std::uint64_t hash = 0;
  for (const SourceFile& file : draft.files)
    hash = hash_bytes(file.text, hash + 1);
  return hash;
}

/// Fewer tokens, then fewer bytes, then earlier in the alphabet: a total order, so the search ends.
bool is_smaller(const Candidate& draft, const Candidate& than, std::size_t than_tokens) {
  const std::pair size{draft.tokens(), draft.bytes()}, other{than_tokens, than.bytes()};
  return size != other
             ? size < other
             : std::ranges::lexicographical_compare(draft.files, than.files, {}, &SourceFile::text, &SourceFile::text);
}

template <class Body>
void for_each_index(std::size_t count, std::size_t jobs, const Body& body) {
  if (jobs > 1)
    return tbb::parallel_for(std::size_t{0}, count, body);
  for (std::size_t at = 0; at < count; ++at)
    body(at);
}

} // namespace

std::size_t Candidate::tokens() const {
  return std::transform_reduce(files.begin(), files.end(), std::size_t{0}, std::plus(),
                               [](const SourceFile& file) { return count_tokens(file.text); });
}

std::size_t Candidate::bytes() const {
  return std::transform_reduce(files.begin(), files.end(), std::size_t{0}, std::plus(),
                               [](const SourceFile& file) { return file.text.size(); });
}

struct Search::WaveEntry {
  std::size_t position; ///< in Sweep::open
  std::vector<std::size_t> sites;
  std::optional<Candidate> draft{};
  bool alive = true;
};

/// One pass's way through its sites.
struct Search::Sweep {
  InterestingnessTest& predicate;
  Proposals proposals{};
  std::vector<std::size_t> open{}; ///< the sites still worth trying
  std::size_t chunk = 1, position = 0;
  std::size_t screen_width = 1;
};

std::optional<Candidate> Search::prepare(const Sweep& sweep, std::span<const std::size_t> sites) const {
  std::optional<Candidate> draft = sweep.proposals.apply(sites);
  if (!draft || tried_.contains(hash_of(*draft)) || !is_smaller(*draft, best_, best_tokens_) ||
      !sweep.predicate.admit(*draft, best_))
    return std::nullopt;
  return draft;
}

std::vector<Search::WaveEntry> Search::next_wave(Sweep& sweep) {
  sweep.screen_width = sweep.predicate.screen_width(best_);
  const std::size_t width = sweep.screen_width * options_.jobs;
  std::vector<WaveEntry> wave;
  while (wave.size() < width && sweep.position < sweep.open.size() && !stopped()) {
    std::vector<WaveEntry> more;
    while (wave.size() + more.size() < width && sweep.position < sweep.open.size()) {
      const auto sites =
          std::span(sweep.open).subspan(sweep.position, std::min(sweep.chunk, sweep.open.size() - sweep.position));
      more.push_back({sweep.position, {sites.begin(), sites.end()}});
      sweep.position += sites.size();
    }
    for_each_index(more.size(), options_.jobs,
                   [&](std::size_t at) { more[at].draft = prepare(sweep, more[at].sites); });
    for (WaveEntry& candidate : more)
      if (candidate.draft && std::ranges::none_of(wave, [&](const WaveEntry& other) {
            return hash_of(*other.draft) == hash_of(*candidate.draft);
          }))
        wave.push_back(std::move(candidate));
  }
  return wave;
}

bool Search::holds(const Sweep& sweep, const Candidate& draft) {
  ++calls_;
  return sweep.predicate.holds(draft);
}

/// Returns the best that came of the wave, and leaves in `wave` the candidates that did not fail.
std::optional<Candidate> Search::try_wave(const Sweep& sweep, std::vector<WaveEntry>& wave) {
  const bool screens = sweep.screen_width > 1 && wave.size() > 2 * options_.jobs;
  const std::size_t share = screens ? (wave.size() + options_.jobs - 1) / options_.jobs : 1;
  for_each_index((wave.size() + share - 1) / share, options_.jobs, [&](std::size_t part) {
    const auto candidates = std::span(wave).subspan(part * share, std::min(share, wave.size() - part * share));
    if (!screens) {
      candidates[0].alive = holds(sweep, *candidates[0].draft);
      return;
    }
    std::vector<const Candidate*> drafts;
    for (const WaveEntry& candidate : candidates)
      drafts.push_back(&*candidate.draft);
    ++calls_;
    const std::vector<bool> remaining = sweep.predicate.screen(best_, drafts);
    for (std::size_t at = 0; at < candidates.size(); ++at)
      candidates[at].alive = remaining[at];
  });
  const auto drop_failures = [&] {
    for (const WaveEntry& candidate : wave)
      if (!candidate.alive) {
        tried_.insert(hash_of(*candidate.draft));
        if (candidate.sites.size() == 1 && !sweep.proposals.keys.empty())
          failed_keys_.insert(sweep.proposals.keys[candidate.sites[0]]);
      }
    std::erase_if(wave, [](const WaveEntry& candidate) { return !candidate.alive; });
  };
  drop_failures();
  std::ranges::stable_sort(wave, {}, [](const WaveEntry& candidate) { return candidate.draft->tokens(); });

  // Merge all the successes, or failing that the better half of them, and so on.
  for (std::size_t count = wave.size(); count > 1; count /= 2) {
    std::vector<std::size_t> sites;
    for (const WaveEntry& candidate : std::span(wave).first(count))
      sites.insert(sites.end(), candidate.sites.begin(), candidate.sites.end());
    std::ranges::sort(sites);
    std::optional<Candidate> merged = prepare(sweep, sites);
    if (merged && is_smaller(*merged, *wave[0].draft, wave[0].draft->tokens()) && holds(sweep, *merged)) {
      wave.erase(wave.begin() + 1, wave.begin() + static_cast<std::ptrdiff_t>(count));
      return merged;
    }
  }
  for (; !wave.empty(); drop_failures())
    if ((wave[0].alive = !screens || holds(sweep, *wave[0].draft)))
      return std::move(wave[0].draft);
  return std::nullopt;
}

void Search::propose(const Pass& pass, Sweep& sweep) const {
  sweep.proposals = pass.propose(best_, failed_keys_);
  sweep.open.clear();
  for (std::size_t site = 0; site < sweep.proposals.count; ++site)
    if (sweep.proposals.keys.empty() || !failed_keys_.contains(sweep.proposals.keys[site]))
      sweep.open.push_back(site);
}

/// Removes ever longer runs of the first sites, then shorter ones to find the site that is needed; and then tries all
/// that are left at once. That takes a logarithmic number of calls for each needed site.
bool Search::run_ordered(const Pass& pass, InterestingnessTest& predicate) {
  Sweep sweep{predicate};
  propose(pass, sweep);
  bool improved = false;
  for (std::size_t length = SIZE_MAX, failed_length = 0; !sweep.open.empty() && !stopped();) {
    const bool all = length == SIZE_MAX;
    length = std::min(length, sweep.open.size());
    std::optional<Candidate> draft = prepare(sweep, std::span(sweep.open).first(length));
    if (draft && holds(sweep, *draft)) {
      accept(std::move(*draft), predicate, pass.name);
      improved = true;
      failed_length -= std::min(failed_length, length);
      length = failed_length > 0 ? (failed_length + 1) / 2 : 2 * length;
    } else if (length > 1) {
      failed_length = all ? 0 : length;
      length = all ? 1 : length / 2;
      continue;
    } else {
      failed_keys_.insert(sweep.proposals.keys[sweep.open[0]]);
      failed_length = 0;
      length = SIZE_MAX;
    }
    propose(pass, sweep);
  }
  return improved;
}

/// `first_chunk` carries what the last run of this pass learnt: no larger chunk is likely to go.
bool Search::run_pass(const Pass& pass, InterestingnessTest& predicate, std::size_t& first_chunk) {
  if (pass.style == Pass::Style::ordered)
    return run_ordered(pass, predicate);
  Sweep sweep{predicate};
  propose(pass, sweep);
  std::size_t largest_success = 0;
  sweep.chunk = pass.style == Pass::Style::singles ? 1 : std::clamp<std::size_t>(sweep.open.size(), 1, first_chunk);
  while (!stopped()) {
    std::vector<WaveEntry> wave = next_wave(sweep);
    if (std::optional<Candidate> better = try_wave(sweep, wave)) {
      const std::size_t before = sweep.open.size();
      const std::size_t earliest = std::ranges::min_element(wave, {}, &WaveEntry::position)->position;
      largest_success = std::max(largest_success, sweep.chunk);
      accept(std::move(*better), predicate, pass.name);
      propose(pass, sweep);
      // Go on from where the sites that are gone were, unless a success was left out of the merge.
      const std::size_t gone = before > sweep.open.size() ? before - sweep.open.size() : 0;
      sweep.position =
          wave.size() > 1 || gone == 0 ? earliest : std::max(earliest, sweep.position - std::min(gone, sweep.position));
    } else if (options_.report) {
      options_.report({best_, pass.name, calls_, false});
    }
    if (sweep.position < sweep.open.size())
      continue;
    if (sweep.chunk == 1)
      break;
    sweep.chunk = (std::clamp<std::size_t>(sweep.open.size(), 1, sweep.chunk) + 1) / 2;
    sweep.position = 0;
  }
  if (pass.style != Pass::Style::repeat)
    first_chunk = std::max<std::size_t>(2 * largest_success, 1);
  return largest_success > 0;
}

void Search::run(std::span<const Pass> passes, InterestingnessTest& predicate, const std::function<bool()>& leave) {
  tried_.clear();
  failed_keys_.clear();
  std::vector<std::size_t> first_chunks(passes.size(), SIZE_MAX);
  std::vector<std::uint64_t> stalled_on(passes.size()); // the draft that each pass could last do nothing with
  for (bool stalled = false, remembered = false; !stopped();) {
    const std::size_t tokens_before = best_tokens_;
    bool improved = false, skipped = false;
    for (std::size_t at = 0; at < passes.size(); ++at) {
      const bool waits = best_tokens_ > passes[at].max_tokens && !stalled;
      skipped |= waits;
      if (waits || stalled_on[at] == hash_of(best_))
        continue;
      bool helped = false;
      while (run_pass(passes[at], predicate, first_chunks[at]) && (helped = true) &&
             passes[at].style == Pass::Style::repeat) {
      }
      if (!helped)
        stalled_on[at] = hash_of(best_);
      improved |= helped;
      remembered |= helped && !failed_keys_.empty();
      if (helped && leave && leave())
        return;
    }
    stalled = best_tokens_ * 20 > tokens_before * 19;
    if (improved || skipped)
      continue;
    if (!std::exchange(remembered, false))
      return;
    failed_keys_.clear();
    std::ranges::fill(stalled_on, 0);
  }
}

bool Search::offer(Candidate draft, InterestingnessTest& predicate, std::string_view why) {
  if (!predicate.admit(draft, draft) || (++calls_, !predicate.holds(draft)))
    return false;
  accept(std::move(draft), predicate, why);
  return true;
}

void Search::accept(Candidate draft, InterestingnessTest& predicate, std::string_view why) {
  best_ = std::move(draft);
  best_tokens_ = best_.tokens();
  predicate.accepted(best_);
  if (options_.report)
    options_.report({best_, why, calls_, true});
}

} // namespace shakedown
