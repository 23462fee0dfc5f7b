// Microbenchmarks of the work that shakedown does itself, between runs of a compiler.

#include "generators/random.hpp"
#include "oracles/batch.hpp"
#include "program/analysis.hpp"
#include "program/importer.hpp"
#include "program/printer.hpp"
#include "reducers/passes.hpp"

#include <benchmark/benchmark.h>

#include <utility>

using namespace shakedown;

namespace {

Case generate(std::uint64_t number) {
  RandomSource random_source(1, number);
  return random_case(random_source, generation_model({}), {.gnu = true});
}

/// That many cases as one C file.
std::string many_cases(std::int64_t count) {
  std::string text;
  for (std::uint64_t number = 0; std::cmp_less(number, count); ++number)
    text += pack(generate(number), number).source;
  return text;
}

void generate_and_pack(benchmark::State& state) {
  std::uint64_t number = 0;
  while (state.KeepRunning())
    benchmark::DoNotOptimize(pack(generate(number++), 0));
}

void interpret_steps(benchmark::State& state) {
  const Program program =
      import_c(
          "unsigned a[64], s; unsigned f(unsigned x) { return x * 3 ^ s; }"
          "int main(void) { for (int n = 0; n < 500; n++) for (int i = 0; i < 64; i++) s += a[i] = f(a[63 - i] + i); }",
          {})
          .program.value();
  std::uint64_t steps = 0;
  while (state.KeepRunning())
    steps += execute(program).steps;
  state.SetItemsProcessed(static_cast<std::int64_t>(steps));
}

/// Runs `work` on files of two sizes, which shows whether it scales.
template <class Prepare>
void on_text(benchmark::State& state, const Prepare& prepare) {
  const std::string text = many_cases(state.range(0));
  const auto work = prepare(text);
  while (state.KeepRunning())
    benchmark::DoNotOptimize(work());
  state.SetBytesProcessed(state.iterations() * std::ssize(text));
}

void import_text(benchmark::State& state) {
  on_text(state, [](const std::string& text) { return [&text] { return import_c(text, {}); }; });
}

void copy_analyse_and_print(benchmark::State& state) {
  on_text(state, [](const std::string& text) {
    return [original = import_c(text, {}).program.value()] {
      Program program = original;
      analyse(program);
      return print(program);
    };
  });
}

void propose_text_pass(benchmark::State& state) {
  on_text(state, [](const std::string& text) {
    return [candidate = Candidate{{{"a.c", text}}}] { return text_passes(true)[2].propose(candidate, {}); };
  });
}

void start_a_process(benchmark::State& state) {
  ProcessRunner process_runner;
  while (state.KeepRunning())
    benchmark::DoNotOptimize(process_runner.ask({"true"}));
}

} // namespace

BENCHMARK(start_a_process)->Unit(benchmark::kMicrosecond)->UseRealTime();
BENCHMARK(generate_and_pack)->Unit(benchmark::kMicrosecond);
BENCHMARK(interpret_steps)->Unit(benchmark::kMillisecond);
BENCHMARK(import_text)->Arg(100)->Arg(1000)->Unit(benchmark::kMillisecond)->MeasureProcessCPUTime();
BENCHMARK(copy_analyse_and_print)->Arg(100)->Arg(1000)->Unit(benchmark::kMillisecond);
BENCHMARK(propose_text_pass)->Arg(100)->Arg(1000)->Unit(benchmark::kMillisecond);
BENCHMARK_MAIN();
