#include "generators/abi.hpp"

#include <algorithm>
#include <set>

namespace shakedown {
namespace {

/// A call has at most two of these, so that one which compilers disagree on does not hide the others.
enum class Rarity : std::uint8_t {
  variadic,
  union_,
  bit_field,
  long_double,
  int128,
  complex,
  vector,
  packed,
  aligned,
};

class CallBuilder {
public:
  CallBuilder(RandomSource& random_source, const AbiPolicy& policy) : random_source_(random_source), policy_(policy) {
    using enum Rarity;
    const DataModel& model = policy.model;
    std::vector open{union_, bit_field, long_double};
    const auto allow = [&](Rarity rarity, bool allowed) { open.insert(open.end(), allowed ? 1 : 0, rarity); };
    allow(variadic, model.pack == 0); // packing changes `va_list` itself
    allow(int128, model.has_int128);
    allow(complex, model.is_gnu);
    allow(vector, !policy.vector_sizes.empty());
    allow(packed, model.is_gnu);
    allow(aligned, model.is_gnu && model.max_scalar_align > 1 && model.pack == 0);
    for (std::size_t count = random_source.weighted({1, 4, 4}); count > 0; --count)
      rarities_.insert(random_source.pick(open));
    floating_share_ = random_source.pick({10U, 50U, 90U});
  }

  Call call() {
    Call call{.values = {random_source_.percent(15) ? AbiType{"void"} : value()}};
    // Long lists use up the registers, so that what follows goes on the stack, or partly so.
    for (int count = random_source_.between(1, random_source_.pick({3, 8, 16})); count > 0; --count)
      call.values.push_back(random_source_.percent(45) ? common_scalar() : value());
    if (rarities_.contains(Rarity::variadic))
      call.named = 1 + random_source_.below(call.values.size() - 1);
    call.salt = random_source_.bytes(4) + 1;
    return call;
  }

private:
  bool wants(Rarity rarity, unsigned chance) { return rarities_.contains(rarity) && random_source_.percent(chance); }

  AbiType common_scalar() {
    if (random_source_.percent(floating_share_))
      return {random_source_.pick({"float", "double"})};
    return {random_source_.pick({"_Bool", "signed char", "unsigned char", "short", "unsigned short", "int", "unsigned",
                                 "long", "long long", "unsigned long long", "void *"})};
  }

  AbiType leaf() {
    if (wants(Rarity::long_double, 30))
      return {"long double"};
    if (wants(Rarity::int128, 30))
      return {"__int128"};
    if (wants(Rarity::complex, 30))
      return {random_source_.pick({"_Complex float", "_Complex double"})};
    if (!wants(Rarity::vector, 40))
      return common_scalar();
    const int size = random_source_.pick(policy_.vector_sizes);
    // No ABI has a vector of one lane.
    const std::string lane = size > 8 && random_source_.percent(30)
                                 ? random_source_.pick({"long long", "double"})
                                 : random_source_.pick({"signed char", "short", "int", "float"});
    return {lane, size / scalar_size(lane, policy_.model)};
  }

  AbiType bit_field(bool may_be_empty) {
    AbiType field{
        random_source_.pick({"signed int", "unsigned", "unsigned char", "unsigned short", "unsigned long long"})};
    if (!policy_.model.is_gnu && field.scalar != "signed int")
      field.scalar = "unsigned"; // C11 6.7.2.1p5 promises no others
    field.bits = may_be_empty && random_source_.percent(25)
                     ? 0
                     : random_source_.between(1, 8 * scalar_size(field.scalar, policy_.model));
    return field;
  }

  AbiType record(int depth) {
    AbiType type{.is_union = wants(Rarity::union_, 60), .is_packed = wants(Rarity::packed, 60)};
    // Several ABIs have rules for records whose members are all alike.
    const std::optional<AbiType> alike = random_source_.percent(25) ? std::optional(leaf()) : std::nullopt;
    for (std::size_t count = 1 + random_source_.weighted({3, 6, 3, 2, 1}); count > 0; --count) {
      if (wants(Rarity::bit_field, 40)) {
        type.members.push_back(bit_field(!type.members.empty()));
        continue;
      }
      AbiType& member = type.members.emplace_back(depth < 2 && random_source_.percent(15) ? record(depth + 1)
                                                  : alike                                 ? *alike
                                                                                          : leaf());
      if (random_source_.percent(15))
        member.length = random_source_.between(1, member.scalar.empty() ? 2 : 4);
      if (wants(Rarity::aligned, 30))
        member.alignment = random_source_.pick({8, 16, 32});
    }
    return type;
  }

  /// In bytes, without padding.
  int rough_size(const AbiType& type) const {
    int size = type.scalar.empty() ? 0 : type.bits >= 0 ? (type.bits + 7) / 8 : scalar_size(type.scalar, policy_.model);
    for (const AbiType& member : type.members)
      size = type.is_union ? std::max(size, rough_size(member)) : size + rough_size(member);
    return size * std::max(type.lanes, 1) * std::max(type.length, 1);
  }

  AbiType value() {
    if (random_source_.percent(30))
      return leaf();
    // The rules are intricate for what may fit in registers. Anything larger is simply copied.
    const int most = random_source_.pick({8, 16, 16, 16, 32, 200});
    for (;;)
      if (AbiType type = record(0); rough_size(type) <= most)
        return type;
  }

  RandomSource& random_source_;
  const AbiPolicy& policy_;
  std::set<Rarity> rarities_;
  unsigned floating_share_;
};

/// Elsewhere the processor's ABI says nothing of GNU vectors, and each compiler may pass them as it likes.
std::vector<int> specified_vector_sizes(const CompilerConfig& config) {
  const std::string& macro = config.target->macro;
  if ((macro == "__x86_64__" && config.model.pointer_size == 8) || macro == "__aarch64__" || macro == "__arm__")
    return {8, 16};
  return macro == "__powerpc64__" ? std::vector{16} : std::vector<int>{};
}

} // namespace

AbiPolicy get_shared_policy(const CompilerConfig& one, const CompilerConfig& other) {
  AbiPolicy policy{one.model};
  policy.model.is_gnu &= other.model.is_gnu;
  policy.model.has_int128 &= other.model.has_int128;
  if (policy.model.is_gnu && policy.model.pack == 0)
    policy.vector_sizes = specified_vector_sizes(one);
  return policy;
}

Call random_call(RandomSource& random_source, const AbiPolicy& policy) {
  return CallBuilder(random_source, policy).call();
}

} // namespace shakedown
