#include "engine/suite/suite_cache.hpp"

#include "engine/suite/run.hpp"

#include <algorithm>
#include <format>

namespace shakedown {

bool is_inside(const Suite& suite, const fs::path& path) {
  std::error_code error;
  const fs::path real = fs::weakly_canonical(path, error);
  return !error && std::ranges::mismatch(suite.directory, real).in1 == suite.directory.end();
}

void LoadedSuite::require_own(const fs::path& path) const {
  if (!is_inside(suite_, path))
    throw Error(std::format("{} leads outside the suite", path.lexically_relative(suite_.directory).string()));
}

void LoadedSuite::require_view(const std::string& view) const {
  if (suite_.path != suite_.directory)
    throw Error("a suite of one file has no concepts");
  require_own(suite_.directory / "concepts" / (view + ".toml"));
}

void LoadedSuite::require_editable() const {
  require_own(suite_.directory / ".locks.json");
  require_own(suite_.directory / "suite.toml");
}

const Test& LoadedSuite::test(const std::string& id) const {
  const Test* found = suite_.find(id);
  if (found == nullptr)
    throw Error(std::format("there is no test '{}' in {}", id, suite_.path.string()));
  return *found;
}

std::vector<std::string> LoadedSuite::views() const {
  return suite_.path == suite_.directory && is_inside(suite_, suite_.directory / "concepts")
             ? view_names(suite_)
             : std::vector<std::string>{};
}

std::shared_ptr<const Graph> LoadedSuite::graph(const std::string& view) {
  require_view(view);
  Graph fresh{load_view(suite_, view)};
  if (fresh.view.concepts.empty())
    return std::make_shared<const Graph>(std::move(fresh));
  const std::scoped_lock lock(mutex_);
  std::shared_ptr<const Graph>& kept = graphs_[view];
  if (kept && kept->view.concepts == fresh.view.concepts)
    return kept;
  // An edit leaves most concepts, and all below them, as they were.
  const auto is_kept = [&](const Concept* own) { return std::ranges::count(kept->view.concepts, *own) > 0; };
  for (const Concept& own : fresh.view.concepts)
    fresh.tests.push_back(
        kept && std::ranges::all_of(fresh.view.below(own.name), is_kept)
            ? kept->tests[static_cast<std::size_t>(&kept->view.at(own.name) - kept->view.concepts.data())]
            : tests_of(suite_, fresh.view, own.name));
  return kept = std::make_shared<const Graph>(std::move(fresh));
}

std::map<std::string, Lock> LoadedSuite::locks() const {
  require_own(suite_.directory / ".locks.json");
  return read_locks(suite_);
}

void LoadedSuite::edit(const ViewEdit& edit) const {
  for (const std::string& view :
       Arguments{edit.view} + (edit.action == "copy" ? edit.operands : std::vector<std::string>{}))
    require_view(view);
  edit_view(suite_, edit);
}

void LoadedSuite::save(Editor& editor, const Test& test, const fs::path& file, const std::string& version,
                       const std::string& text) const {
  require_own(file);
  const std::string before = read_file(file), saved = editor.save(test, file, version, text);
  try {
    if (std::map<std::string, std::string> names; file == test.settings) // a source's text cannot stop a load
      load_suites({suite_.path}, names);
  } catch (const Error& error) {
    editor.save(test, file, saved, before);
    throw Error(std::format("not saved, as the suite would not load: {}", error.what()));
  }
}

SuiteCache::Loaded SuiteCache::load(const fs::path& path) {
  const Clock::time_point start = Clock::now();
  const auto suite = std::make_shared<LoadedSuite>(path);
  for (const std::string& view : suite->views())
    try {
      suite->graph(view);
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): whoever asks for that view is told
    }
  return {suite, Clock::now(), Clock::now() - start};
}

SuiteCache::Slot& SuiteCache::slot_of(const fs::path& path) {
  const std::scoped_lock lock(mutex_);
  return slots_[path];
}

std::shared_ptr<LoadedSuite> SuiteCache::open(const fs::path& path) {
  using namespace std::chrono_literals;
  Slot& slot = slot_of(path);
  const std::scoped_lock lock(slot.mutex);
  if (slot.next.valid() && slot.next.wait_for(0s) == std::future_status::ready) {
    slot.now.reset(); // in case it has failed
    slot.now = slot.next.get();
  }
  if (!slot.now || slot.now->took < 50ms)
    slot.now = load(path);
  else if (!slot.next.valid() && Clock::now() - slot.now->end > 20 * slot.now->took)
    slot.next = std::async(std::launch::async, load, path);
  return slot.now->suite;
}

void SuiteCache::forget(const fs::path& path) {
  Slot& slot = slot_of(path);
  const std::scoped_lock lock(slot.mutex);
  slot.next = {};
  slot.now.reset();
}

} // namespace shakedown
