#include "harvest/suite.hpp"

#include "harvest/doubles.hpp"
#include "harvest/report.hpp"
#include "harvest/search.hpp"
#include "support/strings.hpp"

#include <algorithm>
#include <fcntl.h>
#include <format>
#include <sys/file.h>
#include <unistd.h>

namespace shakedown::harvest {
namespace {

constexpr const char *record_file = "harvest.json", *mark_file = "sd_test.h";
constexpr std::string_view notice = "Written by shakedown harvest";

/// The last line of a generated test, which shows whether `body` has been edited since.
std::string make_checksum_line(const fs::path& path, std::string_view body) {
  const std::string text = std::format("checksum {:016x}", hash_bytes(body));
  return path.extension() == ".toml" ? "# " + text + "\n" : "/* " + text + " */\n";
}

/// Moves a test that a user has edited to NAME.edited, or NAME.edited.1 and so on, unless it equals `new_body`.
void preserve_edited_test(const fs::path& path, std::string_view new_body) {
  const std::string text = fs::is_regular_file(path) ? read_text(path) : "";
  const std::string body = text.substr(0, text.rfind('\n', text.size() - 2) + 1);
  if (text.empty() || text == new_body || text == body + make_checksum_line(path, body))
    return;
  fs::path backup = path.string() + ".edited";
  for (int number = 1; fs::exists(backup); ++number)
    backup = std::format("{}.edited.{}", path.string(), number);
  fs::rename(path, backup);
}

void write_test_file(const fs::path& path, const std::string& body) {
  preserve_edited_test(path, body);
  replace_file(path, body + make_checksum_line(path, body));
}

std::string test_text(const std::string& name, const Harvested& function, const std::vector<const Case*>& cases) {
  std::string text =
      std::format("/* {}: how {} behaved. */\n#include \"unit.h\"\n\n{}", notice, name, function.pointer);
  std::string calls;
  std::map<std::string, long> assumptions = function.assumptions;
  for (const Case* test : cases) {
    text +=
        std::format("\nstatic void case_{}(void) {{\n  {}\n}}\n", test->id, join(test->setup + test->checks, "\n  "));
    calls += std::format("  SD_RUN({});\n", test->id);
    if (test->uses_layout)
      assumptions.insert({{"sizeof(long)", sizeof(long)}, {"sizeof(void *)", sizeof(void*)}});
  }
  for (const auto& [expression, value] : assumptions)
    calls += std::format("  SD_ASSUME({}, {});\n", expression, value);
  return text + std::format("\nint main(void) {{\n{}  return sd_failures != 0;\n}}\n", calls);
}

std::string settings_text(const Record& record, const std::vector<const Case*>& cases) {
  return std::format("# {}.\nflags = {}\n{}", notice, json_string(record.flags),
                     std::ranges::any_of(cases, &Case::needs_hardware) ? "sources = [\"../sd_hardware.c\"]\n" : "");
}

/// The name of the file that `path` is or, for a temporary file of `replace_file`, was to become.
std::string get_final_name(const fs::path& path) { return path.extension() == ".part" ? path.stem() : path.filename(); }

/// True too for an empty directory, and for one whose first harvest was killed before it wrote `mark_file`.
bool is_suite_directory(const fs::path& directory) {
  const std::vector<fs::path> entries(fs::directory_iterator(directory), {});
  return fs::exists(directory / mark_file) || std::ranges::all_of(entries, [](const fs::path& entry) {
           const std::string name = get_final_name(entry);
           return name.starts_with("sd_") && harvest_suite_files().contains(name);
         });
}

/// True too for a directory whose harvest was killed before it wrote `record_file`.
bool is_unused_record_directory(const fs::path& directory) {
  return !fs::exists(directory) || (fs::is_directory(directory) &&
                                    std::ranges::all_of(fs::directory_iterator(directory), [](const fs::path& entry) {
                                      return get_final_name(entry) == record_file;
                                    }));
}

} // namespace

Suite::Suite(const fs::path& directory) : directory_(fs::weakly_canonical(fs::absolute(directory))) {
  if (fs::exists(directory_))
    load_records();
}

Suite::~Suite() {
  if (lock_descriptor_ >= 0)
    close(lock_descriptor_);
}

void Suite::lock(const ProcessRunner& process_runner, const std::function<void()>& on_wait) {
  fs::create_directories(directory_);
  lock_descriptor_ = open(directory_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  for (bool has_waited = false; lock_descriptor_ < 0 || flock(lock_descriptor_, LOCK_EX | LOCK_NB) != 0;
       has_waited = true) {
    if (errno != EWOULDBLOCK)
      throw Error(std::format("cannot lock {}: {}", directory_.string(), std::generic_category().message(errno)));
    if (!has_waited)
      on_wait();
    process_runner.throw_if_interrupted(100);
  }
  load_records();
}

void Suite::load_records() {
  if (!fs::is_directory(directory_) || !is_suite_directory(directory_))
    throw Error(
        std::format("{} is neither an empty folder nor a harvested suite; choose another --out", directory_.string()));
  records.clear();
  for (const fs::directory_entry& entry : fs::directory_iterator(directory_))
    if (entry.is_directory() && fs::exists(entry.path() / record_file))
      records[entry.path().filename()] = read_record(entry.path() / record_file);
}

std::string Suite::name_for(const fs::path& source) {
  const std::string relative = fs::relative(source, directory_);
  for (const auto& [name, record] : records)
    if (record.source == relative)
      return name;
  std::string stem = source.stem();
  std::ranges::replace_if(stem, [](unsigned char c) { return std::isalnum(c) == 0 && c != '-'; }, '_');
  std::string name = stem;
  for (int number = 2; records.contains(name) || !is_unused_record_directory(directory_ / name); ++number)
    name = std::format("{}-{}", stem, number);
  records[name].source = relative;
  return name;
}

void Suite::write_header(const std::string& name, const Subject& subject) const {
  std::vector<fs::path> files;
  for (const fs::path& file : subject.files)
    files.push_back(fs::relative(file, directory_ / name));
  fs::create_directories(directory_ / name);
  write_record(directory_ / name / record_file, records.at(name)); // first, as it claims the directory for the source
  replace_file(
      directory_ / name / "unit.h",
      std::format(
          "/* {}: the original code, with its calls sent to doubles. */\n#pragma once\n{}#include \"../{}\"\n\n{}",
          notice, including(subject.macros, files), mark_file, doubles_for_tests(subject.unit)));
}

void Suite::write_tests(const std::string& name) const {
  const Record& record = records.at(name);
  const fs::path directory = directory_ / name;
  fs::create_directories(directory);
  write_record(directory / record_file, record);
  std::set<fs::path> written;
  for (const auto& [function_name, function] : record.functions) {
    std::map<std::string, std::vector<const Case*>> files;
    for (const Case& test : function.cases)
      files["test_" + function_name + (test.is_alone ? "-" + test.id : test.watches ? "-shared" : "")].push_back(&test);
    for (const auto& [stem, cases] : files) {
      // The settings come first, so that a killed harvest leaves no test without its flags.
      write_test_file(*written.insert(directory / (stem + ".toml")).first, settings_text(record, cases));
      write_test_file(*written.insert(directory / (stem + ".c")).first, test_text(function_name, function, cases));
    }
  }
  for (const fs::path& file : std::vector<fs::path>(fs::directory_iterator(directory), {}))
    if (file.filename().string().starts_with("test_") && !written.contains(file) && fs::is_regular_file(file) &&
        (file.extension() == ".c" || file.extension() == ".toml") && read_file(file).find(notice) < 4) {
      preserve_edited_test(file, "");
      fs::remove(file);
    }
}

void Suite::write_shared() const {
  for (const auto& [name, text] : harvest_suite_files())
    if (name != "suite.toml" || !fs::exists(directory_ / name)) // the user may add to that one
      replace_file(directory_ / name, text);
  replace_file(directory_ / "report.md", report(records));
}

} // namespace shakedown::harvest
