#include "strategies/cases/corpus.hpp"

#include "generators/mutate.hpp"
#include "oracles/program_oracle.hpp"

#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>
#include <format>

namespace shakedown {
namespace {

constexpr std::uintmax_t max_file_bytes = 256 << 10;
constexpr std::size_t max_kept = 400;
/// Importing a file costs about as much as a check, so each serves several cases in a row.
constexpr std::uint64_t cases_per_file = 10, tries_per_file = 4, max_files_tried = 300;

} // namespace

Corpus::Corpus(Checker& checker, const std::vector<std::string>& directories) : checker_(checker) {
  if (directories.empty())
    throw Error("the mutate generator needs C files to start from; name their folder with --corpus");
  for (const std::string& directory : directories) {
    if (!fs::is_directory(directory))
      throw Error(std::format("the corpus {} is not a folder", directory));
    std::vector<fs::path> found;
    for (const fs::directory_entry& entry :
         fs::recursive_directory_iterator(fs::absolute(directory), fs::directory_options::skip_permission_denied))
      if (boost::iequals(entry.path().extension().string(), ".c") && entry.is_regular_file() &&
          entry.file_size() <= max_file_bytes)
        found.push_back(entry.path());
    if (found.empty())
      throw Error(std::format("the corpus {} holds no .c file of at most {} KB", directory, max_file_bytes >> 10));
    std::ranges::sort(found);
    files_.insert(files_.end(), found.begin(), found.end());
  }
}

std::shared_ptr<const Program> Corpus::import(const Group& group, const fs::path& path) {
  const CompilerConfig& first = *group.configs[0];
  CompilerConfig reader = first.with_flags(language_flags(first.flags) + Arguments{"-iquote", path.parent_path()});
  reader.model = group.model;

  return read_subject(checker_, reader, {{{"seed.c", read_text(path)}}}, 0).program;
}

std::shared_ptr<const Program> Corpus::seed_program(const Group& group, std::uint64_t seed, std::uint64_t draw) {
  RandomSource random_source(seed + 3, draw);
  for (std::uint64_t tried = 0; tried < max_files_tried + 10 * files_.size(); ++tried) {
    const Key key{group.configs[0], random_source.below(files_.size())};
    std::unique_lock lock(mutex_);
    if (!imported_.contains(key)) {
      lock.unlock();
      std::shared_ptr<const Program> program = import(group, files_[key.second]);
      lock.lock();
      if (imported_.emplace(key, program).second && program)
        kept_.push_back(key);
    }
    std::shared_ptr<const Program> program = imported_[key];
    for (; kept_.size() > max_kept; kept_.pop_front())
      imported_.erase(kept_.front());
    if (program)
      return program;
  }
  throw Error(
      std::format("no file of the corpus can be imported; 'shakedown check {}' says why for one", files_[0].string()));
}

Case Corpus::generate(const Group& group, std::uint64_t seed, std::uint64_t number) {
  if (!group.features.gnu)
    throw Error("the mutate generator needs GCC or Clang, and no flag such as -mgeneral-regs-only; choose others with "
                "--generator");
  RandomSource random_source(seed, number);
  // Where a file gives nothing, those that the bundle's other cases need anyway take its place.
  const std::uint64_t draw = number / cases_per_file, first = draw - draw % 10;
  const auto nth = [&](std::uint64_t next) {
    return seed_program(group, seed, next < 10 ? first + (draw + next) % 10 : ~(draw + next));
  };
  for (std::uint64_t next = 0; next < max_files_tried; ++next) {
    const std::shared_ptr<const Program> program = nth(next), donor = nth(random_source.below(10));
    for (std::uint64_t tries = 0; tries < tries_per_file; ++tries)
      if (std::optional<Case> test = mutated_case(random_source, *program, *donor, group.features))
        return std::move(*test);
  }
  throw Error("no function of the corpus runs without undefined behaviour, or within the interpreter's limits");
}

} // namespace shakedown
