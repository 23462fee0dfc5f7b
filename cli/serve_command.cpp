#include "cli/commands.hpp"
#include "cli/session.hpp"
#include "web/access_policy.hpp"
#include "web/server.hpp"

#include <CLI/CLI.hpp>

#include <format>

namespace shakedown {
namespace {

std::string read_token(const std::string& file) {
  std::string token = CLI::detail::trim_copy(read_text(file));
  if (token.size() < min_token_length || token.size() > max_token_length ||
      !std::ranges::all_of(token, [](char letter) { return letter > ' ' && letter <= '~'; }))
    throw Error(std::format("{} must hold a token of {} to {} printable ASCII characters with no spaces, such as "
                            "'openssl rand -hex 16' prints",
                            file, min_token_length, max_token_length));
  return token;
}

} // namespace

void describe_serve(CLI::App& app, Options& options) {
  app.add_option("campaign", options.out, "The campaign's folder")->type_name("DIR")->required();
  app.add_option("--listen", options.serve.listen,
                 "Where to listen; port 0 takes any that is free (default: " + options.serve.listen + ")")
      ->type_name("ADDRESS:PORT");
  app.add_option("--token-file", options.serve.token_file,
                 "Require the token in this file (default: generate one, and print a link that has it)")
      ->type_name("FILE");
  app.add_option("--host-name", options.serve.host_names, "A further name by which browsers reach it; repeatable")
      ->type_name("NAME")
      ->allow_extra_args(false);
  app.add_option("--farm", options.farm, "The NATS server for workers and reruns (default: the campaign's)")
      ->type_name("URL");
}

int serve(Session& session, const Options& options) {
  const ServeOptions& own = options.serve;
  const std::string token = own.token_file.empty() ? "" : read_token(own.token_file);
  serve_page(session.start(0).checker.process_runner(), {options.out, own.listen, token, own.host_names, options.farm},
             session.get_logger());
  return nothing_wrong;
}

} // namespace shakedown
