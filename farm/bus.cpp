#include "farm/bus.hpp"

#include <boost/algorithm/string.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <nats/nats.h>

#include <array>
#include <format>
#include <regex>
#include <span>

namespace shakedown {

/// One of the library's objects, which a call writes through `out`.
template <class T, void (*destroy)(T*)>
class Owned {
public:
  Owned() = default;
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() { destroy(object_); }
  T** out() { return &object_; }
  T* operator->() const { return object_; }
  operator T*() const { return object_; } // NOLINT(google-explicit-constructor)

private:
  T* object_ = nullptr;
};

namespace {

constexpr std::int64_t second = 1'000'000'000, day = 86400 * second;
constexpr int request_milliseconds = 3000;
constexpr std::array stream_names{"SHAKEDOWN_WORK", "SHAKEDOWN_DONE"};
constexpr std::array subject_starts{"shakedown.work.", "shakedown.done."};
constexpr std::array bucket_names{"shakedown-live", "shakedown-data", "shakedown-orders"};

template <class Enum>
std::size_t at(Enum value) {
  return static_cast<std::size_t>(value);
}

std::string last_error(natsStatus status) {
  const char* text = nats_GetLastError(nullptr);
  const std::string detail = text != nullptr ? text : "";
  // It starts with a place in the library's source.
  const std::size_t start = detail.find("): ");
  return start != std::string::npos && start + 3 < detail.size() ? detail.substr(start + 3)
                                                                 : natsStatus_GetText(status);
}

void check(natsStatus status) {
  if (status != NATS_OK)
    throw Unavailable("the NATS server: " + last_error(status));
}

const char* variable(const char* name) {
  const char* value = std::getenv(name); // NOLINT(concurrency-mt-unsafe): nothing sets these
  return value != nullptr && *value != 0 ? value : nullptr;
}

/// The token that scripts/start-farm-server made for this user, if `url` is on loopback and has no credentials.
std::optional<std::string> read_local_token(const std::string& url) {
  static const std::regex loopback(R"(nats://(localhost|127\.0\.0\.1|\[::1\])(:\d+)?/?)", std::regex::icase);
  const char* base = variable("XDG_CONFIG_HOME") != nullptr ? variable("XDG_CONFIG_HOME") : variable("HOME");
  if (base == nullptr || !std::regex_match(url.substr(0, 100), loopback))
    return std::nullopt;
  const fs::path path =
      fs::path(base) / (variable("XDG_CONFIG_HOME") != nullptr ? "" : ".config") / "shakedown/farm-token";
  std::error_code unreadable;
  return fs::is_regular_file(path, unreadable) ? std::optional(boost::trim_copy(read_file(path))) : std::nullopt;
}

void set_security(natsOptions* options, const std::string& url) {
  for (const char* name : {"NATS_CREDS", "NATS_CA", "NATS_CERT", "NATS_KEY"})
    if (variable(name) != nullptr && !fs::is_regular_file(variable(name)))
      throw Error(std::format("{} names {}, which is no file", name, variable(name)));
  if (variable("NATS_USER") != nullptr)
    check(natsOptions_SetUserInfo(options, variable("NATS_USER"), variable("NATS_PASSWORD")));
  if (variable("NATS_TOKEN") != nullptr)
    check(natsOptions_SetToken(options, variable("NATS_TOKEN")));
  else if (const auto token = read_local_token(url);
           token && variable("NATS_USER") == nullptr && variable("NATS_CREDS") == nullptr)
    check(natsOptions_SetToken(options, token->c_str()));
  if (variable("NATS_CREDS") != nullptr)
    check(natsOptions_SetUserCredentialsFromFiles(options, variable("NATS_CREDS"), nullptr));
  if (variable("NATS_CERT") != nullptr)
    check(natsOptions_LoadCertificatesChain(options, variable("NATS_CERT"),
                                            variable(variable("NATS_KEY") != nullptr ? "NATS_KEY" : "NATS_CERT")));
  if (!boost::istarts_with(url, "tls://") && variable("NATS_CA") == nullptr && variable("NATS_CERT") == nullptr)
    return;
  check(natsOptions_SetSecure(options, true));
  if (variable("NATS_CA") != nullptr)
    check(natsOptions_LoadCATrustedCertificates(options, variable("NATS_CA")));
  // Unless it is told the name, the library accepts a certificate for any host.
  const std::string plain = public_url(url), place = plain.substr(plain.find("://") + 3);
  check(natsOptions_SetExpectedHostname(options, place.substr(0, place.find_first_of(":,/")).c_str()));
}

std::string consumer_of(const std::string& queue) { return boost::replace_all_copy(queue, ".", "_"); }

} // namespace

struct Bus::Handles {
  Owned<natsConnection, natsConnection_Destroy> connection;
  Owned<jsCtx, jsCtx_Destroy> jetstream;
  std::array<Owned<kvStore, kvStore_Destroy>, bucket_names.size()> buckets;
  Owned<natsInbox, natsInbox_Destroy> inbox;
  Owned<natsSubscription, natsSubscription_Destroy> deliveries;
};

Bus::Bus(const std::string& url, const std::string& client) : handles_(std::make_unique<Handles>()) {
  if (!boost::istarts_with(url, "nats://") && !boost::istarts_with(url, "tls://"))
    throw Error(std::format("the farm '{}' must start with nats:// or tls://", public_url(url)));
  try {
    Owned<natsOptions, natsOptions_Destroy> options;
    check(natsOptions_Create(options.out()));
    check(natsOptions_SetURL(options, url.c_str()));
    check(natsOptions_SetName(options, client.c_str()));
    check(natsOptions_SetSendAsap(options, true));
    check(natsOptions_SetMaxReconnect(options, -1));
    check(natsOptions_SetReconnectWait(options, 500));
    check(natsOptions_SetPingInterval(options, 5000));
    set_security(options, url);
    const natsStatus status = natsConnection_Connect(handles_->connection.out(), options);
    if (status == NATS_NO_SERVER || status == NATS_TIMEOUT)
      throw NoServer(std::format("no NATS server answers at {}", public_url(url)));
    check(status);
    jsOptions settings;
    jsOptions_Init(&settings);
    settings.Wait = request_milliseconds;
    check(natsConnection_JetStream(handles_->jetstream.out(), handles_->connection, &settings));
    check(natsInbox_Create(handles_->inbox.out()));
    check(natsConnection_SubscribeSync(handles_->deliveries.out(), handles_->connection, handles_->inbox));
    if (Owned<jsAccountInfo, jsAccountInfo_Destroy> report_details;
        js_GetAccountInfo(report_details.out(), handles_->jetstream, nullptr, nullptr) != NATS_OK)
      throw Unavailable("the NATS server has no JetStream for this account; start it with -js");
    prepare();
    for (std::size_t bucket = 0; bucket < bucket_names.size(); ++bucket)
      check(js_KeyValue(handles_->buckets.at(bucket).out(), handles_->jetstream, bucket_names.at(bucket)));
  } catch (const NoServer&) {
    throw;
  } catch (const Unavailable& error) {
    throw Error(std::format("cannot join the farm {}: {}", public_url(url), error.what()));
  }
}

Bus::~Bus() = default;

void Bus::prepare() {
  const auto lacks = [&](const std::string& stream) {
    Owned<jsStreamInfo, jsStreamInfo_Destroy> info;
    return js_GetStreamInfo(info.out(), handles_->jetstream, stream.c_str(), nullptr, nullptr) != NATS_OK;
  };
  for (std::size_t stream = 0; stream < stream_names.size(); ++stream) {
    const std::string subject = subject_starts.at(stream) + std::string(">");
    const char* subjects = subject.c_str();
    jsStreamConfig config;
    jsStreamConfig_Init(&config);
    config.Name = stream_names.at(stream);
    config.Subjects = &subjects;
    config.SubjectsLen = 1;
    config.Retention = js_WorkQueuePolicy;
    config.MaxAge = day;
    if (lacks(config.Name))
      check(js_AddStream(nullptr, handles_->jetstream, &config, nullptr, nullptr));
  }
  for (std::size_t bucket = 0; bucket < bucket_names.size(); ++bucket) {
    kvConfig config;
    kvConfig_Init(&config);
    config.Bucket = bucket_names.at(bucket);
    config.TTL = std::array<std::int64_t, 3>{lease_seconds * second, day, 0}.at(bucket);
    if (Owned<kvStore, kvStore_Destroy> made; lacks(std::string("KV_") + config.Bucket))
      check(js_CreateKeyValue(made.out(), handles_->jetstream, &config));
  }
}

void Bus::open_queue(Stream stream, const std::string& queue, double deadline) {
  const std::string name = consumer_of(queue), subject = subject_starts.at(at(stream)) + queue;
  jsConsumerConfig config;
  jsConsumerConfig_Init(&config);
  config.Durable = name.c_str();
  config.FilterSubject = subject.c_str();
  config.AckPolicy = js_AckExplicit;
  config.AckWait = static_cast<std::int64_t>(deadline * second);
  config.MaxAckPending = -1;
  config.InactiveThreshold = day;
  if (!backlog(stream, queue))
    check(js_AddConsumer(nullptr, handles_->jetstream, stream_names.at(at(stream)), &config, nullptr, nullptr));
}

std::optional<std::uint64_t> Bus::backlog(Stream stream, const std::string& queue) {
  Owned<jsConsumerInfo, jsConsumerInfo_Destroy> info;
  const natsStatus status = js_GetConsumerInfo(info.out(), handles_->jetstream, stream_names.at(at(stream)),
                                               consumer_of(queue).c_str(), nullptr, nullptr);
  if (status == NATS_NOT_FOUND)
    return std::nullopt;
  check(status);
  return info->NumPending + static_cast<std::uint64_t>(info->NumAckPending);
}

void Bus::publish(Stream stream, const std::string& queue, std::string_view bytes) {
  check(js_Publish(nullptr, handles_->jetstream, (subject_starts.at(at(stream)) + queue).c_str(), bytes.data(),
                   static_cast<int>(bytes.size()), nullptr, nullptr));
}

// The library's own fetch cannot ask without waiting, so this is the request of JetStream's API that it would send.
std::optional<Bus::Message> Bus::take(Stream stream, const std::string& queue, int wait_milliseconds) {
  for (bool has_asked = false;;) {
    // What comes before we ask is a late answer to an earlier request.
    Owned<natsMsg, natsMsg_Destroy> message;
    const natsStatus status = natsSubscription_NextMsg(message.out(), handles_->deliveries,
                                                       has_asked ? wait_milliseconds + request_milliseconds : 0);
    if (Owned<jsMsgMetaData, jsMsgMetaData_Destroy> data; status == NATS_OK && natsMsg_GetReply(message) != nullptr &&
                                                          natsMsg_GetMetaData(data.out(), message) == NATS_OK)
      return Message{{natsMsg_GetData(message), static_cast<std::size_t>(natsMsg_GetDataLength(message))},
                     natsMsg_GetReply(message),
                     data->NumDelivered};
    if (has_asked)
      return std::nullopt;
    if (status == NATS_OK || status == NATS_NO_RESPONDERS)
      continue;
    if (natsConnection_Status(handles_->connection) != NATS_CONN_STATUS_CONNECTED)
      throw Unavailable("the NATS server cannot be reached");
    check(natsConnection_PublishRequestString(
        handles_->connection,
        std::format("$JS.API.CONSUMER.MSG.NEXT.{}.{}", stream_names.at(at(stream)), consumer_of(queue)).c_str(),
        handles_->inbox,
        wait_milliseconds > 0 ? std::format(R"({{"batch":1,"expires":{}000000}})", wait_milliseconds).c_str()
                              : R"({"batch":1,"no_wait":true})"));
    has_asked = true;
  }
}

void Bus::answer(const Message& message, const char* word) {
  check(natsConnection_PublishString(handles_->connection, message.reply.c_str(), word));
}

void Bus::purge(const std::string& stream, const std::string& subject) {
  jsOptions options;
  jsOptions_Init(&options);
  options.Stream.Purge.Subject = subject.c_str();
  check(js_PurgeStream(handles_->jetstream, stream.c_str(), &options, nullptr));
}

void Bus::forget_run(const std::string& run) {
  erase(Bucket::live, "run." + run);
  erase(Bucket::data, run + ".>");
  for (const Stream stream : {Stream::work, Stream::done}) {
    const char* name = stream_names.at(at(stream));
    purge(name, subject_starts.at(at(stream)) + run + (stream == Stream::work ? ".>" : ""));
    Owned<jsConsumerNamesList, jsConsumerNamesList_Destroy> consumers;
    if (js_ConsumerNames(consumers.out(), handles_->jetstream, name, nullptr, nullptr) == NATS_OK)
      for (const std::string_view consumer : std::span(consumers->List, static_cast<std::size_t>(consumers->Count)))
        if (consumer.starts_with(run))
          js_DeleteConsumer(handles_->jetstream, name, std::string(consumer).c_str(), nullptr, nullptr);
  }
}

void Bus::put(Bucket bucket, const std::string& key, std::string_view bytes) {
  check(kvStore_Put(nullptr, handles_->buckets.at(at(bucket)), key.c_str(), bytes.data(),
                    static_cast<int>(bytes.size())));
}

std::optional<std::string> Bus::get(Bucket bucket, const std::string& key) {
  Owned<kvEntry, kvEntry_Destroy> entry;
  const natsStatus status = kvStore_Get(entry.out(), handles_->buckets.at(at(bucket)), key.c_str());
  if (status == NATS_NOT_FOUND)
    return std::nullopt;
  check(status);
  return std::string(static_cast<const char*>(kvEntry_Value(entry)), static_cast<std::size_t>(kvEntry_ValueLen(entry)));
}

std::map<std::string, std::string> Bus::entries(Bucket bucket, const std::string& prefix) {
  const std::string name = bucket_names.at(at(bucket)), start = std::format("$KV.{}.{}.", name, prefix),
                    filter = start + ">";
  jsOptions options;
  jsOptions_Init(&options);
  options.Stream.Info.SubjectsFilter = filter.c_str();
  Owned<jsStreamInfo, jsStreamInfo_Destroy> info;
  check(js_GetStreamInfo(info.out(), handles_->jetstream, ("KV_" + name).c_str(), &options, nullptr));
  std::map<std::string, std::string> found;
  if (const jsStreamStateSubjects* subjects = info->State.Subjects)
    for (const jsStreamStateSubject& subject : std::span(subjects->List, static_cast<std::size_t>(subjects->Count))) {
      const std::string rest = subject.Subject + start.size();
      if (std::optional<std::string> value = get(bucket, prefix + "." + rest))
        found[rest] = std::move(*value);
    }
  return found;
}

// A purge leaves no marker behind, so the key's revision is 0 again.
void Bus::erase(Bucket bucket, const std::string& key) {
  const std::string name = bucket_names.at(at(bucket));
  purge("KV_" + name, std::format("$KV.{}.{}", name, key));
}

std::optional<std::uint64_t> Bus::swap(Bucket bucket, const std::string& key, std::string_view bytes,
                                       std::uint64_t revision) {
  const natsStatus status = kvStore_Update(&revision, handles_->buckets.at(at(bucket)), key.c_str(), bytes.data(),
                                           static_cast<int>(bytes.size()), revision);
  if (status != NATS_ERR)
    check(status);
  return status == NATS_OK ? std::optional(revision) : std::nullopt;
}

std::string Bus::stow(const std::string& run, std::string_view bytes) {
  const auto piece =
      static_cast<std::size_t>(std::min<std::int64_t>(natsConnection_GetMaxPayload(handles_->connection), 1 << 20) / 2);
  const std::string name = std::format("{}.{:016x}-{}", run, hash_bytes(bytes), bytes.size());
  for (std::size_t start = 0; start < bytes.size(); start += piece)
    put(Bucket::data, std::format("{}.{}", name, start), bytes.substr(start, piece));
  return name;
}

std::string Bus::fetch(const std::string& name) {
  std::string bytes;
  for (const std::size_t size = std::stoull(name.substr(name.rfind('-') + 1)); bytes.size() < size;) {
    const std::optional<std::string> piece = get(Bucket::data, std::format("{}.{}", name, bytes.size()));
    if (!piece || piece->empty())
      throw Unavailable("the NATS server has lost some of the run's data");
    bytes += *piece;
  }
  return bytes;
}

std::string public_url(const std::string& url) {
  const std::size_t scheme = url.find("://"), start = scheme != std::string::npos ? scheme + 3 : 0,
                    user = url.rfind('@');
  return user != std::string::npos ? url.substr(0, start) + url.substr(user + 1) : url;
}

std::string key_part(const std::string& name) { return std::format("{:016x}", hash_bytes(name)); }

} // namespace shakedown
