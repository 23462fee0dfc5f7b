// HTTP: the page's files, and the way from a request to `Api`.

#include "web/server.hpp"

#include "farm/worker_registry.hpp"
#include "web/access_policy.hpp"
#include "web/api.hpp"
#include "web/peer.hpp"

#include <httplib.h>

#include <format>

namespace shakedown {

const std::map<std::string_view, std::string_view>& page_files();

namespace {

using Handled = httplib::Server::HandlerResponse;

constexpr std::string_view api_prefix = "/api/";
constexpr std::size_t threads = 16;

void send(httplib::Response& response, const Response& reply) {
  response.status = reply.status;
  response.set_content(reply.body, reply.type);
  if (!reply.file_name.empty())
    response.set_header("Content-Disposition", std::format("attachment; filename=\"{}\"", reply.file_name));
}

Response page_file(const std::string& path) {
  static const std::map<std::string, std::string> types{{".html", "text/html; charset=utf-8"},
                                                        {".css", "text/css; charset=utf-8"},
                                                        {".js", "text/javascript; charset=utf-8"},
                                                        {".svg", "image/svg+xml"}};
  const std::string name = path == "/" ? "index.html" : path.substr(1);
  const auto found = page_files().find(name);
  return found == page_files().end() ? Response{404, "there is no such page"}
                                     : Response{200, std::string(found->second), types.at(fs::path(name).extension())};
}

std::optional<HttpError> refusal(const AccessPolicy& access_policy, const httplib::Request& request) {
  const auto header = [&](const char* name) { return request.get_header_value(name); };
  const bool is_post = request.method == "POST";
  if (!is_post && request.method != "GET" && request.method != "HEAD")
    return HttpError{405, "the method must be GET or POST"};
  if (auto refused =
          access_policy.refusal({header("Host"), header("Origin"), header("Authorization"), header("Content-Type"),
                                 request.local_addr, is_post, request.path.starts_with(api_prefix)}))
    return refused;
  if (access_policy.is_owner_only &&
      is_other_users_connection({request.remote_addr, request.remote_port}, {request.local_addr, request.local_port}))
    return HttpError{403, "this server admits only the user who started it; to share it, start it with --token-file"};
  // The library limits only a plain body of known length.
  if (is_post && (!request.has_header("Content-Length") || request.has_header("Transfer-Encoding") ||
                  request.has_header("Content-Encoding")))
    return HttpError{411, "a body needs a Content-Length, and no encoding"};
  return std::nullopt;
}

void add_routes(httplib::Server& server, const AccessPolicy& access_policy, Api& api) {
  server.set_default_headers(
      {{"Content-Security-Policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; "
        "form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"},
       {"X-Content-Type-Options", "nosniff"},
       {"Cross-Origin-Resource-Policy", "same-origin"},
       {"Referrer-Policy", "same-origin"},
       {"Cache-Control", "no-store"}});
  server.set_pre_routing_handler([&](const httplib::Request& request, httplib::Response& response) {
    // The library has no switch for ranges, nor for its Brotli, which takes longer than any query.
    const_cast<httplib::Request&>(request).ranges.clear();
    const_cast<httplib::Request&>(request).headers.erase("Accept-Encoding");
    const std::optional<HttpError> refused = refusal(access_policy, request);
    if (refused)
      send(response, {refused->status, refused->reason});
    return refused ? Handled::Handled : Handled::Unhandled;
  });
  const std::string call = std::string(api_prefix) + "([a-z-]{1,20})";
  server.Get(call, [&](const httplib::Request& request, httplib::Response& response) {
    send(response, api.get(request.matches[1], {request.params.begin(), request.params.end()}));
  });
  server.Post(call, [&](const httplib::Request& request, httplib::Response& response) {
    send(response, api.post(request.matches[1], request.body));
  });
  server.Get("/[a-z_.]{0,40}", [](const httplib::Request& request, httplib::Response& response) {
    send(response, page_file(request.path));
  });
  server.set_error_handler([](const httplib::Request&, httplib::Response& response) {
    if (response.body.empty())
      send(response, {response.status, response.status == 404 ? "there is no such page"
                                       : response.status == 413
                                           ? std::format("a request may have {} MiB", max_request_bytes >> 20)
                                           : "the request is malformed, or its address or a header is over 8 KiB"});
  });
}

/// Returns the port.
int bind(httplib::Server& server, const Address& address) {
  if (address.host.empty() || address.port.empty() || address.port.size() > 5 ||
      address.port.find_first_not_of("0123456789") != std::string::npos || std::stoi(address.port) > 65535)
    throw Error("--listen takes an address and a port from 0 to 65535, such as 127.0.0.1:8420 or [::1]:8420");
  // By default the library would share a port with another server, and queue only five connections.
  const auto listener = std::make_shared<int>(-1);
  server.set_socket_options([listener](int socket) {
    const int yes = 1;
    setsockopt(*listener = socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  });
  const int wanted = std::stoi(address.port), port = wanted == 0 ? server.bind_to_any_port(address.host)
                                                     : server.bind_to_port(address.host, wanted) ? wanted
                                                                                                 : -1;
  if (port < 0 || listen(*listener, SOMAXCONN) != 0)
    throw Error(std::format("cannot listen on {}, port {}: {}; choose another with --listen", address.host, wanted,
                            *listener < 0 ? "the name is unknown" : std::generic_category().message(errno)));
  return port;
}

/// Stops `server` once the user interrupts. A slow client, an unresponsive farm or the load of a large suite can delay
/// the shutdown without bound, so after `shutdown_timeout` this ends the process. That is safe: each write is atomic, a
/// rerun gets SIGTERM, and the janitor removes the scratch directory.
void stop_on_interrupt(const ProcessRunner& process_runner, httplib::Server& server, const std::stop_token& finished) {
  using namespace std::chrono_literals;
  constexpr std::chrono::milliseconds shutdown_timeout = 1s, poll_interval = 20ms;
  try {
    while (!finished.stop_requested())
      process_runner.throw_if_interrupted(100);
  } catch (const Interrupted&) {
    const auto deadline = std::chrono::steady_clock::now() + shutdown_timeout;
    for (bool is_stopped = false; !finished.stop_requested(); std::this_thread::sleep_for(poll_interval)) {
      if (server.is_running() && !std::exchange(is_stopped, true))
        server.stop();
      if (std::chrono::steady_clock::now() > deadline)
        std::_Exit(EXIT_SUCCESS);
    }
  }
}

} // namespace

void serve_page(ProcessRunner& process_runner, const ServeSettings& settings,
                const std::function<void(const std::string&)>& log) {
  const Address address = split_address(settings.listen);
  const bool is_token_generated = settings.token.empty();
  const AccessPolicy access_policy{
      .token = is_token_generated ? generate_token() : settings.token,
      .names = settings.host_names + (address.is_loopback() ? std::vector<std::string>{}
                                                            : std::vector<std::string>{address.host, host_name()}),
      .is_owner_only = is_token_generated && address.is_loopback() && settings.host_names.empty()};
  httplib::Server server;
  const std::jthread watcher(
      [&](const std::stop_token& finished) { stop_on_interrupt(process_runner, server, finished); });
  Api api(process_runner, settings, log);
  server.new_task_queue = [] { return new httplib::ThreadPool(threads); };
  // The unread body of a refused request must never be taken for the next request.
  server.set_keep_alive_max_count(1).set_keep_alive_timeout(1).set_tcp_nodelay(true);
  server.set_payload_max_length(max_request_bytes);
  add_routes(server, access_policy, api);
  const int port = bind(server, address);
  log(std::format("serving {} at http://{}:{}/{}", settings.campaign,
                  address.host == "0.0.0.0" || address.host == "::"
                      ? host_name()
                      : settings.listen.substr(0, settings.listen.rfind(':')),
                  port, is_token_generated ? "#token=" + access_policy.token : ""));
  if (!server.listen_after_bind())
    throw Error("cannot accept connections: " + std::generic_category().message(errno));
}

} // namespace shakedown
