#pragma once

#include "targets/runners.hpp"

namespace shakedown {

/// A user's file of devices.
struct DeviceFile {
  fs::path path;
  std::vector<std::string> tags{}; ///< that each of `devices` has
  std::vector<Device> devices{};
  fs::path locks{};
  double probe_interval = 60, patience = 900; ///< in seconds

  /// If set, a device is used only while this gives a token for its name, which is then held for the run. So it can be
  /// shared with other machines. Thread-safe.
  std::function<std::shared_ptr<void>(const std::string& name)> lease{};
  /// If set, says whether a person has taken the device out. Thread-safe.
  std::function<bool(const std::string& name)> is_out{};
};

/// The devices that have all of `tags`. Throws `Error` for a mistake in the file, or if none is left.
DeviceFile load_devices(const std::string& path, const std::vector<std::string>& tags);

} // namespace shakedown
