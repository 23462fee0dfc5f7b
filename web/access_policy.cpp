#include "web/access_policy.hpp"

#include "support/files.hpp"

#include <boost/algorithm/hex.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <openssl/crypto.h>
#include <openssl/rand.h>

#include <algorithm>
#include <arpa/inet.h>

namespace shakedown {
namespace {

/// Its time does not tell how much of a guess was right.
bool is_same_secret(const std::string& left, const std::string& right) {
  return left.size() == right.size() && CRYPTO_memcmp(left.data(), right.data(), left.size()) == 0;
}

} // namespace

std::string generate_token() {
  std::string bytes(32, '\0');
  if (RAND_bytes(reinterpret_cast<unsigned char*>(bytes.data()), static_cast<int>(bytes.size())) != 1)
    throw Error("cannot generate a token: OpenSSL's random generator failed");
  return boost::algorithm::hex_lower(bytes);
}

bool Address::is_loopback() const {
  in_addr number{};
  return boost::iequals(host, "localhost") || host == "::1" ||
         (inet_pton(AF_INET, host.c_str(), &number) == 1 && ntohl(number.s_addr) >> 24 == IN_LOOPBACKNET);
}

Address split_address(const std::string& text) {
  const std::size_t colon = text.ends_with(']') ? std::string::npos : text.rfind(':');
  const std::string host = text.substr(0, colon);
  return {host.starts_with('[') && host.ends_with(']') ? host.substr(1, host.size() - 2) : host,
          colon == std::string::npos ? "" : text.substr(colon + 1)};
}

std::optional<HttpError> AccessPolicy::refusal(const RequestHeaders& headers) const {
  // Any port will do, as a tunnel may change it.
  const Address asked = split_address(headers.host);
  if (!asked.is_loopback() &&
      std::ranges::none_of(names + Arguments{headers.local_address}, [&](const std::string& name) {
        return !name.empty() && (boost::iequals(name, asked.host) || name == "::ffff:" + asked.host);
      }))
    return HttpError{403, "this server does not go by that Host; to allow a name, start it with --host-name"};
  if (!headers.origin.empty() && headers.origin != "http://" + headers.host &&
      headers.origin != "https://" + headers.host)
    return HttpError{403, "the request's Origin is another site"};
  if (headers.wants_data && !is_same_secret(headers.authorization, "Bearer " + token))
    return HttpError{401, "this server needs its token"};
  if (headers.is_post && !headers.content_type.starts_with("application/json"))
    return HttpError{415, "the request's Content-Type must be application/json"};
  return std::nullopt;
}

} // namespace shakedown
