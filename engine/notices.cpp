#include "engine/notices.hpp"

#include "findings/json_forms.hpp"
#include "support/strings.hpp"

#include <curl/curl.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <format>
#include <utility>

namespace shakedown {
namespace {

/// For one delivery. A user who has interrupted the campaign does not wait long for its last notice.
std::chrono::milliseconds get_delivery_timeout(const ProcessRunner& process_runner) {
  return std::chrono::milliseconds(process_runner.is_interrupted() ? 1500 : 20'000);
}

using Handle = std::unique_ptr<CURL, decltype(&curl_easy_cleanup)>;
using List = std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)>;

List list_of(const std::vector<std::string>& lines) {
  curl_slist* list = nullptr;
  for (const std::string& line : lines)
    list = curl_slist_append(list, line.c_str());
  return {list, &curl_slist_free_all};
}

/// Returns the error, or nothing.
std::string perform(const ProcessRunner& process_runner, const Handle& curl, const std::string& url,
                    const char* protocols, const List& headers) {
  curl_easy_setopt(curl.get(), CURLOPT_URL, url.c_str());
  curl_easy_setopt(curl.get(), CURLOPT_PROTOCOLS_STR, protocols);
  curl_easy_setopt(curl.get(), CURLOPT_HTTPHEADER, headers.get());
  curl_easy_setopt(curl.get(), CURLOPT_TIMEOUT_MS, static_cast<long>(get_delivery_timeout(process_runner).count()));
  // An interrupt aborts a delivery that began before it.
  curl_easy_setopt(curl.get(), CURLOPT_NOPROGRESS, process_runner.is_interrupted() ? 1L : 0L);
  curl_easy_setopt(curl.get(), CURLOPT_XFERINFODATA, &process_runner);
  curl_easy_setopt(
      curl.get(), CURLOPT_XFERINFOFUNCTION, +[](void* data, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
        return static_cast<const ProcessRunner*>(data)->is_interrupted() ? 1 : 0;
      });
  curl_easy_setopt(curl.get(), CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(
      curl.get(), CURLOPT_WRITEFUNCTION, +[](char*, std::size_t, std::size_t size, void*) { return size; });
  const CURLcode code = curl_easy_perform(curl.get());
  return code == CURLE_OK ? "" : curl_easy_strerror(code);
}

std::string post(const ProcessRunner& process_runner, const std::string& url, const std::string& json) {
  const Handle curl(curl_easy_init(), &curl_easy_cleanup);
  curl_easy_setopt(curl.get(), CURLOPT_POSTFIELDS, json.c_str());
  if (std::string error = perform(process_runner, curl, url, "http,https", list_of({"Content-Type: application/json"}));
      !error.empty())
    return error;
  long status = 0;
  curl_easy_getinfo(curl.get(), CURLINFO_RESPONSE_CODE, &status);
  if (status / 100 == 2)
    return "";
  // A redirect is not followed: it would send the notice to a URL that the user did not configure.
  return std::format("HTTP status {}{}", status,
                     status / 100 == 3 ? ", a redirect; set 'webhook' to the final URL" : "");
}

std::string mail(const ProcessRunner& process_runner, const NoticeSettings& settings, const Notice& notice) {
  const Handle curl(curl_easy_init(), &curl_easy_cleanup);
  const std::unique_ptr<curl_mime, decltype(&curl_mime_free)> mime(curl_mime_init(curl.get()), &curl_mime_free);
  const auto attach = [&](const std::string& bytes, const char* type) {
    curl_mimepart* part = curl_mime_addpart(mime.get());
    curl_mime_data(part, bytes.data(), bytes.size());
    curl_mime_type(part, type);
    curl_mime_encoder(part, "base64");
    return part;
  };
  attach(notice.subject + "\n\n" + notice.text, "text/plain; charset=utf-8");
  if (!notice.zip.empty())
    curl_mime_filename(attach(notice.zip, "application/zip"), notice.zip_name.c_str());
  // It may quote a compiler, and must stay one line of a header.
  std::string subject = notice.subject.substr(0, 200);
  std::ranges::replace_if(subject, [](char letter) { return letter < ' ' || letter > '~'; }, '?');
  const List recipients = list_of(settings.to);
  curl_easy_setopt(curl.get(), CURLOPT_MIMEPOST, mime.get());
  curl_easy_setopt(curl.get(), CURLOPT_MAIL_FROM, settings.from.c_str());
  curl_easy_setopt(curl.get(), CURLOPT_MAIL_RCPT, recipients.get());
  if (!settings.user.empty()) {
    curl_easy_setopt(curl.get(), CURLOPT_USERNAME, settings.user.c_str());
    curl_easy_setopt(curl.get(), CURLOPT_PASSWORD, settings.password.c_str());
    curl_easy_setopt(curl.get(), CURLOPT_USE_SSL, long{CURLUSESSL_ALL}); // a password never goes in the clear
  }
  return perform(process_runner, curl, settings.smtp, "smtp,smtps",
                 list_of({"From: " + settings.from, std::format("To: {}", join(settings.to, ", ")),
                          "Subject: [shakedown] " + subject, format_utc("Date: %a, %d %b %Y %T +0000")}));
}

} // namespace

Notifier::Notifier(ProcessRunner& process_runner, NoticeSettings settings, std::string campaign,
                   std::function<void(const std::string&)> log)
    : process_runner_(process_runner), settings_(std::move(settings)), campaign_(std::move(campaign)),
      log_(std::move(log)), watcher_([this](const std::stop_token& stop) { watch(stop); }) {}

void Notifier::still_alive() {
  const std::scoped_lock lock(mutex_);
  ++signs_of_life_;
  changed_.notify_all();
}

void Notifier::watch(const std::stop_token& stop) {
  for (std::unique_lock lock(mutex_); !stop.stop_requested();) {
    const auto has_moved = [this, seen = signs_of_life_] { return signs_of_life_ != seen; };
    if (changed_.wait_for(lock, stop, std::chrono::duration<double>(settings_.stall), has_moved) ||
        stop.stop_requested())
      continue;
    lock.unlock();
    send({"stalled", "no batch has been finished for " + format_duration(settings_.stall)});
    lock.lock();
    changed_.wait(lock, stop, has_moved);
  }
}

void Notifier::send(Notice notice) {
  if (std::ranges::count(settings_.events, notice.event) == 0)
    return;
  std::unique_lock lock(mutex_);
  while (!sent_.empty() && Clock::now() - sent_.front() > std::chrono::hours(1))
    sent_.pop_front();
  if (sent_.size() >= settings_.per_hour && notice.event != "ended") {
    ++held_back_;
    return;
  }
  sent_.push_back(Clock::now());
  if (held_back_ > 0)
    notice.text += std::format("\nEarlier notices held back by the hourly limit: {}\n", std::exchange(held_back_, 0));
  lock.unlock();
  notice.text += "\nCampaign: " + campaign_ + "\n";
  deliver(notice);
}

void Notifier::deliver(const Notice& notice) {
  const auto report = [&](const char* means, const std::string& error) {
    if (!error.empty())
      log_(std::format("cannot send a notice by {}: {}", means, error));
  };
  const std::string json =
      json_text(
          {{"event", notice.event}, {"campaign", campaign_}, {"text", notice.subject}, {"details", notice.text}}) +
      "\n";
  if (!settings_.smtp.empty())
    report("mail", mail(process_runner_, settings_, notice));
  if (!settings_.webhook.empty())
    report("webhook", post(process_runner_, settings_.webhook, json));
  if (settings_.command.empty())
    return;
  try {
    const TempDirectory temporary = process_runner_.make_temp_directory();
    const ProcessResult finished =
        process_runner_.run({.words = {"sh", "-c", settings_.command},
                             .directory = fs::current_path(),
                             .temporary = temporary.path(),
                             .input = json,
                             .seconds = std::chrono::duration<double>(get_delivery_timeout(process_runner_)).count(),
                             .limit_memory = false,
                             .is_users = true,
                             .despite_interrupt = process_runner_.is_interrupted()});
    report("command", finished.succeeded() ? "" : "it failed. " + excerpt(finished.err, 2));
  } catch (const Interrupted&) {
    report("command", "it was interrupted");
  } catch (const std::exception& error) {
    report("command", error.what());
  }
}

} // namespace shakedown
