#include "generators/stress.hpp"

#include "generators/files.hpp"
#include "support/toml_file.hpp"

#include <format>

namespace shakedown {
namespace {

/// Defines EACH(m) as m(0) m(1) and so on. The numbers are octal, so that pasting a digit makes the next ones.
std::string repetition(std::uint64_t size) {
  std::string text;
  std::uint64_t block = 1;
  for (; block * 8 <= size; block *= 8) {
    text += std::format("#define R{}(m, i)", block * 8);
    for (int digit = 0; digit < 8; ++digit)
      text += block == 1 ? std::format(" m(i##{})", digit) : std::format(" R{}(m, i##{})", block, digit);
    text += "\n";
  }
  text += "#define EACH(m)";
  for (std::uint64_t done = 0; block > 0; block /= 8)
    for (; done + block <= size; done += block)
      text += block == 1 ? std::format(" m(0{:o})", done) : std::format(" R{}(m, 0{:o})", block, done / block);
  return text + "\n";
}

} // namespace

const std::vector<Axis>& stress_axes() {
  static const std::vector<Axis> axes = [] {
    std::vector<Axis> rows;
    for (const TomlTable& row : TomlTable::parse(generator_files().at("stress.toml"), "stress.toml", {"axis"})
                                    .tables("axis", {"name", "minimum", "model", "program"}))
      rows.push_back({row.required_string("name"), row.required_string("program"), row.required_string("model"),
                      row.number("minimum").value_or(0)});
    return rows;
  }();
  return axes;
}

std::string Growth::text(std::uint64_t size) const {
  return std::format(R"(/* {0} {1}. EACH(m) stands for m(0) m(1) and so on, N times. */
#define N {0}
{2}typedef {3} T;

{4}
int main(void) {{
  for (volatile int step = 0; step < 4; step++) {{
    T x = (T)(N * 1UL * step / 3), s = x;
    for (unsigned long i = 0; i < N; i++)
      {5};
    if (f(x) != s)
      return 1;
  }}
  return 0;
}}
)",
                     size, axis->name, repetition(size), type, axis->program, axis->model);
}

Growth random_growth(RandomSource& random_source, std::uint64_t number) {
  return {&stress_axes()[number % stress_axes().size()], random_source.pick({"unsigned", "unsigned long long"})};
}

} // namespace shakedown
