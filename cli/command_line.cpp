#include "cli/commands.hpp"
#include "cli/reference.hpp"
#include "cli/session.hpp"
#include "engine/settings.hpp"
#include "generators/tapes.hpp"

#include <CLI/CLI.hpp>

#include <array>
#include <charconv>

namespace shakedown {
namespace {

/// CLI11 would take "-1" as a huge number, and "010" as octal.
CLI::Option* add_count(CLI::App& app, const std::string& name, std::optional<std::uint64_t>& value,
                       const std::string& help) {
  const auto read = [&value, name](const std::string& text) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value.emplace());
    if (error != std::errc() || end != text.data() + text.size())
      throw CLI::ValidationError(name, "'" + text + "' is not a whole number from 0 to 2^64 - 1");
  };
  return app.add_option_function<std::string>(name, read, help)->type_name("N");
}

CLI::Option* add_list(CLI::App& app, const std::string& name, std::vector<std::string>& values, const char* type,
                      const std::string& help) {
  return app.add_option(name, values, help)->type_name(type)->allow_extra_args(false);
}

void add_jobs(CLI::App& app, Options& options, const std::string& names = "-j,--jobs") {
  app.add_option(names, options.jobs, "How many processes to run at once (default: one for each CPU)")
      ->type_name("N")
      ->check(CLI::Range(std::size_t{1}, max_jobs).description(""));
}

void add_json(CLI::App& app, Options& options) {
  app.add_flag("--json", options.json, "Print one JSON object on standard output");
}

void add_compile_timeout(CLI::App& app, Options& options) {
  app.add_option("--compile-timeout", options.compile_timeout,
                 "CPU time after which a compiler has hung (default: 10s, and 1s more for each 4 KB)")
      ->type_name("TIME");
}

void add_devices(CLI::App& app, Options& options) {
  app.add_option("--devices", options.devices, "A TOML file of boards to run on; their targets become the default")
      ->type_name("FILE");
  add_list(app, "--device-tag", options.device_tags, "TAG", "Use only the boards with this tag; repeatable");
}

void add_matrix(CLI::App& app, Options& options) {
  add_list(app, "--config", options.configs, "COMMAND",
           "A compiler and its flags, such as 'gcc-12 -O2'; repeatable (default: the installed compilers, or a cross "
           "target's GCC)");
  add_list(app, "--target", options.targets, "NAME", "A target's name or file; repeatable (default: host)");
  add_devices(app, options);
  add_compile_timeout(app, options);
}

CLI::Option* add_corpus(CLI::App& app, Options& options) {
  return add_list(app, "--corpus", options.corpus, "DIR",
                  "A folder of C files to mutate, such as a compiler's test suite; repeatable");
}

void add_run_options(CLI::App& app, Options& options) {
  add_list(app, "--args", options.arguments, "WORDS", "The program's arguments, split as a shell would")
      ->allow_extra_args();
  app.add_option("--stdin", options.input, "A file for the program's standard input")->type_name("FILE");
  app.add_option("--good", options.good, "A config to trust (default: GCC and Clang at -O0)")->type_name("COMMAND");
  app.add_option("--run-timeout", options.run_timeout,
                 "The CPU time that the program may take under a reference compiler (default: 10s)")
      ->type_name("DURATION");
  app.add_option("--retries", options.retries, "For a flaky fault: how many more tries before a pass counts")
      ->type_name("N")
      ->check(CLI::Range(0, 1000).description(""));
}

void add_farm(CLI::App& app, Options& options) {
  const std::string group = "On a farm";
  app.add_option("--farm", options.farm, "Have the workers of this NATS server do the work")
      ->type_name("URL")
      ->group(group);
  app.add_option("--farm-tries", options.farm_tries, "How many tries a bundle gets (default: 3)")
      ->type_name("N")
      ->check(CLI::Range(1, 100).description(""))
      ->group(group);
  app.add_option("--farm-deadline", options.farm_deadline,
                 "How long a worker may be silent before its bundles go to others (default: 30s)")
      ->type_name("TIME")
      ->group(group);
  app.add_option("--farm-patience", options.farm_patience,
                 "How long work waits for a worker that can run it (default: 2m)")
      ->type_name("TIME")
      ->group(group);
}

void add_selection(CLI::App& app, Options& options) {
  add_list(app, "--test", options.tests, "ID", "A test's id, a folder of tests, or a glob; repeatable");
  add_list(app, "--concept", options.concepts, "NAME", "The tests of this concept and its subconcepts; repeatable");
  app.add_option("--view", options.view, "The graph that has the concept (default: any)")->type_name("NAME");
}

void add_user(CLI::App& app, Options& options) {
  app.add_option("--user", options.user, "Who edits (default: your login name)")->type_name("NAME");
}

void describe_doctor(CLI::App& app, Options& options) {
  add_list(app, "--target", options.targets, "NAME", "Try only this target, by name or file; repeatable");
}

void describe_fuzz(CLI::App& app, Options& options) {
  app.add_option("campaign", options.files, "A TOML campaign file; options override it")
      ->type_name("FILE")
      ->expected(0, 1);
  add_matrix(app, options);
  add_list(app, "--generator", options.generators, "NAME",
           "random, mutate, systematic, volatile, csmith, abi, stress or negative; repeatable "
           "(default: random, and mutate with a corpus)");
  add_corpus(app, options);
  app.add_flag("--guide", options.guide, "Favour the cases, generators and configs that make compilers do new things");
  app.add_option("--explore", options.explore,
                 "Add other flags to each config for each batch: random, pairs, triples or all")
      ->type_name("HOW");
  app.add_option("--flag-space", options.flag_space, "A TOML file of flags to explore, in place of the built-in ones")
      ->type_name("FILE");
  app.add_option("--known", options.known, "Findings from 'findings --save' that are no reason to exit 1")
      ->type_name("FILE");
  app.add_option("--time", options.time, "Stop after this long, such as 8h")->type_name("TIME");
  app.add_option("--cpu-time", options.cpu_time, "Stop after this much CPU time, over every child process")
      ->type_name("TIME");
  add_count(app, "--cases", options.cases, "Stop when the campaign has this many cases in all");
  add_count(app, "--seed", options.seed, "Decides every case (default: drawn and printed)");
  add_jobs(app, options);
  app.add_option("--out", options.out,
                 "The campaign's folder; the same one goes on where it stopped (default: shakedown-out)")
      ->type_name("DIR");
  add_json(app, options);
  add_farm(app, options);
  app.footer("Example: shakedown fuzz --config 'gcc-12 -O2' --config 'clang-16 -O3' --time 8h --out nightly");
}

void describe_gen(CLI::App& app, Options& options) {
  add_count(app, "--seed", options.seed, "Decides every case (default: drawn and printed)");
  add_count(app, "--cases", options.cases, "How many cases (default: 100; csmith and stress write one)");
  add_list(app, "--generator", options.generators, "NAME",
           "random, mutate, systematic, csmith, abi or stress (default: random)")
      ->expected(1);
  add_corpus(app, options);
  add_list(app, "--target", options.targets, "NAME", "The target whose data model to use (default: host)")->expected(1);
  app.add_option("-o,--output", options.out, "The file to write (default: standard output)")->type_name("FILE");
  app.footer("Example: shakedown gen --seed 7 -o t.c && gcc -O2 t.c && ./a.out");
}

void describe_check(CLI::App& app, Options& options) {
  app.add_option("files", options.files, "The program's C or C++ files")->type_name("FILE")->required();
  add_matrix(app, options);
  add_run_options(app, options);
  app.add_option("--out", options.out,
                 "Write a repro folder here for each failure (default with --json: shakedown-check)")
      ->type_name("DIR");
  add_jobs(app, options);
  add_json(app, options);
  app.footer("Example: shakedown check bug.c --config 'gcc-12 -O1' --config 'clang-22 -O2'");
}

void describe_reduce(CLI::App& app, Options& options) {
  app.add_option("files", options.files, "The program's files; without --bad, a test script comes first")
      ->type_name("FILE")
      ->required();
  app.add_option("--bad,--config", options.bad, "The config that fails, such as 'gcc-12 -O3'")->type_name("COMMAND");
  add_list(app, "--metric", options.metrics, "NAME",
           "Keep --bad worse than --good in size, instructions, dead-code or compile-time")
      ->expected(1);
  add_list(app, "--threshold", options.thresholds, "PERCENT", "How much worse it must stay")
      ->expected(1)
      ->needs("--metric");
  app.add_option("-o,--output", options.out,
                 "The reduced file (default: NAME-reduced.c); its repro folder goes beside it")
      ->type_name("FILE");
  add_list(app, "--target", options.targets, "NAME", "A target's name or file (default: host)")->expected(1);
  add_devices(app, options);
  add_run_options(app, options);
  add_compile_timeout(app, options);
  add_jobs(app, options, "-j,--jobs,-n,--n");
  add_json(app, options);

  const std::string script = "With a test script, as C-Vise and C-Reduce take it";
  app.add_option("--timeout", options.timeout, "Seconds after which a test counts as not interesting (default: 300)")
      ->type_name("S")
      ->check(CLI::PositiveNumber.description(""))
      ->group(script);
  app.add_flag("--tidy", options.tidy, "Make no FILE.orig backups")->group(script);
  app.add_flag("--not-c", options.not_c, "Use only the passes that suit any language")->group(script);
  app.add_option("-c,--commands", options.commands, "Bash commands to use in place of a script")
      ->type_name("TEXT")
      ->group(script);
  app.add_option("--also-interesting", options.also_interesting,
                 "Save the files in cvise_extra_N when the test exits with this")
      ->type_name("CODE")
      ->group(script);
  app.add_option("--log-file", options.log_file, "Append progress to this file")->type_name("FILE")->group(script);
  // These steer or debug those tools' own passes, so they are accepted and do nothing.
  app.add_flag("--shaddap,--die-on-pass-bug,--sllooww,--debug,--no-give-up,--print-diff,--save-temps,--skip-initial-"
               "passes,-s,"
               "--skip-interestingness-test-check,--no-timing,--timing,--abs-timing,--timestamp,--no-cache,--skip-key-"
               "off,--renaming,--no-kill")
      ->group("");
  app.add_option("--log-level,--remove-pass,--start-with-pass,--max-improvement,--pass-group,--pass-group-file,--clang-"
                 "delta-std,"
                 "--skip-after-n-transforms")
      ->group("")
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
  app.footer(
      "Examples: shakedown reduce bug.c --bad 'gcc-12 -O3' -o small.c\n          shakedown reduce ./test.sh bug.c");
}

void describe_bench(CLI::App& app, Options& options) {
  app.add_option("--base", options.good, "The config to compare with, such as 'gcc-11 -O2'")->type_name("COMMAND");
  app.add_option("--new", options.bad, "The config in question, such as 'gcc-12 -O2'")->type_name("COMMAND");
  add_list(app, "--target", options.targets, "NAME", "A target's name or file (default: host)")->expected(1);
  add_devices(app, options);
  add_list(app, "--workload", options.workloads, "NAME",
           "One of ours, generated[:SEED], or a C, C++ or TOML file; repeatable (default: all of ours)");
  add_list(app, "--metric", options.metrics, "NAME",
           "time, cycles, instructions, size, stack, compile-time, compile-memory, or for a hunt dead-code; repeatable "
           "(default: all)");
  add_list(app, "--threshold", options.thresholds, "[METRIC=]PERCENT", "How much worse is a regression; repeatable");
  app.add_option("--time", options.time, "Stop sampling or hunting after this long (default: 80s; for a hunt 2m)")
      ->type_name("TIME");
  app.add_option("--label", options.label, "This run's name in the history (default: the new compiler's version)")
      ->type_name("TEXT");
  app.add_option("--out", options.out, "The folder for the history and the findings (default: shakedown-bench)")
      ->type_name("DIR");
  app.add_option("--csv", options.csv, "Write the results to this file")->type_name("FILE");
  app.add_option("--html", options.html, "Write a page with plots to this file")->type_name("FILE");
  add_json(app, options);
  add_jobs(app, options);
  add_count(app, "--seed", options.seed, "Decides the layouts, or a hunt's cases");
  app.add_flag("--history", options.history, "Only show the stored runs, with their change points");
  CLI::Option* hunt =
      app.add_flag("--hunt", options.hunt, "Look among generated cases for regressions, and reduce them");
  hunt->excludes("--workload", "--threshold", "--csv", "--html", "--history", "--label");
  add_list(app, "--generator", options.generators, "NAME", "For a hunt: random, mutate or systematic; repeatable")
      ->needs(hunt);
  add_corpus(app, options)->needs(hunt);
  add_count(app, "--cases", options.cases, "For a hunt: stop at this many cases in all")->needs(hunt);
  add_farm(app, options);
  app.footer("Example: shakedown bench --base 'gcc-11 -O2' --new 'gcc-12 -O2' --html report.html");
}

void describe_bisect(CLI::App& app, Options& options) {
  app.add_option("repro", options.out, "A repro folder, of any kind of finding")->type_name("DIR")->required();
  app.add_option("compilers", options.configs, "The compilers, oldest first")->type_name("COMPILER")->required();
  add_json(app, options);
  app.footer("Example: shakedown bisect nightly/findings/68867228 builds/*/bin/gcc");
}

void describe_exec(CLI::App& app, Options& options) {
  app.add_option("binary", options.files, "The binary and its arguments")->type_name("FILE")->required();
  add_list(app, "--target", options.targets, "NAME", "Its target's name or file")->expected(1);
  add_devices(app, options);
  app.add_option("--stdin", options.input, "A file for its standard input")->type_name("FILE");
  app.add_option("--time", options.time, "How long it may take on this machine; a board gets more (default: 10s)")
      ->type_name("TIME");
  app.footer("Exit status: the program's own, 124 if it hung, 139 if it crashed, 125 if there is no result.");
}

void describe_findings(CLI::App& app, Options& options) {
  app.add_option("campaign", options.out, "The campaign's folder")->type_name("DIR")->required();
  app.add_option("--save", options.known, "Add the open findings to this file, for 'fuzz --known'")->type_name("FILE");
  add_json(app, options);
}

void describe_repro(CLI::App& app, Options& options) {
  app.add_option("campaign", options.out, "The campaign's folder")->type_name("DIR")->required();
  app.add_option("id", options.id, "The finding's id, or its start")->type_name("ID")->required();
  app.add_option("--zip", options.zip, "Write the repro to this ZIP file")->type_name("FILE");
}

void describe_run(CLI::App& app, Options& options) {
  app.add_option("suites", options.files, "Folders of tests")->type_name("SUITE");
  add_selection(app, options);
  add_matrix(app, options);
  add_count(app, "--seed", options.seed, "Decides the random inputs (default: drawn and printed)");
  add_list(app, "--input", options.inputs, "NAME=VALUE",
           "Replay this input, in place of the tests' own; one for each name");
  add_jobs(app, options);
  app.add_option("--out", options.out, "The folder for the runs and their findings (default: shakedown-out)")
      ->type_name("DIR");
  app.add_option("--run", options.run, "Run again inside this run, by its number or 'last', with its configs")
      ->type_name("N")
      ->excludes("--config", "--target", "--seed");
  app.add_flag("--failed", options.failed, "Run again only what failed or was not run, in the last run or in --run")
      ->excludes("--config", "--target", "--seed", "--input");
  app.add_option("--cache", options.cache, "Pass what has passed before, if nothing of it has changed")
      ->type_name("DIR");
  app.add_flag("--no-reduce", options.no_reduce, "Do not turn failures into findings");
  app.add_flag("--coverage", options.coverage,
               "Report what the run covered of a compiler built with gcov or LLVM coverage")
      ->excludes("--cache");
  app.add_option("--junit", options.junit, "Write the results as JUnit XML")->type_name("FILE");
  app.add_flag("--list", options.list, "Only list the selected tests, in the order in which they would run");
  app.add_option("--ctest", options.ctest, "Only write a CMake file that registers each test with CTest")
      ->type_name("FILE");
  add_json(app, options);
  add_farm(app, options);
  app.get_option("--farm")->excludes("--cache", "--coverage");
  app.footer("Example: shakedown run gcc.c-torture/execute --config 'gcc-12 -O2' --target host --target aarch64");
}

void describe_results(CLI::App& app, Options& options) {
  app.add_option("campaign", options.out, "The folder that 'run' wrote")->type_name("DIR")->required();
  app.add_option("--run", options.run, "Which run (default: the last)")->type_name("N");
  app.add_option("--compare", options.compare, "List what has changed since this run, or 'previous'")->type_name("N");
  app.add_option("--junit", options.junit, "Write the results as JUnit XML")->type_name("FILE");
  app.add_flag("--list", options.list, "List the runs");
  add_json(app, options);
}

void describe_concepts(CLI::App& app, Options& options) {
  app.add_option("suite", options.out, "The suite's folder")->type_name("SUITE")->required();
  app.add_option(
         "action", options.arguments,
         "Nothing, to draw the graphs; or add NAME [PARENT...], remove NAME, link NAME SUBCONCEPT..., unlink NAME "
         "SUBCONCEPT..., attach NAME TEST..., detach NAME TEST..., copy NAME VIEW")
      ->type_name("WORD");
  app.add_option("--view", options.view, "Which graph (default: all to draw, and main to edit)")->type_name("NAME");
  add_json(app, options);
}

void describe_lock(CLI::App& app, Options& options) {
  app.add_option("suite", options.out, "The suite's folder")->type_name("SUITE")->required();
  add_selection(app, options);
  CLI::Option* release =
      app.add_flag("--release", options.release, "Unlock them; with no selection, all that you hold");
  app.add_flag("--force", options.force, "Break others' locks too")->needs(release);
  add_user(app, options);
  app.footer("It lists the locks, and who is waiting for each.");
}

void describe_edit(CLI::App& app, Options& options) {
  app.add_option("suite", options.out, "The suite's folder")->type_name("SUITE")->required();
  app.add_option("test", options.id, "The test's id")->type_name("ID")->required();
  add_user(app, options);
}

void describe_worker(CLI::App& app, Options& options) {
  app.add_option("--farm", options.farm, "The NATS server, such as nats://lab:4222")->type_name("URL")->required();
  app.add_option("--name", options.name, "Its name on the farm (default: the host's name and the process's id)")
      ->type_name("NAME");
  add_jobs(app, options);
  add_list(app, "--compiler", options.configs, "COMMAND",
           "A compiler that it may run; repeatable (default: every GCC and Clang on PATH)");
  add_list(app, "--target", options.targets, "NAME",
           "A target's name or file; repeatable (default: all that are installed)");
  add_devices(app, options);
  app.add_flag("--allow-commands", options.allow_commands,
               "Run the shell commands of suites and workloads, and flags that load plugins");
}

void describe_workers(CLI::App& app, Options& options) {
  app.add_option("--farm", options.farm, "The NATS server")->type_name("URL")->required();
  add_list(app, "--take-out", options.take_out, "NAME", "Give this worker or board no more work");
  add_list(app, "--put-back", options.put_back, "NAME", "Give it work again");
  add_json(app, options);
}

void describe_harvest(CLI::App& app, Options& options) {
  describe_harvest_options(app, options);
  add_count(app, "--seed", options.seed, "Decides the order in which inputs are tried (default: 1)");
  add_jobs(app, options);
  add_json(app, options);
}

/// What is wrong with the first argument that no option took.
std::string unexpected(const CLI::App& app) {
  const CLI::App& command = app.get_subcommands().empty() ? app : *app.get_subcommands()[0];
  const std::string word = app.remaining(true).at(0), name = word.substr(0, word.find('='));
  if (!word.starts_with("--"))
    return "'" + word + "' was not expected; a config goes in quotes, as in 'gcc-12 -O2', and --help lists the options";
  Arguments known;
  for (const CLI::Option* option : command.get_options())
    for (const std::string& other : option->get_lnames())
      known.push_back("--" + other);
  return command.get_name() + " has no option " + name + suggestion(name, known) + " --help lists them.";
}

struct Subcommand {
  const char *name, *help;
  void (*describe)(CLI::App&, Options&);
  int (*run)(Session&, const Options&);
};

constexpr auto subcommands = std::to_array<Subcommand>({
    {"doctor", "List the compilers, targets and tools found, and how to install the rest", describe_doctor, doctor},
    {"fuzz", "Run a campaign: generate programs, check them, and reduce what fails", describe_fuzz, fuzz},
    {"gen", "Write one self-checking C file", describe_gen, gen},
    {"check", "Say which configs get a program wrong, or where it has undefined behaviour", describe_check, check},
    {"reduce", "Shrink a program that a compiler gets wrong", describe_reduce, reduce},
    {"bench", "Compare two configs' speed, code size and compile cost", describe_bench, bench},
    {"bisect", "Find the first of some compilers that shows a finding", describe_bisect, bisect},
    {"exec", "Run a binary on its target's emulator or on a board", describe_exec, exec},
    {"findings", "List a campaign's findings", describe_findings, findings},
    {"repro", "Write a finding's repro folder, or a ZIP of it", describe_repro, repro},
    {"serve", "Serve a campaign's web page: findings, suites, concepts, workers and benchmarks", describe_serve, serve},
    {"run", "Run written test suites under every config", describe_run, run_suite},
    {"results", "Show a run of suites, or compare two", describe_results, results},
    {"concepts", "Draw or edit a suite's graphs of concepts", describe_concepts, concepts},
    {"lock", "Lock tests for editing, or list the locks", describe_lock, lock},
    {"edit", "Edit a test under a lock, with $EDITOR", describe_edit, edit},
    {"harvest", "Turn your own C functions into a suite of regression tests", describe_harvest, harvest_functions},
    {"worker", "Lend this machine's compilers and boards to a farm", describe_worker, worker},
    {"workers", "List a farm's workers and boards, or take one out", describe_workers, workers},
});

} // namespace

int run_command_line(int count, const char* const* arguments) {
  if (count == 2 && arguments[1] == tape_command)
    serve_tapes();
  CLI::App app("A differential fuzzer, checker and reducer for C compilers.", "shakedown");
  app.set_version_flag("--version", "shakedown " SHAKEDOWN_VERSION);
  app.footer("Exit status: 0 nothing wrong, 1 findings, 2 the job or part of it could not be done.");
  // Like --version, these end the parse with their text.
  app.add_flag_callback(
      "--manual", [&] { throw CLI::CallForVersion(manual_page(app), 0); }, "Print the manual page, in roff");
  app.add_flag_callback(
      "--completion", [&] { throw CLI::CallForVersion(completion_script(app), 0); },
      "Print the script for Bash's completion");
  app.require_subcommand(1);
  Options options;
  std::vector<std::string> names;
  for (const Subcommand& subcommand : subcommands) {
    subcommand.describe(*app.add_subcommand(subcommand.name, subcommand.help), options);
    names.emplace_back(subcommand.name);
  }
  Session session;
  try {
    if (count > 1 && arguments[1][0] != '-' && std::ranges::count(names, arguments[1]) == 0)
      throw Error("unknown command '" + std::string(arguments[1]) + "'" + suggestion(arguments[1], names));
    app.parse(take_compiler_flags(count, arguments, options.harvest), arguments);
    return std::ranges::find(subcommands, app.get_subcommands()[0]->get_name(), &Subcommand::name)
        ->run(session, options);
  } catch (const CLI::ExtrasError&) {
    session.log("shakedown: " + unexpected(app));
  } catch (const CLI::ParseError& error) {
    if (count == 1)
      session.log(app.help());
    return count > 1 && app.exit(error) == 0 ? nothing_wrong : could_not;
  } catch (const Interrupted&) {
    session.log("shakedown: interrupted");
  } catch (const std::exception& error) {
    session.log(std::string("shakedown: ") + error.what());
  }
  return could_not;
}

} // namespace shakedown
