// The farm's streams and buckets on a NATS server. JetStream keeps the queues, the deadlines and the leases.

#pragma once

#include "engine/executor.hpp"

namespace shakedown {

/// Nothing answers at the farm's address.
struct NoServer : Unavailable {
  using Unavailable::Unavailable;
};

/// A connection that comes back by itself. A call throws `Unavailable` while the server cannot be reached. Thread-safe,
/// except that only one thread may `take`.
class Bus {
public:
  /// Work queues. Subjects are `shakedown.work.RUN.QUEUE` and `shakedown.done.RUN`.
  enum class Stream : std::uint8_t { work, done };
  /// An entry lasts `lease_seconds` in `live`, a day in `data`, and for ever in `orders`.
  enum class Bucket : std::uint8_t { live, data, orders };
  static constexpr int lease_seconds = 10;

  struct Message {
    std::string body, reply;
    std::uint64_t deliveries;
  };

  /// Takes credentials and TLS files from the environment; docs/farm.md lists the variables. Throws `Error`.
  Bus(const std::string& url, const std::string& client);
  ~Bus();

  /// Creates the streams and buckets that the server lacks.
  void prepare();
  /// `queue` is RUN.QUEUE for work, and RUN for results. A message comes again if it is not acknowledged or touched
  /// within `deadline` seconds.
  void open_queue(Stream stream, const std::string& queue, double deadline);
  /// Its messages, whether they wait or are out. Empty if there is no such queue.
  std::optional<std::uint64_t> backlog(Stream stream, const std::string& queue);
  void publish(Stream stream, const std::string& queue, std::string_view bytes);
  std::optional<Message> take(Stream stream, const std::string& queue, int wait_milliseconds = 0);
  void acknowledge(const Message& message) { answer(message, "+ACK"); }
  void touch(const Message& message) { answer(message, "+WPI"); }
  /// Removes a run's queues and data.
  void forget_run(const std::string& run);

  void put(Bucket bucket, const std::string& key, std::string_view bytes);
  std::optional<std::string> get(Bucket bucket, const std::string& key);
  /// The entries whose keys are `prefix`, a dot and more, by that rest.
  std::map<std::string, std::string> entries(Bucket bucket, const std::string& prefix);
  void erase(Bucket bucket, const std::string& key);
  /// Writes the entry only if it has that revision, which is 0 for none. Returns its new revision.
  std::optional<std::uint64_t> swap(Bucket bucket, const std::string& key, std::string_view bytes,
                                    std::uint64_t revision);

  /// Stores bytes of any size as a run's data, and returns their name.
  std::string stow(const std::string& run, std::string_view bytes);
  std::string fetch(const std::string& name);

private:
  struct Handles;
  void answer(const Message& message, const char* word);
  void purge(const std::string& stream, const std::string& subject);

  std::unique_ptr<Handles> handles_;
};

/// `url` without any user and password.
std::string public_url(const std::string& url);
/// Any name, as one part of a key or a subject.
std::string key_part(const std::string& name);

} // namespace shakedown
