// One pass can have several faults, and one fault can show in several passes. So a match needs reduced programs that
// resemble each other: every construct that survives reduction is one that the failure needs. In doubt two findings
// stay separate, because a duplicate costs a minute of reading and a hidden fault ships.

#include "findings/fault_matching.hpp"

#include "reducers/tokens.hpp"

#include <algorithm>
#include <set>

namespace shakedown {
namespace {

using FeatureSet = std::set<std::string>;

std::size_t count_common(const auto& left, const auto& right) {
  return static_cast<std::size_t>(
      std::ranges::count_if(left, [&](const std::string& word) { return std::ranges::contains(right, word); }));
}

/// The Jaccard index; 1 for two empty sets.
double compute_similarity(const auto& left, const auto& right) {
  const std::size_t common_count = count_common(left, right), union_count = left.size() + right.size() - common_count;
  return union_count == 0 ? 1 : static_cast<double>(common_count) / static_cast<double>(union_count);
}

/// The constructs of a reduced program.
struct ProgramFeatures {
  FeatureSet all, builtins, operators;

  /// Drops the suffix that only selects an operand type, as in `clzll` or `bswap32`.
  void add_builtin(std::string_view name) {
    all.insert(*builtins.emplace(name.substr(0, name.find_last_not_of("lf0123456789") + 1)).first);
  }
};

ProgramFeatures get_shape_features(const std::vector<std::string>& shape) {
  static const FeatureSet constructs{"array", "bit-field", "branch", "compare", "int128",
                                     "loop",  "pointer",   "struct", "switch",  "volatile"};
  ProgramFeatures features;
  for (const std::string& word : shape) {
    const bool is_operator = std::ispunct(static_cast<unsigned char>(word[0])) != 0;
    if (is_operator)
      features.operators.insert(word);
    if (is_operator || constructs.contains(word) || starts_with_any(word, {"vector", "float"}))
      features.all.insert(word);
    else
      features.add_builtin(word);
  }
  return features;
}

/// For a program with no shape: its keywords, operators and longer identifiers, without those that most programs have.
ProgramFeatures get_token_features(const Finding& finding) {
  static const FeatureSet boilerplate{
      "main",     "printf", "__builtin_printf", "return", "void", "char", "short", "int", "long", "signed",
      "unsigned", "const",  "static",           "(",      ")",    "{",    "}",     ";",   ",",    "="};
  constexpr std::string_view builtin_prefix = "__builtin_";
  ProgramFeatures features;
  for (const std::string& name : finding.sources) {
    const std::string& text = finding.files.at(name);
    for (const Token& token : tokenize(text)) {
      const std::string spelling = text.substr(token.begin, token.end - token.begin);
      if (boilerplate.contains(spelling))
        continue;
      if (spelling.starts_with(builtin_prefix))
        features.add_builtin(spelling.substr(builtin_prefix.size()));
      else if (token.kind == Token::Kind::punctuation || (token.kind == Token::Kind::word && spelling.size() > 2))
        features.all.insert(spelling);
    }
  }
  return features;
}

/// From 0, if each program needs something specific that the other does not, to 1.
double compare_programs(const Finding& left, const Finding& right) {
  const bool has_shapes = !left.shape.empty() && !right.shape.empty();
  const ProgramFeatures first = has_shapes ? get_shape_features(left.shape) : get_token_features(left),
                        second = has_shapes ? get_shape_features(right.shape) : get_token_features(right);
  if (first.builtins != second.builtins)
    return 0;
  const double similarity = compute_similarity(first.all, second.all);
  // A builtin is rare enough that needing the same one outweighs what else the reducer has left.
  if (!first.builtins.empty())
    return std::max(similarity, 0.5);
  if (!first.operators.empty() && !second.operators.empty() && count_common(first.operators, second.operators) == 0)
    return 0;
  // Unrelated programs share more of their tokens than of their shapes.
  return has_shapes ? similarity : similarity * similarity;
}

enum class ReleaseOverlap : std::uint8_t {
  same,     ///< a compiler has both faults, and none has only one
  partial,  ///< neither `same` nor `disjoint`
  disjoint, ///< no compiler has both faults, and one has only one
};

ReleaseOverlap compare_releases(const Finding& left, const Finding& right) {
  const bool has_conflict = count_common(left.affected, right.clean) + count_common(left.clean, right.affected) > 0;
  if (count_common(left.affected, right.affected) > 0 || (!left.compiler.empty() && left.compiler == right.compiler))
    return has_conflict ? ReleaseOverlap::partial : ReleaseOverlap::same;
  return has_conflict ? ReleaseOverlap::disjoint : ReleaseOverlap::partial;
}

bool is_same_miscompile(const Finding& left, const Finding& right) {
  const ReleaseOverlap releases = compare_releases(left, right);
  const double similarity = compare_programs(left, right);
  const bool is_same_target = left.target == right.target;
  if (left.cause != right.cause)
    return releases == ReleaseOverlap::same && is_same_target && similarity >= 0.75;
  if (left.cause.empty())
    return releases == ReleaseOverlap::same && similarity >= (is_same_target ? 0.5 : 0.75);
  return releases != ReleaseOverlap::disjoint && similarity >= (releases == ReleaseOverlap::same ? 0.5 : 0.6);
}

} // namespace

bool is_ambiguous_cause(Verdict verdict, std::string_view cause) {
  if (verdict != Verdict::compiler_crash)
    return is_miscompile(verdict) || verdict == Verdict::compiler_hang;
  // GCC's `extract_insn` reports every unrecognised instruction, whichever pattern is at fault.
  const bool has_function = cause.starts_with("in ") && !cause.starts_with("in extract_");
  return !has_function && !cause.contains("' failed");
}

bool same_fault(const Finding& left, const Finding& right) {
  const bool is_ambiguous = !has_report_details(left) && is_ambiguous_cause(left.kind, left.cause);
  // An id is a hash of the signature, which does not describe every program.
  if (left.id == right.id && (!is_ambiguous || hash_sources(left) == hash_sources(right)))
    return true;
  if (left.family != right.family || is_miscompile(left.kind) != is_miscompile(right.kind))
    return false;
  if (has_report_details(left) || has_report_details(right))
    return left.cause == right.cause &&
           (left.family != family_name(Family::other) || left.compiler == right.compiler) &&
           (is_miscompile(left.kind) ? left.target == right.target : left.kind == right.kind) &&
           count_common(left.shape, right.shape) == std::min(left.shape.size(), right.shape.size());
  if (is_miscompile(left.kind))
    return is_same_miscompile(left, right);
  if (left.kind != right.kind || left.cause != right.cause)
    return false;
  if (left.kind == Verdict::regression)
    return !left.shape.empty() && compute_similarity(left.shape, right.shape) >= 0.6;
  return !is_ambiguous || compare_programs(left, right) >= 0.5;
}

std::uint64_t hash_sources(const Finding& finding) {
  std::uint64_t hash = 0;
  for (const std::string& name : finding.sources)
    hash = hash_bytes(finding.files.at(name), hash);
  return hash;
}

} // namespace shakedown
