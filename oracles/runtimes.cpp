#include "oracles/runtimes.hpp"

#include "oracles/batch.hpp"
#include "oracles/compiler_registry.hpp"
#include "program/analysis.hpp"
#include "program/printer.hpp"
#include "support/locking.hpp"

#include <algorithm>
#include <format>

namespace shakedown {
namespace {

/// A case that does next to nothing, whose second input has a wrong checksum on purpose. With `layouts`, its text
/// asserts the data model.
Subject probe_subject(const CompilerConfig& config, bool layouts) {
  const DataModel& model = config.model;
  Case test{Program(model)};
  Types& types = test.program.types;
  std::vector<std::vector<Field>> records{
      {{basic::char_}, {basic::llong}, {basic::short_}},
      {{basic::char_}, {model.fast_math ? basic::long_ : basic::double_}, {types.pointer_to(basic::int_)}},
      {{basic::char_}, {basic::uint, 9}, {basic::ushort, 14}, {basic::ullong, 15}},
      {{basic::ushort, 11}, {basic::ushort, 15}, {basic::ushort, 6}},
      {{basic::char_}, {basic::int_, 0, false}, {basic::char_}}};
  if (model.pack != 0)
    records.pop_back(); // compilers differ on this one, and no case holds it
  if (config.features.gnu && config.target->model.pack == 0)
    records.push_back({{basic::char_}, {types.vector_of(basic::uchar, 16)}});
  records.resize(layouts ? records.size() : 0);
  for (std::vector<Field>& fields : records)
    test.program.add_global({.type = types.add_record({.fields = std::move(fields)})});
  // The first byte of an int shows its byte order, and the int whether a char is signed.
  test.objects = {test.program.add_global({.type = basic::char_}), test.program.add_global({.type = basic::int_})};
  test.entry =
      test.program.add_function({.body = as_block(assign(variable(test.objects[1]), variable(test.objects[0])))});
  test.mask.assign(1U + model.int_size, '\xff');
  std::string before = "\x80" + std::string(model.int_size, '\0'), after = before;
  write_bits(bytes_of(after), 8, model.int_size * 8U, model.big_endian, types[basic::char_].wrap(0x80));
  test.inputs = {{before, checksum(after)}, {before, checksum(before)}};
  analyse(test.program);

  PackedCase packed = pack(test, 0);
  const Printed printed = print(test.program, "c0_");
  for (const Node& global : test.program.globals)
    packed.source +=
        std::format("extern char {0}_is_not_laid_out_as_the_data_model_says[sizeof {0}], "
                    "{0}_is_not_laid_out_as_the_data_model_says[{1}];\n",
                    printed.variable_names[global.ref], types[test.program.variables[global.ref].type].size);
  return batch_subject(std::array<const PackedCase*, 1>{&packed}, std::array<std::size_t, 1>{0});
}

} // namespace

std::string toolchain_advice(const CompilerConfig& config) {
  const Target& target = *config.target;
  return config.family != Family::clang || target.packages.empty() || find_program(target.compiler)
             ? ""
             : "\nClang needs the target's own linker and libraries. Run: apt-get install " + target.packages;
}

std::shared_ptr<const Runtime> Runtimes::build(const Target& target, const Arguments& compiler, bool freestanding) {
  const auto [entry, added] =
      built_.try_emplace(std::format("{} {} {}", target.name, freestanding, join_words(compiler)));
  if (!added)
    return entry->second;
  const TempDirectory& directory = directories_.emplace_back(checker_.process_runner().make_temp_directory());
  for (const char* name : {"harness.c", "selector.c"})
    write_file(directory / name, runtime_files().at(name));
  const auto built = [&](const char* name) {
    return std::vector<std::string>{directory / (name + std::string(compiler.empty() ? ".c" : ".o"))};
  };
  Runtime runtime{
      .freestanding = freestanding, .library = {}, .harness = built("harness"), .selector = built("selector")};
  Arguments words =
      compiler + Arguments{"-w",        "-O1",       "-std=gnu11",
                           "-fno-lto",  "-c",        std::format("-DSD_IMAGE={}", target.model.max_case_bytes),
                           "harness.c", "selector.c"};
  if (freestanding) {
    for (const SourceFile& file : runtime_sources(target))
      write_file(directory / file.name, file.text);
    words = words + runtime_compile_arguments(target);
    runtime.library = runtime_link_arguments(target, directory.path());
  }
  if (compiler.empty() || checker_.process_runner().run({.words = words, .directory = directory.path()}).succeeded())
    entry->second = std::make_shared<const Runtime>(std::move(runtime));
  return entry->second;
}

void Runtimes::forget_failures() {
  const std::scoped_lock lock(mutex_);
  std::erase_if(built_, [](const auto& entry) { return !entry.second; });
}

Outcome Runtimes::probe(Checker& checker, const CompilerConfig& config) {
  const Expected expected{"case 0: wrong on input 1\n", 1};
  const Outcome outcome = checker.check(config, probe_subject(config, true), expected);
  // A crash on the layouts is a fault for the campaign to find, and no reason not to start.
  const bool broke = outcome.verdict == Verdict::compiler_crash || outcome.verdict == Verdict::compiler_hang;
  return broke ? checker.check(config, probe_subject(config, false), expected) : outcome;
}

void Runtimes::attach(CompilerConfig& config) {
  const Target& target = *config.target;
  if (config.runtime)
    return;
  if (CompilerConfig c_config = as_c_driver(config); config.is_cpp || c_config.flags != config.flags) {
    attach(c_config);
    config.runtime = c_config.runtime;
    return;
  }
  // These make calls into the C library that so small a probe would not show.
  const bool needs_libc = has_flag(config.flags, FlagProperty::needs_libc);
  std::string cause = needs_libc && !target.has_libc ? "its flags need a C library, and the target has none"
                                                     : "its compiler cannot build the harness";
  for (const bool freestanding : {true, false})
    for (const Arguments& compiler :
         {target.own_command(), config.command_templates ? std::vector<std::string>{} : config.command()}) {
      if (freestanding
              ? needs_libc || !target.has_runtime() || compiler.empty() || (config.command_templates && target.has_libc)
              : !target.has_libc)
        continue;
      const std::shared_ptr<const Runtime> runtime =
          with_lock(mutex_, [&] { return build(target, compiler, freestanding); });
      if (!runtime)
        continue;
      config.runtime = runtime;
      const Outcome outcome = probe(checker_, config);
      if (outcome.verdict == Verdict::pass)
        return;
      cause = "an empty case fails (" + outcome.summary() + ")" +
              (outcome.errors.empty() ? "" : ":\n" + excerpt(outcome.errors));
      if (outcome.verdict == Verdict::compiler_hang || (target.devices && outcome.verdict == Verdict::not_run))
        throw Error(std::format("the config '{}' cannot be tested: {}", config.label(), cause));
    }
  throw Error(std::format("the config '{}' cannot be tested: {}{}", config.label(), cause, toolchain_advice(config)));
}

} // namespace shakedown
