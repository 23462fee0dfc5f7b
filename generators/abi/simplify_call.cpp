#include "generators/abi.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace shakedown {
namespace {

void add_traits(const AbiType& type, bool only_rare, std::set<std::string>& traits) {
  const auto note = [&](const char* trait, bool holds) { holds ? void(traits.insert(trait)) : void(); };
  note("union", type.is_union);
  note("packed", type.is_packed);
  note("aligned", type.alignment > 0);
  note("bit-field", type.bits >= 0);
  note("vector", type.lanes > 0);
  note("int128", type.scalar == "__int128");
  note("long-double", type.scalar == "long double");
  note("complex", type.scalar.starts_with("_Complex"));
  if (!only_rare) {
    note("zero-width", type.bits == 0);
    note("struct", type.scalar.empty() && !type.is_union);
    note("array", type.length > 0);
    note("float", type.lanes == 0 && (type.scalar == "float" || type.scalar == "double"));
  }
  for (const AbiType& member : type.members)
    add_traits(member, only_rare, traits);
}

/// A record needs a member with a name (C11 6.7.2.1p8).
bool is_valid(const AbiType& type) {
  return !type.scalar.empty() || std::ranges::any_of(type.members, [](const AbiType& one) { return one.bits != 0; });
}

std::vector<AbiType> variants_of(const AbiType& type) {
  std::vector<AbiType> variants{{"int"}, {"long"}, {"double"}};
  const auto vary = [&](const auto& change) { change(variants.emplace_back(type)); };
  vary([](AbiType& other) { other.is_union = false; });
  vary([](AbiType& other) { other.is_packed = false; });
  vary([](AbiType& other) { other.alignment = 0; });
  vary([](AbiType& other) { other.length = 0; });
  vary([](AbiType& other) { other.length /= 2; });
  vary([](AbiType& other) { other.bits = -1; });
  if (type.lanes == 0 && type.bits < 0)
    for (const char* scalar : {"int", "long", "float"})
      variants.push_back({.scalar = scalar, .length = type.length, .alignment = type.alignment});
  for (std::size_t at = 0; at < type.members.size(); ++at) {
    AbiType& lifted = variants.emplace_back(type.members[at]);
    std::tie(lifted.bits, lifted.length, lifted.alignment) = std::tuple(-1, 0, 0);
    vary([&](AbiType& other) { other.members.erase(other.members.begin() + static_cast<std::ptrdiff_t>(at)); });
    for (const AbiType& member : variants_of(type.members[at]))
      vary([&](AbiType& other) { other.members[at] = member; });
  }
  std::erase_if(variants, [](const AbiType& variant) { return !is_valid(variant); });
  return variants;
}

/// The call without the arguments from `first` to before `end`.
Call without(Call call, std::size_t first, std::size_t end) {
  call.values.erase(call.values.begin() + static_cast<std::ptrdiff_t>(first),
                    call.values.begin() + static_cast<std::ptrdiff_t>(end));
  if (call.named >= first)
    call.named = std::max<std::size_t>(call.named >= end ? call.named - (end - first) : first - 1, 1);
  call.named = std::min(call.named, call.values.size() - 1);
  return call;
}

std::vector<Call> variants_of(const Call& call) {
  std::vector<Call> variants;
  const auto vary = [&](const auto& change) { change(variants.emplace_back(call)); };
  vary([](Call& other) { other.values[0] = {"void"}; });
  vary([](Call& other) { other.named = 0; });
  vary([](Call& other) { other.salt = 0; });
  const std::size_t count = call.values.size();
  for (std::size_t at = 1; at < count; ++at) {
    variants.push_back(without(call, at, at + 1));
    variants.push_back(without(call, at, count));
    variants.push_back(without(without(call, at + 1, count), 1, at));
  }
  for (std::size_t at = 0; at < count; ++at)
    for (const AbiType& type : variants_of(call.values[at]))
      vary([&](Call& other) { other.values[at] = type; });
  return variants;
}

} // namespace

std::vector<std::string> traits_of(const Call& call, bool only_rare) {
  std::set<std::string> traits;
  if (call.named > 0)
    traits.insert("variadic");
  for (const AbiType& type : call.values)
    add_traits(type, only_rare, traits);
  return {traits.begin(), traits.end()};
}

std::vector<Call> simpler_calls(const Call& call, const DataModel& model) {
  // Fewer rare traits, then less text. The text itself keeps equal calls from being tried twice.
  const auto rank = [&](Call some) {
    const bool is_salted = std::exchange(some.salt, 0) != 0;
    const CallText text = print_call(some, model);
    const std::string whole = text.shared + text.callee;
    return std::pair(std::tuple(traits_of(some, true).size(), whole.size(), is_salted), whole);
  };
  const auto own = rank(call);
  std::map<std::remove_const_t<decltype(own)>, Call> ranked;
  for (Call& variant : variants_of(call))
    if (auto other = rank(variant); other.first < own.first)
      ranked.emplace(std::move(other), std::move(variant));
  std::vector<Call> simpler;
  for (auto& [order, variant] : ranked)
    simpler.push_back(std::move(variant));
  return simpler;
}

} // namespace shakedown
