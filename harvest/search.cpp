#include "harvest/search.hpp"

#include "harvest/copy.hpp"

#include <format>

namespace shakedown::harvest {
namespace {

constexpr double build_limit = 300;

} // namespace

SearchRuntime::SearchRuntime(ProcessRunner& given, Compilers found)
    : process_runner(given), compilers(std::move(found)), directory(given.make_temp_directory()) {
  std::vector<std::string> sources;
  for (const auto& [name, text] : harvest_suite_files())
    write_file(directory / name, text);
  for (const auto& [name, text] : search_files()) {
    write_file(directory / name, text);
    if (name.ends_with(".c") && name != "confirm.c") {
      sources.emplace_back(name);
      objects.push_back((directory / name).replace_extension(".o"));
    }
  }
  const ProcessResult finished =
      process_runner.run({.words = compilers.clang + Arguments{"-std=gnu23", "-O1", "-c"} + sources,
                          .directory = directory.path(),
                          .seconds = build_limit});
  if (!finished.succeeded())
    throw Error("the search runtime does not build; is libclang-rt-" SHAKEDOWN_CLANG_RELEASE "-dev installed? " +
                first_error(finished.err));
}

Searcher::Searcher(const SearchRuntime& search_runtime, const Subject& subject,
                   const std::vector<const Definition*>& functions, const StubOptions& stub_options)
    : process_runner_(search_runtime.process_runner), unit_(subject.unit),
      directory_(process_runner_.make_temp_directory()) {
  write_file(directory_ / "copy.c", copy_of(unit_, functions, stub_options));
  // The text is preprocessed already, so only the flags that change the language still apply.
  std::vector<std::string> language, libraries{"-lm"};
  for (const std::string& flag : subject.flags)
    if (starts_with_any(flag, {"-f", "-m", "-std", "-ansi"}))
      language.push_back(flag);
    else if (starts_with_any(flag, {"-l", "-L", "-pthread"}))
      libraries.push_back(flag);
  const Arguments compile = split_words(
      "-c copy.c -O0 -Wno-everything -Ulinux -Uunix -Dregister= -fbracket-depth=4000 -fno-builtin -ffp-contract=off "
      "-ftrivial-auto-var-init=pattern -fsanitize=address,signed-integer-overflow,integer-divide-by-zero,shift,"
      "float-cast-overflow,vla-bound,builtin,unreachable,null -fno-sanitize-recover=all "
      "-fsanitize-address-use-after-return=never -fno-sanitize-address-use-after-scope");
  const std::vector<std::string> link =
      Arguments{"-fsanitize=address,fuzzer", "copy.o"} + search_runtime.objects + libraries;
  for (const std::vector<std::string>& step :
       {compile + language + Arguments{"-I", search_runtime.directory.path()}, link}) {
    const ProcessResult finished = process_runner_.run(
        {.words = search_runtime.compilers.clang + step, .directory = directory_.path(), .seconds = build_limit});
    build_seconds_ += finished.cpu_seconds;
    if (!finished.succeeded())
      throw Error("its rewritten copy does not build: " + first_error(finished.err) +
                  (finished.err.find("inline asm") != std::string::npos
                       ? "; give --mask for the function that holds this assembly"
                       : ""));
  }
}

Found Searcher::search(std::size_t function, const SearchRequest& search_request) const {
  std::string input =
      std::format("{} {} {} {}\n", function, search_request.seed, search_request.seconds, search_request.extras);
  for (const std::string& stored : search_request.stored)
    input += "! " + stored + "\n";
  for (const std::string& seed : search_request.seeds)
    input += "+ " + seed + "\n";
  const TempDirectory scratch = process_runner_.make_temp_directory();
  const ProcessResult finished = process_runner_.run({.words = {directory_ / "a.out"},
                                                      .directory = scratch.path(),
                                                      .input = input,
                                                      .seconds = search_request.seconds + 30,
                                                      .limit_memory = false});
  Found found = read_found(unit_, finished.out);
  found.cpu_seconds = finished.cpu_seconds;
  if (!finished.succeeded() && found.trials.empty())
    found.dropped.insert(found.dropped.begin(), {"the search did not finish: " + excerpt(finished.err, 3), {}, 1});
  return found;
}

} // namespace shakedown::harvest
