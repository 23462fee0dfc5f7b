#include "engine/suite/editing.hpp"

#include "engine/notices.hpp"

namespace shakedown {

Editor editor_of(ProcessRunner& process_runner, const Suite& suite, const std::string& user,
                 const std::function<void(const std::string&)>& log) {
  const fs::path file = suite.directory / "suite.toml";
  NoticeSettings settings =
      fs::exists(file) ? read_notices(TomlTable::parse(read_file(file), file, suite_keys())) : NoticeSettings{};
  return {
      suite, user,
      [&process_runner, directory = suite.directory, settings = std::move(settings), log](const std::string& message) {
        Notifier(process_runner, settings, directory, log).send({"lock", message});
      }};
}

} // namespace shakedown
