#include "helpers.hpp"

#include "strategies/abi/call_check.hpp"

#include <boost/algorithm/string/replace.hpp>
#include <rapidcheck/gtest.h>

#include <regex>

using namespace shakedown;

namespace {

Call generate(std::uint64_t seed, const AbiPolicy& policy = {{}, {8, 16}}) {
  RandomSource random_source(seed, 0);
  return random_call(random_source, policy);
}

std::string whole(const Call& call) {
  const CallText text = print_call(call, {});
  return text.shared + text.callee + text.caller;
}

CompilerConfig config_of(const std::string& line) {
  static const auto host = std::make_shared<const Target>(load_target("host"));
  const Arguments words = split_words(line);
  return {.target = host, .compiler = {words[0]}, .flags = {words.begin() + 1, words.end()}};
}

} // namespace

// The interpreter has no variadic functions, complex numbers, long doubles, wide bit-fields or pointers made from
// integers. The end-to-end test runs those.
RC_GTEST_PROP(AbiGenerator, ACallAndEachSimplerOneIsDefinedAndRight, (std::uint64_t seed, std::size_t step)) {
  const Call call = generate(seed);
  for (const char* trait : {"variadic", "complex", "long-double"})
    RC_PRE(std::ranges::count(traits_of(call, true), trait) == 0);
  RC_PRE(!std::regex_search(whole(call), std::regex(R"(long m\d+ :)")));
  const std::vector<Call> simpler = simpler_calls(call, {});
  for (const Call& some : {call, simpler.at(step % simpler.size())}) {
    const Program program = parse(boost::replace_all_copy(whole(some), "void *", "long "));
    RC_ASSERT(result_of(program) == std::string());
    RC_ASSERT(execute(program).exit_status == 0);
  }
}

RC_GTEST_PROP(AbiGenerator, AStoredCallIsTheSameCall, (std::uint64_t seed)) {
  const FailedCall failed{generate(seed), {"a cc"}, {"-O2"}}, loaded = FailedCall::load(failed.stored());
  RC_ASSERT(whole(loaded.call) == whole(failed.call));
  RC_ASSERT(loaded.callee_compiler == failed.callee_compiler);
}

TEST(AbiGenerator, SimplifyingKeepsOnlyWhatIsNeeded) {
  const auto has_union = [](const Call& call) { return whole(call).find("union") != std::string::npos; };
  int reduced = 0;
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    Call call = generate(seed);
    if (!has_union(call))
      continue;
    for (bool simplified = true; simplified;) {
      const std::vector<Call> simpler = simpler_calls(call, {});
      const auto next = std::ranges::find_if(simpler, has_union);
      if ((simplified = next != simpler.end()))
        call = *next;
    }
    EXPECT_EQ(traits_of(call, false), std::vector<std::string>{"union"}) << whole(call);
    EXPECT_LT(whole(call).size(), 260U) << whole(call);
    ++reduced;
  }
  EXPECT_GT(reduced, 0);
}

RC_GTEST_PROP(AbiGenerator, KeepsToStandardCForACompilerWithNoExtensions, (std::uint64_t seed)) {
  const std::string text = whole(generate(seed, {{.has_int128 = false, .is_gnu = false}}));
  RC_ASSERT(text.find("__") == std::string::npos && text.find("_Complex") == std::string::npos);
}

TEST(AbiPairs, OnlyConfigsThatClaimOneAbiArePaired) {
  const auto paired = [](const char* one, const char* other) { return share_abi(config_of(one), config_of(other)); };
  EXPECT_TRUE(paired("gcc -O2 -g -fno-tree-vectorize --param a=1", "clang -Os -Wall"));
  EXPECT_TRUE(paired("gcc -O2 -march=x86-64-v3", "clang -march=x86-64-v3"));
  EXPECT_TRUE(paired("gcc -O2 -mabi=ms", "gcc -mabi=ms"));
  EXPECT_FALSE(paired("gcc -mabi=ms", "clang -mabi=ms"));
  for (const std::string flag : {"-fpcc-struct-return", "-mavx", "-mlong-double-64", "-ffixed-rdi", "-fnever-heard-of"})
    EXPECT_FALSE(paired("gcc", ("gcc " + flag).c_str())) << flag;
}
