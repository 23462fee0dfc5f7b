#include "engine/settings.hpp"

#include "strategies/strategy.hpp"
#include "support/toml_file.hpp"

#include <boost/algorithm/string.hpp>

#include <algorithm>
#include <format>

namespace shakedown {
namespace {

MatrixBlock read_block(const TomlTable& table) {
  MatrixBlock block{table.strings("targets"), table.strings("configs")};
  const std::vector<std::string> compilers = table.strings("compilers");
  const auto or_none = [&](const char* key) {
    const std::vector<std::string> sets = table.strings(key);
    if (!sets.empty() && compilers.empty())
      table.fail(key, std::format("'{}' needs 'compilers' beside it", key));
    return sets.empty() ? std::vector<std::string>{""} : sets;
  };
  const std::vector<std::string> flag_sets = or_none("flags"), link_sets = or_none("link_flags");
  if (compilers.size() * flag_sets.size() * link_sets.size() > max_configs)
    table.fail("compilers", std::format("a campaign may have at most {} configs", max_configs));
  for (const std::string& compiler : compilers)
    for (const std::string& flags : flag_sets)
      for (const std::string& link_flags : link_sets)
        block.configs.push_back(std::format("{} {} {}", compiler, flags, link_flags));
  block.origin = table.where(!compilers.empty() ? "compilers" : !block.configs.empty() ? "configs" : "targets");
  return block;
}

} // namespace

NoticeSettings read_notices(const TomlTable& file) {
  const auto table = file.table("notices", {"smtp", "from", "to", "user", "password_variable", "webhook", "command",
                                            "events", "per_hour", "stall"});
  if (!table)
    return {};
  const auto text = [&](const char* key) { return table->string(key).value_or(""); };
  NoticeSettings notices{text("smtp"),    text("from"),    text("user"),        "",
                         text("webhook"), text("command"), table->strings("to")};
  const std::vector<std::string> events{"finding", "quarantine", "stalled", "ended", "lock"};
  for (const std::string& event : table->strings("events").empty() ? events : table->strings("events"))
    notices.events.push_back(
        table->located("events", event, [&](const std::string& typed) { return one_of("event", typed, events); }));
  notices.per_hour = table->number("per_hour").value_or(notices.per_hour);
  notices.stall = table->duration("stall").value_or(notices.stall);
  if (notices.smtp.empty() && notices.webhook.empty() && notices.command.empty())
    table->fail("smtp", "[notices] needs 'smtp', 'webhook' or 'command'");
  if (!notices.webhook.empty() && !starts_with_any(boost::to_lower_copy(notices.webhook), {"http://", "https://"}))
    table->fail("webhook", "'webhook' must start with http:// or https://");
  if (notices.smtp.empty())
    return notices;
  if (!starts_with_any(boost::to_lower_copy(notices.smtp), {"smtp://", "smtps://"}))
    table->fail("smtp", "'smtp' must start with smtp:// or smtps://");
  const auto is_address = [](const std::string& word) {
    return word.find('@') != std::string::npos && word.find_first_of(" \r\n<>,") == std::string::npos;
  };
  if (notices.to.empty() || !std::ranges::all_of(notices.to, is_address) || !is_address(notices.from))
    table->fail(is_address(notices.from) ? "to" : "from",
                "mail needs plain addresses in 'from' and 'to', such as team@example.org");
  if (!notices.user.empty()) {
    const char* password =
        std::getenv(text("password_variable").c_str()); // NOLINT(concurrency-mt-unsafe): nothing here sets it
    if (password == nullptr)
      table->fail("password_variable", "'user' needs 'password_variable' to name an environment variable that is set");
    notices.password = password;
  }
  return notices;
}

std::size_t parse_exploration(const std::string& typed) {
  const std::string name = one_of("way to explore", typed, {"random", "pairs", "triples", "all"});
  return name == "random" ? 0 : name == "pairs" ? 2 : name == "triples" ? 3 : SIZE_MAX;
}

Settings parse_campaign(std::string_view text, const std::string& file) {
  const std::vector<std::string> matrix_keys{"targets", "configs", "compilers", "flags", "link_flags"};
  const TomlTable table =
      TomlTable::parse(text, file,
                       matrix_keys + Arguments{"matrix", "generators", "seed", "cases", "time", "cpu_time", "jobs",
                                               "compile_timeout", "out", "explore", "flag_space", "known", "corpus",
                                               "guide", "devices", "device_tags", "notices", "farm"});
  Settings settings;
  settings.matrix = {read_block(table)};
  for (const TomlTable& block : table.tables("matrix", matrix_keys))
    settings.matrix.push_back(read_block(block));
  if (const MatrixBlock top = settings.matrix[0]; settings.matrix.size() > 1 && top.configs.empty()) {
    settings.matrix.erase(settings.matrix.begin());
    for (MatrixBlock& block : settings.matrix)
      block.targets = block.targets.empty() ? top.targets : block.targets;
  }
  for (const std::string& name : table.strings("generators"))
    settings.generators.push_back(table.located("generators", name, find_strategy).name);
  settings.corpus = table.strings("corpus");
  settings.guide = table.boolean("guide").value_or(false);
  if (const auto explore = table.string("explore"))
    settings.explore = table.located("explore", *explore, parse_exploration);
  settings.flag_space = table.string("flag_space").value_or("");
  settings.known = table.string("known").value_or("");
  settings.devices = table.string("devices").value_or("");
  settings.device_tags = table.strings("device_tags");
  settings.notices = read_notices(table);
  settings.farm.url = table.string("farm").value_or("");
  settings.seed = table.number("seed");
  settings.cases = table.number("cases");
  settings.time = table.duration("time");
  settings.cpu_time = table.duration("cpu_time");
  settings.compile_timeout = table.duration("compile_timeout").value_or(0);
  settings.jobs = table.number("jobs").value_or(0);
  if (settings.jobs > max_jobs)
    table.fail("jobs", std::format("'jobs' must be at most {}", max_jobs));
  settings.out = table.string("out").value_or(settings.out);
  return settings;
}

} // namespace shakedown
