// The reducer's one search. Passes only say where the current best could be smaller; a predicate says whether a
// candidate still shows the fault; the search decides what to try, and in what company.
//
// It is delta debugging over each pass's sites: all at once, then halves, down to single sites. Candidates are tried
// in waves, in parallel or many to a compiler run, and the successes of a wave are merged into one step.

#pragma once

#include "oracles/check.hpp"
#include "program/interpreter.hpp"

#include <unordered_set>

namespace shakedown {

/// A candidate.
struct Candidate {
  std::vector<SourceFile> files;
  std::shared_ptr<const Program> program{}; ///< if `files` is this, printed
  // What the interpreter found, if the predicate ran it.
  std::shared_ptr<const Profile> profile{};
  std::optional<Execution> execution{};

  std::size_t tokens() const;
  std::size_t bytes() const;
};

struct Proposals {
  std::size_t count = 0;
  /// The draft with those sites changed, or none if they do not go together. Thread-safe.
  std::function<std::optional<Candidate>(std::span<const std::size_t>)> apply{};
  /// Optional. Names each site by its content, so that one that failed is not tried again in every round.
  std::vector<std::uint64_t> keys{};
};

using Keys = std::unordered_set<std::uint64_t>;

struct Pass {
  enum class Style : std::uint8_t {
    chunks,  ///< many sites are likely to go together
    repeat,  ///< as `chunks`, and each success may open more sites
    singles, ///< sites are alternatives, or seldom succeed
    ordered, ///< a site can go only with those before it, unless they are needed
  };
  std::string_view name;
  Style style;
  /// It waits until the earlier passes have stalled, or the draft has at most this many tokens.
  std::size_t max_tokens;
  /// `needed` holds the keys of the sites that could not go.
  std::function<Proposals(const Candidate&, const Keys& needed)> propose;
};

class InterestingnessTest {
public:
  virtual ~InterestingnessTest() = default;
  /// The cheap part, which starts no process. Thread-safe.
  virtual bool admit(Candidate& candidate, const Candidate& best) = 0;
  /// Whether an admitted draft still shows the fault. Thread-safe.
  virtual bool holds(const Candidate& candidate) = 0;
  /// How many candidates for `best` it is worth giving `screen` at once; 1 if it has no such short cut.
  virtual std::size_t screen_width(const Candidate& /*best*/) { return 1; }
  /// Rules out candidates in one go. Those that remain must still be shown to hold. Thread-safe.
  virtual std::vector<bool> screen(const Candidate& /*best*/, std::span<const Candidate* const> candidates) {
    return std::vector(candidates.size(), true);
  }
  virtual void accepted(const Candidate& /*best*/) {}
};

struct Progress {
  const Candidate& best;
  std::string_view pass;
  std::uint64_t calls; ///< runs of a compiler or of the user's script, each counted once however many steps it has
  bool improved;
};

struct SearchOptions {
  std::size_t jobs = 1;
  std::function<void(const Progress&)> report{};
  std::function<bool()> out_of_time{}; ///< once true, the search ends with the best so far

  bool is_over() const { return out_of_time && out_of_time(); }
};

class Search {
public:
  Search(Candidate start, SearchOptions options) : best_(std::move(start)), options_(std::move(options)) {}

  /// Runs the passes until none helps, or until `leave`, which is asked after each pass that did, says so.
  void run(std::span<const Pass> passes, InterestingnessTest& predicate, const std::function<bool()>& leave = {});
  /// Makes `candidate` the best if it holds, whatever its size.
  bool offer(Candidate candidate, InterestingnessTest& predicate, std::string_view why);

  const Candidate& best() const { return best_; }
  std::uint64_t calls() const { return calls_; }

private:
  struct WaveEntry;
  struct Sweep;
  bool run_pass(const Pass& pass, InterestingnessTest& predicate, std::size_t& first_chunk);
  void propose(const Pass& pass, Sweep& sweep) const;
  bool run_ordered(const Pass& pass, InterestingnessTest& predicate);
  std::optional<Candidate> prepare(const Sweep& sweep, std::span<const std::size_t> sites) const;
  std::vector<WaveEntry> next_wave(Sweep& sweep);
  std::optional<Candidate> try_wave(const Sweep& sweep, std::vector<WaveEntry>& wave);
  bool holds(const Sweep& sweep, const Candidate& candidate);
  void accept(Candidate candidate, InterestingnessTest& predicate, std::string_view why);
  bool stopped() const { return options_.is_over(); }

  Candidate best_;
  std::size_t best_tokens_ = best_.tokens();
  SearchOptions options_;
  std::unordered_set<std::uint64_t> tried_; ///< texts, by xxHash
  Keys failed_keys_;                        ///< sites that failed alone
  std::atomic<std::uint64_t> calls_{0};
};

} // namespace shakedown
