#include "harvest/unit.hpp"

#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/trim.hpp>

#include <algorithm>
#include <charconv>
#include <format>

namespace shakedown::harvest {

std::string Spelling::declare(const std::string& name) const {
  return boost::trim_right_copy(boost::replace_first_copy(text, "@", name));
}

Spelling Spelling::pointer() const { return {declare(text.find("@[") != std::string::npos ? "(*@)" : "*@")}; }

std::string plain_name(std::string_view name) {
  for (const std::string_view prefix : {double_prefix, own_prefix})
    if (name.starts_with(prefix))
      return std::string(name.substr(prefix.size()));
  return std::string(name);
}

// Stored checks are compared as text, so this cannot take up the shorter escapes of the printer's `c_string`.
std::string string_literal(std::string_view bytes) {
  std::string text = "\"";
  for (const char c : bytes)
    if (c == '"' || c == '\\' || (c == '?' && text.back() == '?')) // "??" could start a trigraph
      text += {'\\', c};
    else if (c == '\n')
      text += "\\n";
    else if (c >= ' ' && c <= '~')
      text += c;
    else
      text += std::format("\\{:03o}", static_cast<unsigned char>(c));
  return text + '"';
}

std::optional<sd_u64> shared_address(const std::string& shared) {
  sd_u64 address = 0;
  const char* end = shared.data() + shared.size();
  if (starts_with_any(shared, {"0x", "0X"}) && std::from_chars(shared.data() + 2, end, address, 16).ptr == end)
    return address;
  return std::nullopt;
}

const Root* registers_at(const Unit& unit, sd_u64 address) {
  const auto found = std::ranges::find_if(unit.roots, [&](const Root& root) {
    return root.name.empty() && address - root.address < static_cast<sd_u64>(root.count) * unit.shapes[root.shape].size;
  });
  return found != unit.roots.end() ? &*found : nullptr;
}

std::string name_of(const Unit& unit, const Root& root) {
  return root.name.empty() ? std::format("{} at {:#x}", unit.shapes[root.shape].spelling.abstract(), root.address)
                           : root.name;
}

} // namespace shakedown::harvest
