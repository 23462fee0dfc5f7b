#include "cli/reference.hpp"

#include "targets/target.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <boost/algorithm/string/replace.hpp>

#include <format>

namespace shakedown {
namespace {

std::string roff(std::string text) {
  boost::replace_all(text, "\\", "\\e");
  boost::replace_all(text, "-", "\\-");
  boost::replace_all(text, "'", "\\(aq");
  boost::replace_all(text, "\n", "\n.br\n\\&");
  return "\\&" + text;
}

std::vector<const CLI::Option*> shown_options(const CLI::App& command) {
  return command.get_options([](const CLI::Option* option) { return !option->get_group().empty(); });
}

} // namespace

std::string manual_page(const CLI::App& app) {
  std::string page = std::format(".TH SHAKEDOWN 1 \"\" \"shakedown {}\"\n.SH NAME\nshakedown \\- {}\n.SH SYNOPSIS\n"
                                 ".B shakedown\n.I COMMAND\n[\\fIOPTION\\fR]...\n.SH COMMANDS\n",
                                 SHAKEDOWN_VERSION, roff(app.get_description()));
  for (const CLI::App* command : app.get_subcommands({})) {
    page += std::format(".SS {}\n{}.\n", command->get_name(), roff(command->get_description()));
    for (const CLI::Option* option : shown_options(*command)) {
      const std::string type = option->get_type_name();
      if (option != command->get_help_ptr())
        page += std::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", roff(option->get_name(false, true)),
                            roff(type.substr(0, type.find(':'))), roff(option->get_description()));
    }
    page += command->get_footer() == app.get_footer() ? "" : ".PP\n" + roff(command->get_footer()) + "\n";
  }
  return page +
         std::format(".SH EXIT STATUS\n{}\n.SH SEE ALSO\nThe pages in share/doc/shakedown.\n", roff(app.get_footer()));
}

std::string completion_script(const CLI::App& app) {
  std::vector<std::string> commands;
  std::string cases;
  for (const CLI::App* command : app.get_subcommands({})) {
    std::vector<std::string> names;
    for (const CLI::Option* option : shown_options(*command))
      for (const std::string& name : option->get_lnames())
        names.push_back("--" + name);
    cases += std::format("    {}) words='{}' ;;\n", commands.emplace_back(command->get_name()), join_words(names));
  }
  return std::format(R"sh(_shakedown() {{
  local typed=${{COMP_WORDS[COMP_CWORD]}} words=
  if [ "$COMP_CWORD" = 1 ]; then
    words='{} --help --version'
  elif [ "${{COMP_WORDS[COMP_CWORD - 1]}}" = --target ]; then
    words='{}'
  elif [[ $typed = -* ]]; then
    case ${{COMP_WORDS[1]}} in
{}    esac
  fi
  COMPREPLY=($(compgen -W "$words" -- "$typed"))
}}
complete -o default -F _shakedown shakedown
)sh",
                     join_words(commands), join_words(target_names()), cases);
}

} // namespace shakedown
