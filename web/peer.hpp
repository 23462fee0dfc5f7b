#pragma once

#include <string>

namespace shakedown {

struct TcpEndpoint {
  std::string address; ///< numeric IPv4 or IPv6
  int port;
};

/// Whether the `client` end of a loopback connection may belong to a user other than this process's and root. Returns
/// false on a kernel without sock_diag(7), which cannot identify any socket.
bool is_other_users_connection(const TcpEndpoint& client, const TcpEndpoint& server);

} // namespace shakedown
