// Who may use the page. It can edit tests and run them, so whoever gets in can run any command.

#pragma once

#include "support/arguments.hpp"

#include <optional>

namespace shakedown {

constexpr std::size_t max_request_bytes = 4 << 20, min_token_length = 16, max_token_length = 1000;

struct Address {
  std::string host; ///< an IPv6 address has no brackets
  std::string port; ///< may be empty

  bool is_loopback() const;
};
/// From "HOST", "HOST:PORT" or "[IPV6]:PORT".
Address split_address(const std::string& text);

/// What is known of a request before its body is read.
struct RequestHeaders {
  std::string host, origin, authorization, content_type; ///< its headers
  std::string local_address;                             ///< at which it arrived
  bool is_post, wants_data;
};

struct HttpError {
  int status;
  std::string reason;
};

/// 256 bits from a CSPRNG, in hexadecimal. Throws `Error`.
std::string generate_token();

struct AccessPolicy {
  std::string token;              ///< never empty
  std::vector<std::string> names; ///< of this machine, other than localhost
  /// Refuses other local users even if they have the token. A link with a token can leak to them, through a
  /// browser's command line or a log file.
  bool is_owner_only = false;

  /// A foreign Host is how another site would reach us by rebinding its name, and a foreign Origin how it would post.
  std::optional<HttpError> refusal(const RequestHeaders& headers) const;
};

} // namespace shakedown
