// What the page asks and orders.

#pragma once

#include "web/server.hpp"

#include <map>
#include <memory>

namespace shakedown {

struct Response {
  int status;
  std::string body;
  std::string type = "text/plain; charset=utf-8";
  std::string file_name{}; ///< for a download
};

using RequestParameters = std::map<std::string, std::string>;
struct Served;

/// Thread-safe. A call that fails gives its reason as plain text.
class Api {
public:
  /// Brings an older campaign up to date. Throws `Error`.
  Api(ProcessRunner& process_runner, const ServeSettings& settings, const std::function<void(const std::string&)>& log);
  ~Api();

  /// Changes nothing.
  Response get(const std::string& name, const RequestParameters& arguments);
  /// `body` is a JSON object of strings.
  Response post(const std::string& name, const std::string& body);

private:
  std::unique_ptr<Served> served_;
};

} // namespace shakedown
