// Our types as JSON, for those files that store or send them.

#pragma once

#include "findings/finding.hpp"

#include <nlohmann/json.hpp>

template <class T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(json& out, const std::optional<T>& value) { out = value ? json(*value) : json(); }
  static void from_json(const json& in, std::optional<T>& value) {
    value = in.is_null() ? std::nullopt : std::optional(in.get<T>());
  }
};

namespace shakedown {

inline void to_json(nlohmann::json& json, Verdict verdict) { json = verdict_name(verdict); }
inline void from_json(const nlohmann::json& json, Verdict& verdict) {
  verdict = parse_verdict(json.get<std::string>());
}
void to_json(nlohmann::json& json, const Finding& finding);
void from_json(const nlohmann::json& json, Finding& finding);

/// Bytes that are not UTF-8 are replaced.
inline std::string json_text(const nlohmann::json& json, int indent = -1) {
  return json.dump(indent, ' ', false, nlohmann::json::error_handler_t::replace);
}

} // namespace shakedown
