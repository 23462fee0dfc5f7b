#include "findings/finding_json.hpp"

#include "findings/json_forms.hpp"
#include "support/file_names.hpp"

#include <boost/algorithm/hex.hpp>

#include <algorithm>
#include <format>
#include <ranges>
#include <utility>

namespace shakedown {

namespace {

constexpr int known_format = 1;

/// The keys that every finding has.
struct Required : Finding {};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Required, id, signature, kind, config, target, files, family, cause, shape, affected,
                                   clean, compiler, flags, sources, only_compiles, expected_output, expected_status,
                                   run_seconds)

/// JSON text holds only UTF-8. A finding with other bytes has U+FFFD for them in its usual keys, which SQL and older
/// releases read, and an exact copy of itself under this key, as CBOR in hexadecimal.
constexpr const char* exact_copy_key = "cbor";

nlohmann::json encode_stored_finding(const Finding& finding) {
  const nlohmann::json exact = finding;
  nlohmann::json stored = nlohmann::json::parse(json_text(exact));
  if (stored != exact) {
    std::string cbor;
    nlohmann::json::to_cbor(exact, cbor);
    stored[exact_copy_key] = boost::algorithm::hex(cbor);
  }
  return stored;
}

Finding decode_stored_finding(const nlohmann::json& stored) {
  if (!stored.contains(exact_copy_key))
    return stored.get<Finding>();
  try {
    return nlohmann::json::from_cbor(boost::algorithm::unhex(stored.at(exact_copy_key).get<std::string>()))
        .get<Finding>();
  } catch (const boost::algorithm::hex_decode_error&) {
    throw Error(
        std::format("the key '{}' of the finding {} is not hexadecimal", exact_copy_key, stored.value("id", "")));
  }
}

} // namespace

void to_json(nlohmann::json& json, const Finding& finding) {
  json = Required{finding};
  if (!finding.is_proven)
    json.update({{"kind", Verdict::mismatch}, {"failure", finding.kind}});
  if (!finding.arguments.empty() || !finding.input.empty())
    json.update({{"arguments", finding.arguments}, {"input", finding.input}});
}

void from_json(const nlohmann::json& json, Finding& finding) {
  Required read = json;
  read.is_proven = read.kind != Verdict::mismatch;
  if (!read.is_proven)
    read.kind = json.at("failure");
  read.arguments = json.value("arguments", std::vector<std::string>{});
  read.input = json.value("input", "");
  finding = std::move(static_cast<Finding&>(read));
}

std::string finding_to_json(const Finding& finding) { return json_text(encode_stored_finding(finding)); }

Finding finding_from_json(const std::string& text) {
  Finding finding = decode_stored_finding(nlohmann::json::parse(text));
  // Releases up to 0.3.1 could take a name from a comment in a test, and their campaigns must still open.
  finding.id = sanitize_file_name(finding.id);
  for (std::string& name : finding.sources)
    name = sanitize_file_name(name);
  for (auto& [name, contents] : std::exchange(finding.files, {}))
    finding.files[sanitize_file_name(name)] = std::move(contents);
  return finding;
}

void validate_file_names(const Finding& finding) {
  for (const std::string& name : finding.sources)
    if (!finding.files.contains(name))
      throw Error(std::format("the finding {} has no source file called '{}'", finding.id, name));
  for (const std::string& name :
       std::ranges::to<std::vector<std::string>>(std::views::keys(finding.files)) + Arguments{finding.id})
    if (!is_plain_file_name(name))
      throw Error(std::format("'{}' in the finding {} is not a plain file name", name, finding.id));
}

void save_known_findings(const fs::path& path, const std::vector<Finding>& findings) {
  const auto stored = std::ranges::to<std::vector>(findings | std::views::transform(encode_stored_finding));
  replace_file(path, json_text({{"format", known_format}, {"findings", stored}}, 2) + "\n");
}

std::vector<Finding> load_known_findings(const fs::path& path) {
  try {
    const nlohmann::json json = nlohmann::json::parse(read_file(path));
    if (json.at("format").get<int>() > known_format)
      throw Error(path.string() + " was written by a newer shakedown");
    std::vector<Finding> findings;
    for (const nlohmann::json& stored : json.at("findings").get<nlohmann::json::array_t>())
      try {
        validate_file_names(findings.emplace_back(decode_stored_finding(stored)));
      } catch (const Error& error) {
        throw Error(std::format("{}: {}", path.string(), error.what()));
      }
    return findings;
  } catch (const nlohmann::json::exception& error) {
    throw Error(std::format("{} is not a file from 'shakedown findings --save': {}", path.string(), error.what()));
  }
}

} // namespace shakedown
