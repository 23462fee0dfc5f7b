#include "performance/workloads.hpp"

#include "findings/user_files.hpp"
#include "generators/config_groups.hpp"
#include "generators/random.hpp"
#include "oracles/batch.hpp"
#include "program/printer.hpp"
#include "support/toml_file.hpp"

#include <boost/algorithm/string.hpp>

#include <algorithm>
#include <format>

namespace shakedown {
namespace {

constexpr std::string_view header = "workload.h";

Workload driven(const std::string& name, std::string text) {
  return {.name = name,
          .files = {{"workload.c", std::move(text)}, {std::string(header), std::string(workload_files().at(header))}}};
}

/// Random cases with much to do, each with its input and its result compiled in.
Workload generated(const std::string& name, std::uint64_t seed, const Group& group) {
  const int expected = group.configs[0]->target->memory ? 4 : 12;
  std::string text = "#include \"workload.h\"\n", body;
  for (std::uint64_t number = 0, taken = 0; std::cmp_less(taken, expected); ++number) {
    RandomSource random_source(seed, number);
    const Case test = random_case(random_source, group.model, group.features);
    std::string result = test.inputs[0].image;
    const Execution execution = Interpreter(test.program, {}).call(test.entry, test.objects, test.mask, result);
    if (test.inputs.size() == 1 || execution.needs_libc || test.mask.find_first_not_of('\xff') != std::string::npos ||
        execution.steps < 4 * result.size())
      continue;
    ++taken;
    const Printed printed = print(test.program, case_prefix(number));
    std::string checks;
    std::size_t at = 0;
    for (const std::uint32_t object : test.objects) {
      const std::size_t size = test.program.types[test.program.variables[object].type].size;
      body += std::format("  __builtin_memcpy((void *)&{}, {}, {});\n", printed.variable_names[object],
                          c_string(test.inputs[0].image.substr(at, size)), size);
      checks += std::format("  wrong |= __builtin_memcmp((void *)&{}, {}, {});\n", printed.variable_names[object],
                            c_string(result.substr(at, size)), size);
      at += size;
    }
    // Through a volatile pointer, so that the compiler does not see the input.
    body += std::format("  entry = {};\n  entry();\n{}", printed.function_names[test.entry], checks);
    text += printed.text;
  }
  return driven(
      name, text +
                "const u32 expected = 0;\nu32 work(u32 seed) {\n  void (*volatile entry)(void);\n  int wrong = 0;\n" +
                body + "  return wrong != 0;\n}\n");
}

Workload from_commands(const std::string& path) {
  const TomlTable table = TomlTable::parse(read_file(path), path, {"build", "link", "run", "format"});
  Workload workload{.name = fs::path(path).stem(),
                    .kind = Workload::Kind::commands,
                    .directory = fs::absolute(path).parent_path(),
                    .build = table.required_string("build"),
                    .link = table.string("link").value_or(""),
                    .run = table.string("run").value_or("{output}")};
  const auto require = [&](const char* key, const std::string& command, const char* mark) {
    if (!boost::contains(command, mark))
      table.fail(key, std::format("'{}' must hold {}", key, mark));
  };
  require("build", workload.build, "{flags}");
  require("run", workload.run, "{output}");
  workload.link.empty() ? require("build", workload.build, "{output}") : require("link", workload.link, "{output}");
  if (const auto format = table.string("format"))
    workload.is_google_benchmark = table.located("format", *format, [](const std::string& typed) {
      return one_of("format", typed, {"google-benchmark", "plain"});
    }) != "plain";
  return workload;
}

Workload from_source(const std::string& path) {
  UserFiles user = load_user_files({path}, true);
  Workload workload{fs::path(path).stem(), Workload::Kind::program, std::move(user.files), user.directories.at(0)};
  if (mentions(workload.files, std::format("\"{}\"", header))) {
    workload.kind = Workload::Kind::driven;
    workload.files.push_back(driven("", "").files[1]);
  }
  return workload;
}

} // namespace

Workload idle_workload() {
  return driven("idle", "#include \"workload.h\"\nconst u32 expected = 1;\nu32 work(u32 seed) { return seed; }\n");
}

std::vector<Workload> load_workloads(const std::vector<std::string>& names,
                                     const std::vector<CompilerConfig>& configs) {
  std::vector<std::string> ours;
  for (const auto& [file, text] : workload_files())
    if (file.ends_with(".c"))
      ours.push_back(fs::path(file).stem());
  std::vector<Workload> workloads;
  for (const std::string& name : names.empty() ? ours : names) {
    const std::string lower = boost::to_lower_copy(name), seed = lower.substr(std::min<std::size_t>(lower.size(), 10));
    if (lower == "generated" || (lower.starts_with("generated:") && !seed.empty() && seed.size() < 20 &&
                                 seed.find_first_not_of("0123456789") == std::string::npos)) {
      const std::vector<Group> groups = group_by_model(configs);
      if (groups.size() > 1)
        throw Error("generated workloads need two configs with the same data model");
      workloads.push_back(generated(lower, seed.empty() ? 1 : std::stoull(seed), groups[0]));
    } else if (fs::path(name).has_extension()) {
      workloads.push_back(lower.ends_with(".toml") ? from_commands(name) : from_source(name));
    } else {
      const std::string known = one_of("workload", name, ours + Arguments{"generated"});
      workloads.push_back(driven(known, std::string(workload_files().at(known + ".c"))));
    }
    if (std::ranges::count(workloads, workloads.back().name, &Workload::name) > 1)
      throw Error(std::format("two workloads are called {}", workloads.back().name));
  }
  return workloads;
}

} // namespace shakedown
