#include "cli/commands.hpp"

#include <CLI/CLI.hpp>

namespace shakedown {

void describe_harvest_options(CLI::App& app, Options& options) {
  HarvestOptions& own = options.harvest;
  const auto list = [&](const char* name, std::vector<std::string>& values, const char* type, const std::string& help) {
    return app.add_option(name, values, help + "; repeatable")->type_name(type)->allow_extra_args(false);
  };
  CLI::Option* files = app.add_option("files", options.files,
                                      "C files or a compile_commands.json, and after -- the compiler's flags. With "
                                      "none, the suite's changes are listed")
                           ->type_name("FILE");
  app.add_option("--out", options.out, "The suite's folder; the same one is compared with and added to")
      ->type_name("SUITE")
      ->required();
  list("--function", own.functions, "NAME", "Harvest only this function");
  list("--mask", own.masked, "NAME", "Give this function a double, though it is in the file or is pure");
  list("--real", own.real, "NAME", "Keep this function or global of a library or of another given file");
  list("--shared", own.shared, "NAME|ADDRESS", "A global or register that something else may change between reads");
  list("--lock", own.locks, "TAKE:RELEASE", "Two functions between whose calls nothing shared changes");
  list("--tests", own.tests, "FILE", "A C file of your own tests, whose arguments are the first inputs");
  app.add_option("--time", options.time, "The most CPU time for one function's search (default: 4s)")
      ->type_name("TIME");
  app.add_option("--strength", own.strength, "How many parameters' boundary values meet in every way (default: 2)")
      ->type_name("1|2|3")
      ->check(CLI::Range(1, 3).description(""));
  app.add_option("--extras", own.extras, "The most cases to keep for a function beyond its coverage (default: 16)")
      ->type_name("N")
      ->check(CLI::Range(0, 256).description(""));
  app.add_option("--corpus", own.corpus, "Also write the code to this folder, for 'fuzz --corpus'")->type_name("DIR");
  list("--accept", own.accept, "WHICH", "Store changed behaviour: of a case's id, of a function, or all")
      ->excludes(files);
  list("--refute", own.refute, "WHICH", "Say that changed behaviour is wrong, so that its test goes on failing")
      ->excludes(files);
  app.footer(
      "Example: shakedown harvest src/crc.c --out tests -- -Iinclude && shakedown run tests --config 'gcc-12 -O2'");
}

} // namespace shakedown
