#pragma once

#include "support/arguments.hpp"

namespace CLI {
class App;
}

namespace shakedown {

/// What only `serve` takes. Its campaign and its farm are in `Options`.
struct ServeOptions {
  std::string listen = "127.0.0.1:8420", token_file;
  std::vector<std::string> host_names;
};

struct Options;
void describe_serve(CLI::App& app, Options& options);

} // namespace shakedown
