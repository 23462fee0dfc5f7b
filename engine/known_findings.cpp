#include "engine/known_findings.hpp"

#include "findings/fault_matching.hpp"
#include "findings/finding_json.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <format>

namespace shakedown {
namespace {

/// An exclusive lock for a read-modify-write of `path`. `replace_file` changes the inode of `path`, so the lock is on
/// `PATH.lock`, which exists while the lock is held.
class UpdateLock {
public:
  explicit UpdateLock(const fs::path& path) : lock_path_(fs::weakly_canonical(path) += ".lock") {
    // The previous holder unlinks the file, so a waiter may wake with the lock of a file that has no name.
    for (struct stat status{}; status.st_nlink == 0;) {
      close_descriptor();
      descriptor_ = open(lock_path_.c_str(), O_RDONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
      if (descriptor_ < 0 || flock(descriptor_, LOCK_EX) != 0 || fstat(descriptor_, &status) != 0) {
        const std::string reason = std::generic_category().message(errno);
        close_descriptor();
        throw Error(std::format("cannot write {}: cannot lock {}: {}", path.string(), lock_path_.string(), reason));
      }
    }
  }
  UpdateLock(const UpdateLock&) = delete;
  UpdateLock& operator=(const UpdateLock&) = delete;
  ~UpdateLock() {
    unlink(lock_path_.c_str());
    close_descriptor();
  }

private:
  void close_descriptor() const {
    if (descriptor_ >= 0)
      close(descriptor_);
  }

  fs::path lock_path_;
  int descriptor_ = -1;
};

} // namespace

bool KnownFindings::contains(const Finding& finding) const {
  return std::ranges::any_of(findings_,
                             [&](const Finding& known) { return same_fault(finding, known) && !is_fixed(known); });
}

bool KnownFindings::is_fixed(const Finding& known) const {
  const std::string key = std::format("known finding {} {:x}", known.id, hash_sources(known));
  if (executor_ == nullptr)
    return store_.setting(key) == "fixed";
  const std::vector<CompilerConfig>& configs = executor_->configs();
  const auto config = std::ranges::find_if(configs, [&](const CompilerConfig& other) { return known.is_of(other); });
  const bool passes = config != configs.end() && executor_->is_fixed(known, *config);
  store_.set_setting(key, passes ? "fixed" : "open");
  return passes;
}

std::size_t append_known_findings(const fs::path& path, Store& store) {
  const UpdateLock lock(path);
  std::vector<Finding> findings = fs::exists(path) ? load_known_findings(path) : std::vector<Finding>();
  for (Finding& finding : store.findings())
    if (!finding.fixed && !KnownFindings(findings, store, nullptr).contains(finding))
      findings.push_back(std::move(finding));
  save_known_findings(path, findings);
  return findings.size();
}

} // namespace shakedown
