// Campaign files, durations and command lines.

#include "engine/settings.hpp"
#include "toolchain/compiler_config.hpp"

using namespace shakedown;

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  const std::string text(data, size);
  const auto attempt = [](const auto& parse) {
    try {
      parse();
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): a clear refusal is right
    }
  };
  attempt([&] { parse_campaign(text, "c.toml"); });
  attempt([&] { parse_duration(text); });
  language_flags({text.substr(0, size / 2), text.substr(size / 2)});
  return 0;
}
