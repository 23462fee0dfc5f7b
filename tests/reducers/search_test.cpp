#include "helpers.hpp"

#include "generators/random.hpp"
#include "program/printer.hpp"
#include "reducers/passes.hpp"
#include "reducers/tokens.hpp"

#include <rapidcheck/gtest.h>

using namespace shakedown;

namespace {

/// Holds while `expected` says so of the text. A program must also run without a flaw.
class Wants : public InterestingnessTest {
public:
  explicit Wants(std::function<bool(const Candidate&)> expected) : wanted_(std::move(expected)) {}

  bool admit(Candidate& candidate, const Candidate& /*best*/) override {
    if (!candidate.program)
      return true;
    auto profile = std::make_shared<Profile>();
    candidate.execution = execute(*candidate.program, {.max_steps = 50'000, .profile = profile.get()});
    candidate.profile = std::move(profile);
    return !candidate.execution->evaluation_error;
  }
  bool holds(const Candidate& candidate) override { return wanted_(candidate); }

private:
  std::function<bool(const Candidate&)> wanted_;
};

std::string reduced(const Candidate& start, std::span<const Pass> passes,
                    std::function<bool(const Candidate&)> expected, std::size_t jobs = 1) {
  Wants predicate(std::move(expected));
  Search search(start, {jobs});
  EXPECT_TRUE(search.offer(start, predicate, ""));
  search.run(passes, predicate);
  return search.best().files[0].text;
}

bool has(const Candidate& candidate, const char* text) {
  return candidate.files[0].text.find(text) != std::string::npos;
}

} // namespace

TEST(Search, FindsTheLinesThatMatterAtAnyNumberOfJobs) {
  std::string text;
  for (int line = 0; line < 1000; ++line)
    text += "line" + std::to_string(line) + "x\n";
  for (const std::size_t jobs : {1U, 4U})
    EXPECT_EQ(reduced(
                  {{{"a", text}}}, text_passes(false),
                  [](const Candidate& candidate) { return has(candidate, "line17x") && has(candidate, "line803x"); },
                  jobs),
              "line17x\nline803x\n");
}

TEST(Search, LeavesARegionMarkedToBeKept) {
  const std::string kept = "/* shakedown: keep */\nint stay = 1 + 2;\n/* shakedown: end */";
  const std::string result = reduced({{{"a.c", "int a;\nvoid f(void) {\n" + kept + "\nint b; }\n"}}}, text_passes(true),
                                     [](const Candidate&) { return true; });
  EXPECT_THAT(result, testing::HasSubstr(kept));
  EXPECT_THAT(result, testing::Not(testing::HasSubstr("int a")));
}

TEST(ModelPasses, SeeThroughPointersCallsStructsAndArrays) {
  const Program program = parse(R"(
    struct pair { long pad; volatile unsigned char cells[3][2]; } table = {9, {{1, 2}, {3, 200}}};
    static struct pair *where = &table, **handle = &where;
    static unsigned short ratio(int unused, unsigned char top, int by) { if (!by) return 0; return top / by; }
    int main(void) {
      for (int row = 0; row < 2; row++)
        __builtin_printf("row %d: %d\n", row, ratio(7, (*handle)->cells[row][1], 3));
      return 0;
    })");
  const std::string result = reduced(make_candidate(program, "a.c"), model_passes(), [](const Candidate& candidate) {
    return has(candidate, " / ") && candidate.execution.value().output.find("66") != std::string::npos;
  });
  EXPECT_EQ(result, "int main() {\n  __builtin_printf(\"%d\\n\", 200 / 3);\n}\n");
}

RC_GTEST_PROP(ModelPasses, ProposeOnlyWhatClangReadsTheSameWay, (std::uint64_t seed)) {
  RandomSource random_source(seed, 0);
  const DataModel model = generation_model({});
  Candidate candidate =
      make_candidate(standalone(random_case(random_source, model, {true, true, true, true, true}), 0), "a.c");
  Wants anything([](const Candidate&) { return true; });
  RC_ASSERT(anything.admit(candidate, candidate));
  for (int edits = 0; edits < 40; ++edits) {
    const Proposals proposals = random_source.pick(model_passes()).propose(candidate, {});
    std::optional<Candidate> next =
        proposals.count > 0 ? proposals.apply(std::array{random_source.below(proposals.count)}) : std::nullopt;
    if (next && anything.admit(*next, candidate))
      candidate = std::move(*next);
  }
  // Clang may refuse a draft, as the compiler under test would. It must not read it otherwise.
  const Imported imported = import_c(candidate.files[0].text, {model});
  RC_PRE(!imported.is_invalid);
  RC_ASSERT(result_of(imported.program.value()) == candidate.execution.value().output);
}

RC_GTEST_PROP(TextPasses, ReduceAnyTextToNothingIfAllowed, ()) {
  const auto piece =
      rc::gen::element<std::string>("(", ")", "{", "}", "<", ">", ">>", "[", "]", ";", ",", "=", ":", "a ", "1", "\"",
                                    "\n", "#", "/*", "struct ", "typedef ", "using ", "*");
  std::string text;
  for (const std::string& part : *rc::gen::container<std::vector<std::string>>(piece))
    text += part;
  RC_ASSERT(count_tokens(reduced({{{"a.c", text}}}, text_passes(true), [](const Candidate&) { return true; })) == 0U);
}

TEST(Tokens, KnowLiteralsCommentsAndDirectives) {
  EXPECT_EQ(count_tokens("a <<= 1.5e+3 /* b c */ + \"d \\\" e\" + R\"x(f )\" g)x\"; // h"), 8U);
  EXPECT_EQ(tokenize("#define A \\\r\n 1\r\nb").size(), 2U);
}
