#pragma once

#include "strategies/settings.hpp"

namespace shakedown {

class TomlTable;
/// The table's `[notices]`, if it has any.
NoticeSettings read_notices(const TomlTable& file);
Settings parse_campaign(std::string_view text, const std::string& file);
/// The strength that "random", "pairs", "triples" or "all" stands for. Throws `Error`.
std::size_t parse_exploration(const std::string& typed);
} // namespace shakedown
