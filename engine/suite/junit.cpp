#include "findings/json_forms.hpp"
#include "storage/runs.hpp"

#include <tinyxml2.h>

#include <algorithm>
#include <format>
#include <numeric>

namespace shakedown {
namespace {

/// XML cannot hold control characters, or bytes that are not UTF-8.
std::string xml_text(const std::string& bytes) {
  std::string text = nlohmann::json::parse(json_text(bytes));
  std::ranges::replace_if(text, [](unsigned char byte) { return byte < ' ' && byte != '\n' && byte != '\t'; }, '?');
  return text;
}

void write_case(tinyxml2::XMLPrinter& xml, const StoredResult& result) {
  xml.OpenElement("testcase");
  xml.PushAttribute("name", xml_text(result.test).c_str());
  xml.PushAttribute("classname", xml_text(result.suite + " " + result.config).c_str());
  xml.PushAttribute("time", std::format("{:.3f}", result.seconds).c_str());
  if (result.status != Status::passed) {
    xml.OpenElement(is_bad(result.status) ? "failure" : result.status == Status::not_run ? "error" : "skipped");
    const std::string status(status_name(result.status));
    xml.PushAttribute("message", xml_text(result.detail.empty() ? status : status + ": " + result.detail).c_str());
    xml.PushText(xml_text((result.input.empty() ? "" : "input: " + result.input + "\n") + result.log).c_str());
    xml.CloseElement();
  }
  xml.CloseElement();
}

} // namespace

std::string junit_xml(Store& store, std::int64_t run) {
  std::map<std::pair<std::string, std::string>, std::vector<StoredResult>> groups;
  for_each_result(store, run, true,
                  [&](const StoredResult& result) { groups[{result.suite, result.config}].push_back(result); });
  tinyxml2::XMLPrinter xml;
  xml.PushDeclaration(R"(xml version="1.0" encoding="UTF-8")");
  xml.OpenElement("testsuites");
  for (const auto& [suite, config, counts] : counts_of(store, run)) {
    const auto count = [&counts = counts](Status status) { return counts.at(static_cast<std::size_t>(status)); };
    xml.OpenElement("testsuite");
    xml.PushAttribute("name", xml_text(suite + " " + config).c_str());
    xml.PushAttribute("tests", std::accumulate(counts.begin(), counts.end(), std::uint64_t{0}));
    xml.PushAttribute("failures", count_bad(counts));
    xml.PushAttribute("errors", count(Status::not_run));
    xml.PushAttribute("skipped", count(Status::skipped) + count(Status::known_failure));
    for (const StoredResult& result : groups[{suite, config}])
      write_case(xml, result);
    xml.CloseElement();
  }
  xml.CloseElement();
  return xml.CStr();
}

} // namespace shakedown
