#include "helpers.hpp"

#include "toolchain/compiler_config.hpp"

#include <csignal>

using namespace shakedown;
using End = ProcessResult::End;
using testing::HasSubstr;

namespace {

ProcessResult shell(const std::string& script, double seconds = 20) {
  ProcessRunner process_runner;
  const TempDirectory directory = process_runner.make_temp_directory();
  return process_runner.run(
      {.words = {"sh", "-c", script}, .directory = directory.path(), .input = "in", .seconds = seconds});
}

} // namespace

TEST(ProcessRunner, PassesStreamsAndStatus) {
  const ProcessResult finished = shell("cat; echo err >&2; exit 3");
  EXPECT_EQ(std::tuple(finished.end, finished.code, finished.out, finished.err),
            std::tuple(End::exited, 3, "in", "err\n"));
  EXPECT_EQ(shell("kill -SEGV $$").end, End::signalled);
}

TEST(ProcessRunner, EndsWhatSpinsSleepsOrFloods) {
  EXPECT_EQ(shell("sh -c 'while :; do :; done'", 0.2).end, End::timed_out);
  EXPECT_EQ(shell("sleep 100", 0.2).end, End::timed_out);
  const ProcessResult flood = shell("yes >&2");
  EXPECT_EQ(flood.end, End::flooded);
  EXPECT_LT(flood.err.size(), 1U << 20);
}

TEST(ProcessRunner, KillsWhatACommandLeavesBehind) {
  EXPECT_EQ(kill(std::stoi(shell("sleep 100 & echo $!").out), 0), -1);
}

TEST(ProcessRunner, RemovesItsScratchFolder) {
  EXPECT_FALSE(fs::exists(fs::path(shell("printf %s \"$TMPDIR\"").out).parent_path()));
}

TEST(CompilerConfig, ReadsTheDataModelFromTheFlags) {
  ProcessRunner process_runner;
  const auto host = std::make_shared<const Target>(load_target("host"));
  const DataModel model =
      probe_config(process_runner, host, split_words("gcc -funsigned-char -fwrapv -ffast-math -fpack-struct=2")).model;
  EXPECT_TRUE(!model.char_is_signed && model.signed_overflow_wraps && model.fast_math && model.pack == 2);
  EXPECT_THAT(error_of([&] { probe_config(process_runner, host, {"aarch64-linux-gnu-gcc"}); }),
              HasSubstr("does not generate code for"));
}

TEST(Arguments, QuotingSurvivesSplitting) {
  const Arguments words{"a b", "it's", "$(x)", "", "-DX=\"y\""};
  EXPECT_EQ(split_words(join_words(words)), words);
  EXPECT_THAT(error_of([] { split_words("gcc $(touch x)"); }), HasSubstr("cannot read the command line"));
}
