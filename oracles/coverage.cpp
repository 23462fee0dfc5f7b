#include "oracles/coverage.hpp"

#include <boost/algorithm/string.hpp>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <format>
#include <fstream>
#include <set>
#include <sstream>

namespace shakedown {
namespace {

using Json = nlohmann::json;

constexpr const char *gcov_directory = "gcov", *llvm_directory = "llvm";

std::vector<std::string> files_under(const fs::path& directory, std::string_view extension) {
  std::vector<std::string> files;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(directory, absent))
    if (entry.path().extension() == extension)
      files.push_back(entry.path());
  std::ranges::sort(files);
  return files;
}

ProcessResult run_tool(ProcessRunner& process_runner, const TempDirectory& scratch, Arguments words) {
  return process_runner.run(
      {.words = std::move(words), .directory = scratch.path(), .seconds = 1800, .limit_memory = false});
}

/// Only the gcov of the GCC that built a program reads its counts. Their second word names it: "B22*" for 12.2.
std::string gcov_for(const fs::path& counts) {
  std::string header(8, '0');
  std::ifstream(counts, std::ios::binary).read(header.data(), std::ssize(header));
  if (header.starts_with("adcg"))
    std::reverse(header.begin() + 4, header.end());
  const std::string exact = std::format("gcov-{}", (header[4] - 'A') * 10 + header[5] - '0');
  return find_program(exact) ? exact : "gcov";
}

/// Whether each line and function ran, in any of the objects that hold a copy of it.
struct Reached {
  std::map<std::uint64_t, bool> lines;
  std::map<std::string, bool> functions;
};

void add_object(const Json& object, std::map<std::string, Reached>& sources) {
  const fs::path built_in = object.value("current_working_directory", "");
  for (const Json& file : object.at("files")) {
    Reached& reached = sources[(built_in / file.at("file").get<std::string>()).lexically_normal()];
    for (const Json& line : file.at("lines"))
      reached.lines[line.at("line_number")] |= line.at("count") > 0;
    for (const Json& function : file.at("functions"))
      reached.functions[function.at("name")] |= function.at("execution_count") > 0;
  }
}

std::vector<FileCoverage> read_gcov(ProcessRunner& process_runner, const fs::path& prefix) {
  std::map<std::string, Reached> sources;
  for (const fs::path counts : files_under(prefix, ".gcda")) {
    // A test that was itself built with --coverage has left counts too, but its notes went with its scratch folder.
    const fs::path notes = ("/" / counts.lexically_relative(prefix)).replace_extension(".gcno");
    if (!fs::exists(notes))
      continue;
    const TempDirectory scratch = process_runner.make_temp_directory();
    fs::create_symlink(counts, scratch / "object.gcda");
    fs::create_symlink(notes, scratch / "object.gcno");
    const std::string gcov = gcov_for(counts);
    const ProcessResult finished =
        run_tool(process_runner, scratch, {gcov, "--json-format", "--stdout", "object.gcda"});
    const Json object = Json::parse(finished.out, nullptr, false);
    if (!finished.succeeded() || !object.is_object())
      throw Error(std::format("{} cannot read {}; it must be from the GCC that built the compiler, 9 or later:\n{}",
                              gcov, counts.string(), excerpt(finished.err)));
    add_object(object, sources);
  }
  const auto ran = [](const auto& parts) {
    return static_cast<std::uint64_t>(std::ranges::count_if(parts, [](const auto& part) { return part.second; }));
  };
  std::vector<FileCoverage> files;
  for (const auto& [name, reached] : sources)
    files.push_back({name, reached.lines.size(), ran(reached.lines), reached.functions.size(), ran(reached.functions)});
  return files;
}

/// Of the configs' drivers, compilers proper and their shared libraries, those that have LLVM's coverage map.
std::vector<std::string> mapped_programs(ProcessRunner& process_runner, const std::vector<CompilerConfig>& configs) {
  std::set<std::vector<std::string>> compilers;
  std::set<fs::path> programs;
  for (const CompilerConfig& config : configs)
    if (compilers.insert(config.compiler).second)
      for (const std::string& name : compiler_programs(process_runner, config))
        if (const auto program = find_program(name)) {
          programs.insert(fs::canonical(*program));
          std::istringstream libraries(process_runner.ask({"ldd", *program}).out);
          for (std::string line; std::getline(libraries, line);)
            if (const std::size_t start = line.find("=> /"); start != std::string::npos)
              programs.insert(fs::weakly_canonical(line.substr(start + 3, line.rfind(" (") - start - 3)));
        }
  std::vector<std::string> mapped;
  for (const fs::path& program : programs)
    if (boost::contains(process_runner.ask({"readelf", "--sections", "--wide", program}).out, "__llvm_covmap"))
      mapped.push_back(program);
  return mapped;
}

/// Merges the profiles into `all.profdata`, and returns the suffix of the tools that could: each release of LLVM reads
/// only its own.
std::string merge_profiles(ProcessRunner& process_runner, const TempDirectory& scratch,
                           const std::vector<std::string>& profiles) {
  std::vector<std::string> suffixes{""};
  for (const std::string& clang : installed_compilers(load_target("host"), Family::clang))
    suffixes.push_back(boost::erase_first_copy(clang, "clang"));
  std::string complaint = "none is installed";
  for (const std::string& suffix : suffixes) {
    const ProcessResult finished = run_tool(process_runner, scratch,
                                            std::vector<std::string>{"llvm-profdata" + suffix, "merge", "--sparse",
                                                                     "--failure-mode=all", "-o", "all.profdata"} +
                                                profiles);
    if (finished.succeeded())
      return suffix;
    if (finished.end != ProcessResult::End::not_started)
      complaint = excerpt(finished.err, 2);
  }
  throw Error("no llvm-profdata reads the compiler's counts; it must be from the LLVM that built the compiler: " +
              complaint);
}

std::vector<FileCoverage> read_llvm(ProcessRunner& process_runner, const fs::path& directory,
                                    const std::vector<CompilerConfig>& configs) {
  const std::vector<std::string> profiles = files_under(directory, ".profraw");
  const std::vector<std::string> programs =
      profiles.empty() ? std::vector<std::string>{} : mapped_programs(process_runner, configs);
  if (programs.empty())
    return {};
  const TempDirectory scratch = process_runner.make_temp_directory();
  Arguments words{"llvm-cov" + merge_profiles(process_runner, scratch, profiles), "export", "--summary-only",
                  "--instr-profile=all.profdata"};
  for (const std::string& program : programs)
    words.push_back((program == programs[0] ? "" : "--object=") + program);
  const ProcessResult finished = run_tool(process_runner, scratch, words);
  const Json report = Json::parse(finished.out, nullptr, false);
  if (!finished.succeeded() || !report.is_object())
    throw Error(std::format("{} cannot read the compiler's counts:\n{}", words[0], excerpt(finished.err)));
  std::vector<FileCoverage> files;
  for (const Json& file : report.at("data").at(0).at("files")) {
    const Json &lines = file.at("summary").at("lines"), &functions = file.at("summary").at("functions");
    files.push_back(
        {file.at("filename"), lines.at("count"), lines.at("covered"), functions.at("count"), functions.at("covered")});
  }
  return files;
}

} // namespace

std::vector<std::string> coverage_environment(const fs::path& directory) {
  // With %4m, the processes of one program add to a pool of four files, where each would leave a file of its own.
  return {"GCOV_PREFIX=" + (fs::absolute(directory) / gcov_directory).string(), "GCOV_PREFIX_STRIP=0",
          "LLVM_PROFILE_FILE=" + (fs::absolute(directory) / llvm_directory / "%4m.profraw").string()};
}

std::vector<FileCoverage> read_coverage(ProcessRunner& process_runner, const fs::path& directory,
                                        const std::vector<CompilerConfig>& configs) {
  std::vector<FileCoverage> files = read_gcov(process_runner, fs::absolute(directory) / gcov_directory);
  std::ranges::move(read_llvm(process_runner, fs::absolute(directory) / llvm_directory, configs),
                    std::back_inserter(files));
  std::erase_if(files, [](const FileCoverage& file) { return file.lines == 0; });
  if (files.empty())
    throw Error("no compiler wrote coverage counts. Build it with --coverage and keep its .gcno files, or with "
                "-fprofile-instr-generate -fcoverage-mapping and name it in the config, not a script that starts it");
  std::ranges::stable_sort(files, {}, &FileCoverage::file);
  return files;
}

} // namespace shakedown
