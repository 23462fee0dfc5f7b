#pragma once

#include "support/process_runner.hpp"

namespace shakedown {

struct ServeSettings {
  std::string campaign;
  std::string listen;  ///< port 0 takes any that is free
  std::string token{}; ///< empty to generate one
  std::vector<std::string> host_names{};
  std::string farm{}; ///< in place of the campaign's own
};

/// Serves the page until the user asks to stop. Throws `Error` if it cannot start.
void serve_page(ProcessRunner& process_runner, const ServeSettings& settings,
                const std::function<void(const std::string&)>& log);

} // namespace shakedown
