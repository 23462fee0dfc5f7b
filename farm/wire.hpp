// What coordinators and workers send each other, as CBOR. Both sides have the same version of shakedown.

#pragma once

#include "farm/worker_registry.hpp"
#include "findings/json_forms.hpp"

namespace shakedown {

using Json = nlohmann::json;

/// One of a run's queues. It has one for each set of needs, so a worker takes only what it can run, and a new
/// coordinator can ignore earlier runs.
struct Queue {
  std::string name; ///< RUN.QUEUE
  Needs needs;
  bool is_urgent = false;
};

/// A coordinator's lease, which it renews every second. Workers take a run's work only while this is there.
struct RunInfo {
  std::vector<Queue> queues{};
  bool is_out_of_time = false;
};

struct Item {
  std::uint64_t id = 0;
  std::string run, queue;
  std::string request;              ///< encoded
  std::string stowed{};             ///< in place of `request`, if that is large
  std::uint64_t tries = 0;          ///< that are left
  std::vector<std::string> avoid{}; ///< workers that have failed at it, while there are others
  std::uint64_t bounces = 0;
  double rest = 0; ///< how long a worker that keeps failing stays out
};

struct Answer {
  enum class Kind : std::uint8_t {
    done,
    partial, ///< some of it was not run, so it is worth one try on another worker
    failed,  ///< it may still have a value, with the causes
    lost,    ///< its tries have returned nothing
  };
  std::uint64_t id = 0;
  Kind kind = Kind::done;
  std::string worker{}, trouble{};
  std::string value{}, stowed{}; ///< as an item's request
  double cpu_seconds = 0;
};

/// Anything larger is stowed, since a server takes messages of 1 MB by default.
constexpr std::size_t max_inline_bytes = 256 << 10;

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CompilerOffer, version, hash)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DeviceOffer, name, target, tags, trouble, is_out)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(WorkerInfo, name, version, jobs, busy, done, compilers, targets, devices,
                                   allows_commands, trouble, is_out)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Needs::Tool, target, compiler, hash)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Needs, version, tools, device_tags, commands)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Queue, name, needs, is_urgent)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RunInfo, queues, is_out_of_time)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Item, id, run, queue, request, stowed, tries, avoid, bounces, rest)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Answer, id, kind, worker, trouble, value, stowed, cpu_seconds)

inline std::string encode(const Json& json) {
  std::string bytes;
  Json::to_cbor(json, bytes);
  return bytes;
}

inline Json decode(const std::string& bytes) { return Json::from_cbor(bytes); }

/// Empty for what another version, or another program, has written.
template <class T>
std::optional<T> try_decode(const std::string& bytes) {
  try {
    return decode(bytes).get<T>();
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

} // namespace shakedown
