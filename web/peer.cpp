#include "web/peer.hpp"

#include <arpa/inet.h>
#include <linux/inet_diag.h>
#include <linux/netlink.h>
#include <linux/sock_diag.h>
#include <netinet/tcp.h>
#include <unistd.h>

#include <optional>

namespace shakedown {
namespace {

/// The kernel's record of the socket from `source` to `destination`, or else of one that listens on `source`.
std::optional<inet_diag_msg> find_tcp_socket(const TcpEndpoint& source, const TcpEndpoint& destination) {
  const std::uint8_t family = source.address.contains(':') ? AF_INET6 : AF_INET;
  struct {
    nlmsghdr header;
    inet_diag_req_v2 body;
  } request{{.nlmsg_len = sizeof request, .nlmsg_type = SOCK_DIAG_BY_FAMILY, .nlmsg_flags = NLM_F_REQUEST},
            {.sdiag_family = family,
             .sdiag_protocol = IPPROTO_TCP,
             .id = {.idiag_sport = htons(static_cast<std::uint16_t>(source.port)),
                    .idiag_dport = htons(static_cast<std::uint16_t>(destination.port)),
                    .idiag_cookie = {INET_DIAG_NOCOOKIE, INET_DIAG_NOCOOKIE}}}};
  inet_pton(family, source.address.c_str(), request.body.id.idiag_src);
  inet_pton(family, destination.address.c_str(), request.body.id.idiag_dst);
  struct {
    nlmsghdr header;
    inet_diag_msg body;
  } reply{};
  const int descriptor = socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC, NETLINK_SOCK_DIAG);
  if (descriptor < 0)
    return std::nullopt;
  const bool is_found = ::send(descriptor, &request, sizeof request, 0) == sizeof request &&
                        recv(descriptor, &reply, sizeof reply, 0) == sizeof reply &&
                        reply.header.nlmsg_type == SOCK_DIAG_BY_FAMILY;
  close(descriptor);
  return is_found ? std::optional(reply.body) : std::nullopt;
}

} // namespace

bool is_other_users_connection(const TcpEndpoint& client, const TcpEndpoint& server) {
  const std::optional<inet_diag_msg> peer = find_tcp_socket(client, server);
  if (!peer) // The server's own socket exists, so a failure to find that too means that sock_diag is unavailable.
    return find_tcp_socket(server, client).has_value(); // NOLINT(readability-suspicious-call-argument)
  // A socket that its process has closed is reported with UID 0.
  return peer->idiag_state != TCP_ESTABLISHED || (peer->idiag_uid != geteuid() && peer->idiag_uid != 0);
}

} // namespace shakedown
