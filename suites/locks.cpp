#include "suites/locks.hpp"

#include "support/strings.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <fcntl.h>
#include <format>
#include <pwd.h>
#include <set>
#include <sys/file.h>
#include <unistd.h>

namespace shakedown {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Lock, holder, since, wanted_by)

namespace {

constexpr int locks_format = 1;

fs::path locks_file(const Suite& suite) { return suite.directory / ".locks.json"; }

void write_locks(const Suite& suite, const std::map<std::string, Lock>& locks) {
  if (locks.empty())
    fs::remove(locks_file(suite));
  else
    replace_file(locks_file(suite), nlohmann::json{{"format", locks_format}, {"locks", locks}}.dump(2) + "\n");
}

} // namespace

EditTurn::EditTurn(const Suite& suite) : descriptor_(open(suite.directory.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (descriptor_ < 0 || flock(descriptor_, LOCK_EX) != 0)
    throw Error(std::format("cannot lock {}: {}", suite.directory.string(), std::generic_category().message(errno)));
}

EditTurn::~EditTurn() { close(descriptor_); }

std::map<std::string, Lock> read_locks(const Suite& suite) {
  const fs::path file = locks_file(suite);
  if (!fs::exists(file))
    return {};
  try {
    const nlohmann::json json = nlohmann::json::parse(read_file(file));
    if (json.at("format").get<int>() > locks_format)
      throw Error(file.string() + " was written by a newer shakedown");
    return json.at("locks");
  } catch (const nlohmann::json::exception& error) {
    throw Error(std::format("{} is damaged; remove it to drop every lock: {}", file.string(), error.what()));
  }
}

Editor::Editor(const Suite& suite, std::string user, std::function<void(const std::string&)> tell_holder)
    : suite_(suite), user_(std::move(user)), tell_holder_(std::move(tell_holder)) {
  if (user_.empty())
    throw Error("an editor needs a name");
}

void Editor::refuse_if_held(std::map<std::string, Lock>& locks, std::span<const Test* const> tests) const {
  for (const Test* test : tests) {
    const auto found = locks.find(test->id);
    if (found == locks.end() || found->second.holder == user_)
      continue;
    Lock& lock = found->second;
    if (std::ranges::count(lock.wanted_by, user_) == 0) {
      lock.wanted_by.push_back(user_);
      write_locks(suite_, locks);
      tell_holder_(
          std::format("{}: {} wants to edit the test '{}', which you have locked", lock.holder, user_, test->id));
    }
    throw Error(std::format("the test '{}' has been locked by {} since {}", test->id, lock.holder, lock.since));
  }
}

void Editor::lock(std::span<const Test* const> tests) {
  const EditTurn turn(suite_);
  std::map<std::string, Lock> locks = read_locks(suite_);
  refuse_if_held(locks, tests);
  const Lock mine{user_, format_utc("%F %R UTC")};
  for (const Test* test : tests)
    locks.try_emplace(test->id, mine);
  write_locks(suite_, locks);
}

void Editor::unlock(std::span<const Test* const> tests, bool force) {
  const EditTurn turn(suite_);
  std::map<std::string, Lock> locks = read_locks(suite_);
  if (!force)
    refuse_if_held(locks, tests);
  std::set<std::string> told{user_};
  for (const Test* test : tests)
    if (const auto lock = locks.extract(test->id); lock && told.insert(lock.mapped().holder).second)
      tell_holder_(std::format("{}: {} has broken your lock on the test '{}'", lock.mapped().holder, user_, test->id));
  write_locks(suite_, locks);
}

std::string Editor::save(const Test& test, const fs::path& file, const std::string& version, const std::string& text) {
  const auto has_file = [&](const Test* other) {
    return other != nullptr && std::ranges::count(files_of(*other), file.string()) > 0;
  };
  if (!has_file(&test))
    throw Error(std::format("{} is no file of the test '{}'", file.string(), test.id));
  const EditTurn turn(suite_);
  std::map<std::string, Lock> locks = read_locks(suite_);
  // Tests may share a file.
  std::vector<const Test*> sharers;
  for (const auto& [id, lock] : locks)
    if (has_file(suite_.find(id)))
      sharers.push_back(suite_.find(id));
  refuse_if_held(locks, sharers);
  if (version_of(read_file(file)) != version)
    throw Error(std::format("{} has been changed by someone else since you opened it", file.string()));
  replace_file(file, text);
  return version_of(text);
}

std::vector<std::string> files_of(const Test& test) {
  return test.settings.empty() ? test.sources : test.sources + Arguments{test.settings};
}

std::string version_of(std::string_view text) { return std::format("{:016x}", hash_bytes(text)); }

std::string login_name() {
  const passwd* entry = getpwuid(getuid()); // NOLINT(concurrency-mt-unsafe): start-up only
  return entry != nullptr ? entry->pw_name : std::to_string(getuid());
}

} // namespace shakedown
