// Calls whose two sides lie in different files, so that different compilers can build them.
//
// The caller passes constants and the callee compares what arrives with the same constants; the result goes the other
// way. Nothing is computed, so no call has undefined behaviour, and neither padding nor a union's other members are
// read.

#pragma once

#include "generators/random_source.hpp"
#include "toolchain/compiler_config.hpp"

namespace shakedown {

struct AbiType {
  std::string scalar{}; ///< its name in C, or that of a vector's lanes; empty for a struct or a union
  int lanes = 0;
  std::vector<AbiType> members{}; ///< of a union, the first that has a name is the one in use
  bool is_union = false, is_packed = false;
  // Only for a member.
  int bits = -1; ///< a bit-field's width
  int length = 0, alignment = 0;
};

struct Call {
  std::vector<AbiType> values{}; ///< the result, which may be void, and then the arguments
  std::size_t named = 0;         ///< if not 0, the arguments after so many are variadic
  std::uint64_t salt = 0;        ///< decides the constants; with 0 they count up from 1
};

/// What both sides of a call can compile, and the target's ABI gives a meaning.
struct AbiPolicy {
  DataModel model;
  std::vector<int> vector_sizes{};
};
AbiPolicy get_shared_policy(const CompilerConfig& one, const CompilerConfig& other);

Call random_call(RandomSource& random_source, const AbiPolicy& policy);

/// What the call has beyond integers and pointers, sorted. With `only_rare`, structs, arrays and floats do not count.
std::vector<std::string> traits_of(const Call& call, bool only_rare);
/// Valid calls that differ from this one by one step, and are simpler. The simplest come first.
std::vector<Call> simpler_calls(const Call& call, const DataModel& model);

struct CallText {
  std::string shared; ///< the types and the prototype
  std::string callee;
  /// Defines `main`, with the prefix. That returns 0, the number of an argument that arrived wrong, or `wrong_result`.
  std::string caller;
};
constexpr int wrong_result = 100;
CallText print_call(const Call& call, const DataModel& model, const std::string& prefix = "");

/// In bytes. For a floating type it is the most that any target has.
int scalar_size(const std::string& scalar, const DataModel& model);

} // namespace shakedown
