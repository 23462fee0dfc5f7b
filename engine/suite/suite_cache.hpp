// Suites that a long-lived process keeps loaded, and edits for people who may touch nothing else on its machine.

#pragma once

#include "suites/concepts.hpp"
#include "suites/locks.hpp"

#include <chrono>
#include <future>
#include <mutex>

namespace shakedown {

/// Whether `path` lies in the suite's folder, once every link is followed.
bool is_inside(const Suite& suite, const fs::path& path);

/// A view, with each concept's tests.
struct Graph {
  View view;
  std::vector<std::vector<const Test*>> tests{};
};

/// One suite. Each call throws `Error` sooner than read or write a view, a lock or a test's file outside its folder.
/// Thread-safe.
class LoadedSuite {
public:
  explicit LoadedSuite(const fs::path& path) : suite_(load_suite(path)) {}

  const Suite& suite() const { return suite_; }
  const Test& test(const std::string& id) const;
  std::vector<std::string> views() const;
  /// As the view's file now has it.
  std::shared_ptr<const Graph> graph(const std::string& view);
  std::map<std::string, Lock> locks() const;
  void edit(const ViewEdit& edit) const;
  /// As `Editor::save`, but the file is put back if the suite would no longer load.
  void save(Editor& editor, const Test& test, const fs::path& file, const std::string& version,
            const std::string& text) const;
  /// Call this before making an `Editor`.
  void require_editable() const;

private:
  void require_own(const fs::path& path) const;
  void require_view(const std::string& view) const;

  Suite suite_;
  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<const Graph>> graphs_;
};

/// A suite that loads at once is loaded for every use. A larger one is kept, and while it is in use it is loaded again
/// in the background, for at most a twentieth of the time. Thread-safe.
class SuiteCache {
public:
  /// Throws `Error` if the suite has a mistake.
  std::shared_ptr<LoadedSuite> open(const fs::path& path);
  /// The next use will wait for a fresh load.
  void forget(const fs::path& path);

private:
  using Clock = std::chrono::steady_clock;
  struct Loaded {
    std::shared_ptr<LoadedSuite> suite;
    Clock::time_point end;
    Clock::duration took;
  };
  struct Slot {
    std::mutex mutex;
    std::optional<Loaded> now;
    std::future<Loaded> next;
  };
  static Loaded load(const fs::path& path);
  Slot& slot_of(const fs::path& path);

  std::mutex mutex_;
  std::map<fs::path, Slot> slots_;
};

} // namespace shakedown
