#!/usr/bin/env bash
# bench: what it measures, what it calls a regression, and what it keeps.
# shellcheck source=tests/end_to_end/common.bash
. "$(dirname "$0")/common.bash"

row() { echo ".comparisons[] | select(.metric == \"$1\")"; }

# Every workload is right, and equal binaries are not timed.
exits 0 shakedown bench --base 'gcc-12 -O1' --new 'gcc-12 -O1 -fno-ident' --metric time --metric size --metric stack --json
json "[$(row time)] | length >= 12 and all(.samples == 0 and .verdict == \"same\")"
json '.regressions == [] and .means.size.ratio == 1'

exits 1 shakedown bench --base 'gcc-12 -O2' --new 'gcc-12 -O0' --workload sha256 --workload generated:3 --time 1s \
  --label '=1+1 <b>' --csv r.csv --html r.html --json
json '[.regressions[] | select(.workload == "sha256") | .metric] | contains(["instructions", "size"])'
json "[$(row instructions) | .ratio > 1.5] == [true, true] and ([$(row compile-memory) | .base > 1e7] | all)"
grep -qF "\"'=1+1 <b>\"" r.csv
grep -qF '=1+1 &lt;b&gt;' r.html
exits 0 shakedown bench --base 'gcc-12 -O2' --new 'gcc-12 -O0' --workload sha256 --metric size --threshold size=900% --out lax
exits 0 shakedown bench --history --workload sha256 --metric size --json
json '[.history[].points[].change] == [false, true]'

# Sampling ends once the interval decides, so a busy machine only takes longer.
exits 1 shakedown bench --base 'gcc-12 -O2' --new 'gcc-12 -O0' --workload sha256 --metric time --json
json '[.regressions[].metric] == ["time"]'

# With -flto on one side, the driver counts on both.
exits 0 shakedown bench --base 'gcc-12 -O2' --new 'gcc-12 -O2 -flto' --workload sha256 --metric size --out lto --json
json "$(row size) | .verdict == \"same\" and .base > 0"

for target in aarch64 cortex-m0; do
  exits 1 shakedown bench --target $target --base 'gcc -O2' --new 'gcc -O0' --workload tree --metric instructions --json
  json "$(row instructions) | .base > 5e4 and .base < 1e6 and .ratio > 1.5"
done
exits 1 shakedown bench --target avr --base 'gcc -O2' --new 'gcc -O0' --workload tree --metric cycles --json
exits 2 shakedown bench --target avr --base 'gcc -O2' --new 'gcc -O0' --workload tree --metric time
says 'time cannot be measured here'

# A wrong checksum is a finding, and no timing.
printf '#include "workload.h"\r\nconst u32 expected = 31;\r\nu32 work(u32 seed) { return __builtin_clz(seed); }\r\n' >'my own.c'
FAULT=wrong exits 1 shakedown bench --base 'gcc-12 -O1' --new "$fixtures/faulty-cc -O1" --workload 'my own.c' --json
json '.comparisons == [] and [.findings[].kind] == ["wrong-code"]'
FAULT=wrong exits 1 "$(field '.findings[0].repro')/repro.sh"

cat >gb.cpp <<'END'
#include <benchmark/benchmark.h>
#include <math.h>
#include <unistd.h>
static void sum(benchmark::State& state) {
  for (auto _ : state)
    for (int at = 0; at < LENGTH; ++at)
      benchmark::DoNotOptimize(at);
}
static void wait(benchmark::State& state) {
  for (auto _ : state)
    usleep(LENGTH * 5);
}
static void report(benchmark::State& state) {
  for (auto _ : state)
    state.SetIterationTime(LENGTH * 1e-6);
  state.counters = {{"infinite", -INFINITY}, {"undefined", NAN}};
}
BENCHMARK(sum);
BENCHMARK(sum)->Name("aggregated")->Repetitions(2)->ReportAggregatesOnly();
BENCHMARK(wait)->UseRealTime()->Threads(1)->Iterations(2);
BENCHMARK(report)->UseManualTime();
BENCHMARK_MAIN();
END
cat >gb.toml <<'END'
build = "{cxx} {flags} -c {source}/gb.cpp"
link = "{cxx} {flags} {layout} gb.o -lbenchmark -o {output}"
format = "google-benchmark"
END
exits 1 shakedown bench --base 'gcc-12 -O1 -DLENGTH=100' --new 'gcc-12 -O1 -DLENGTH=2000' --workload gb.toml --metric time --time 20s --json
json '[.regressions[] | [(.workload | split("/")[1]), (.method | split(" ")[0])]] ==
      [["aggregated", "CPU"], ["report", "manual"], ["sum", "CPU"], ["wait", "real"]]'
json '(.regressions[1].ratio | round) == 20 and .regressions[3].new > 0.005'

# SIGINT ends it during a workload's run.
printf 'build = "echo {flags} >{output}"\nrun = "touch {source}/started; sleep 600 # {output}"\n' >sleeps.toml
shakedown bench --base gcc-12 --new gcc-12 --workload sleeps.toml --metric time --out interrupted 2>"$work/err" &
await test -e started
kill -INT $!
timeout 6 tail --pid $! --sleep-interval 0.1 -f /dev/null
says interrupted

printf '#include <stdio.h>\nint main(void) { printf("%%d", N); }\n' >differs.c
exits 2 shakedown bench --base 'gcc-12 -DN=1' --new 'gcc-12 -DN=2' --workload differs.c
says 'but at first under gcc-12 -DN=1 it printed "1"'
exits 2 shakedown bench --base gcc-12 --new gcc-12 --workload sha257
says "did you mean 'sha256'"
