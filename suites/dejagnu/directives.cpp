#include "suites/dejagnu/directives.hpp"

#include "suites/dejagnu/directories.hpp"
#include "suites/dejagnu/tcl.hpp"
#include "support/strings.hpp"

#include <boost/algorithm/string.hpp>

#include <algorithm>
#include <format>
#include <regex>
#include <sstream>

namespace shakedown {
namespace {

/// Reads one test. Throws `Error`, with the thing alone, for what it does not understand.
class Reader {
public:
  Reader(const fs::path& source, Selectors& selectors) : source_(source), selectors_(selectors) {
    if (const GccDirectory* directory = gcc_directory(source.parent_path())) {
      found_.stage = directory->stage;
      found_.flags = split_plainly(directory->flags);
      options_ = split_plainly(directory->default_options);
      // Only GCC knows the names of its passes.
      if (selectors.config().family != Family::gcc)
        std::erase_if(found_.flags,
                      [](const std::string& flag) { return starts_with_any(flag, {"-fno-tr", "-fno-ipa"}); });
      // GCC's torture tests always get this, and are written to draw warnings.
      if (options_ == Arguments{"-w"})
        found_.flags = std::exchange(options_, {});
      if (const fs::path script = fs::path(source).replace_extension(".x"); fs::exists(script))
        run_script(read_text(script));
    }
  }

  Directives read(const std::string& text) {
    std::istringstream lines(text.find("dg-") != std::string::npos ? boost::replace_all_copy(text, "\r", "\n") : "");
    for (std::string line; found_.skip.empty() && std::getline(lines, line);) {
      ++line_;
      // As in DejaGnu, a directive starts with a brace and a blank, and runs to the line's last blank and brace.
      const std::size_t name = line.find("dg-"), open = line.find_last_not_of(" \t", name - 1);
      const std::size_t close = std::max(line.rfind(" }") + 1, line.rfind("\t}") + 1);
      if (name != std::string::npos && open < name - 1 && line[open] == '{' && close > name)
        obey(tcl_list(line.substr(name, close - name)));
    }
    found_.flags = found_.flags + options_;
    return std::move(found_);
  }

private:
  struct Selection {
    bool applies = true, fails = false;
  };

  /// The argument at `at`, if there is one, is `target SELECTOR`, `xfail SELECTOR`, or both.
  Selection selection(const Arguments& words, std::size_t at) {
    Selection result;
    const std::vector<std::string> parts = at < words.size() ? tcl_list(words[at]) : std::vector<std::string>{};
    for (auto part = parts.begin(); part != parts.end();) {
      const auto end = std::find(part + 1, parts.end(), "xfail");
      if (*part != "target" && *part != "xfail")
        throw Error(std::format("the selector '{}'", words[at]));
      const bool holds = result.applies &&
                         selectors_.selects(std::format("{{{}}}", join(std::ranges::subrange(part + 1, end), "} {")));
      (*part == "target" ? result.applies : result.fails) = holds;
      part = end;
    }
    return result;
  }

  /// For `COMMENT SELECTOR INCLUDE EXCLUDE`, where each of the last two lists sets of flags.
  bool condition_holds(const Arguments& words) {
    const auto has_set = [&](std::size_t at) {
      const Arguments flags = selectors_.config().flags + found_.flags + options_;
      return std::ranges::any_of(tcl_list(words[at]), [&](const std::string& set) {
        return !set.empty() && std::ranges::all_of(split_plainly(set), [&](const std::string& pattern) {
          return pattern == "*" ||
                 std::ranges::any_of(flags, [&](const std::string& flag) { return matches_glob(pattern, flag); });
        });
      });
    };
    return (words.size() < 4 || has_set(3)) && (words.size() < 5 || !has_set(4)) &&
           (words.size() < 3 || selectors_.selects(words[2]));
  }

  void require(const std::string& effective_target) {
    if (!selectors_.has(effective_target))
      found_.skip = std::format("it needs {}", effective_target);
  }

  void set_stage(const Arguments& words) {
    const std::string& what = words[1];
    if (std::ranges::count(std::vector<std::string>{"compile", "assemble", "link", "run"}, what) == 0)
      throw Error("dg-do " + what);
    const Selection selected = selection(words, 2);
    if (selected.applies)
      found_.stage = what == "run" ? Stage::run : what == "link" ? Stage::link : Stage::compile;
    else
      found_.skip = "it is for " + boost::trim_copy(words[2]);
    found_.is_expected_to_fail |= selected.fails;
    // A test that is only compiled may hold assembly for no real machine.
    if (what == "compile" && selected.applies && selectors_.config().family == Family::gcc)
      found_.flags.emplace_back("-S");
  }

  void add_message(const Arguments& words) {
    const Selection selected = selection(words, 3);
    const std::string place = words.size() > 4 ? words[4] : ".";
    if (!std::regex_match(place, std::regex(R"(\d{1,9}|\.([-+]\d{1,9})?)")))
      throw Error(std::format("the line '{}'", place));
    count_matches(words[1], "");
    if (selected.applies && !selected.fails)
      found_.messages.push_back(
          {words[0].substr(3), std::regex_replace(words[1], std::regex(R"(^(-|\d+): ?)"), ""),
           place[0] != '.' ? std::stol(place) : line_ + std::strtol(place.c_str() + 1, nullptr, 10)});
    // An error that is known to be missing, or a bogus one, decides whether it builds.
    found_.is_expected_to_fail |= selected.fails && words[0] == "dg-error";
  }

  void add_scan(const Arguments& words) {
    static const std::regex form(R"(scan-(assembler|tree-dump|rtl-dump|ipa-dump)(-not|-times)?)");
    std::smatch match;
    if (words.empty() || words[0].starts_with("cleanup-"))
      return;
    const bool is_known = std::regex_match(words[0], match, form);
    const bool is_dump = match[1] != "assembler", is_counted = match[2] == "-times";
    const std::size_t count = 2U + (is_dump ? 1 : 0) + (is_counted ? 1 : 0);
    if (!is_known || words.size() < count || (is_counted && !std::regex_match(words[2], std::regex(R"(\d{1,9})"))))
      throw Error("dg-final " + words[0]);
    if (const Selection selected = selection(words, count); !selected.applies || selected.fails)
      return;
    if (selectors_.config().family != Family::gcc)
      found_.skip = "it looks at GCC's own output";
    count_matches(words[1], "");
    const std::size_t least = is_counted ? std::stoul(words[2]) : match[2] == "-not" ? 0 : 1;
    found_.scans.push_back({is_dump ? std::format("*.[0-9][0-9][0-9]{}.{}", match.str(1)[0], words[count - 1]) : "*.s",
                            words[1], least, match[2].matched ? least : SIZE_MAX});
    if (!is_dump)
      found_.flags = found_.flags + Arguments{"-save-temps=cwd", "-fno-ident"};
  }

  void obey(const Arguments& words) {
    const std::string& name = words[0];
    if (words.size() < 2)
      throw Error(name + " with no argument");
    const std::string& first = words[1];
    const auto applies = [&] { return selection(words, 2).applies; };
    if (name == "dg-do") {
      set_stage(words);
    } else if (name == "dg-options" || name == "dg-additional-options") {
      if (applies())
        options_ = (name == "dg-options" ? std::vector<std::string>{} : options_) + split_plainly(first);
    } else if (name == "dg-add-options") {
      options_ = options_ + selectors_.options_for(first);
    } else if (name == "dg-additional-sources") {
      for (const std::string& file : applies() ? split_plainly(first) : std::vector<std::string>{})
        found_.sources.push_back(source_.parent_path() / file);
    } else if (name == "dg-require-effective-target") {
      if (applies())
        require(first);
    } else if (name == "dg-require-stack-size") {
      if (selectors_.config().target->memory)
        found_.skip = "it needs a large stack";
    } else if (name.starts_with("dg-require-")) {
      require(name.substr(std::size("dg-require")));
    } else if (name == "dg-skip-if") {
      if (condition_holds(words))
        found_.skip = first.empty()
                          ? boost::trim_copy("dg-skip-if " + (words.size() > 2 ? boost::trim_copy(words[2]) : ""))
                          : first;
    } else if (name == "dg-xfail-if" || name == "dg-xfail-run-if") {
      found_.is_expected_to_fail |= condition_holds(words);
    } else if (name == "dg-shouldfail") {
      found_.should_fail |= condition_holds(words);
    } else if (name == "dg-output") {
      found_.output += applies() ? first : "";
    } else if (name == "dg-timeout-factor") {
      found_.time_factor = applies() ? std::max(std::strtod(first.c_str(), nullptr), 1.0) : found_.time_factor;
    } else if (name == "dg-error" || name == "dg-warning" || name == "dg-message" || name == "dg-bogus") {
      add_message(words);
    } else if (name == "dg-final") {
      add_scan(tcl_list(first));
    } else if (name != "dg-prune-output") { // further warnings fail no test here
      throw Error(name);
    }
  }

  /// The older way: a script that returns 1 to skip the test, and may set variables.
  void run_script(const std::string& text) {
    TclScript script{text,
                     {{"additional_flags", ""},
                      {"torture_execute_xfail", ""},
                      {"torture_compile_xfail", ""},
                      {"torture_eval_before_compile", ""},
                      {"torture_eval_before_execute", ""},
                      {"target_triplet", selectors_.triple()},
                      {"option", join_words(selectors_.config().flags)}},
                     [&](const Arguments& words) -> std::string {
                       constexpr std::string_view check = "check_effective_target_";
                       if (words[0] == "load_lib")
                         return "";
                       if (words[0] == "istarget" && words.size() == 2)
                         return matches_glob(words[1], selectors_.triple()) ? "1" : "0";
                       if (!words[0].starts_with(check))
                         throw Error(std::format("the command {} in its .x file", words[0]));
                       return selectors_.has(words[0].substr(check.size())) ? "1" : "0";
                     }};
    bool is_skipped = script.run() == "1";
    // It leaves out a set of options by `continue`.
    script.text =
        std::format("foreach once 1 {{ {}\n{}\nreturn 0 }}\nreturn 1", script.variables["torture_eval_before_compile"],
                    script.variables["torture_eval_before_execute"]);
    is_skipped = is_skipped || script.run() == "1";
    found_.skip = is_skipped ? "its .x file leaves it out" : "";
    found_.flags = found_.flags + tcl_list(script.variables["additional_flags"]);
    for (const char* variable : {"torture_execute_xfail", "torture_compile_xfail"})
      found_.is_expected_to_fail |= matches_any(tcl_list(script.variables[variable]), selectors_.triple());
  }

  const fs::path& source_;
  Selectors& selectors_;
  Directives found_;
  Arguments options_;
  long line_ = 0;
};

/// One line of a compiler's messages.
struct Said {
  long line;
  std::string kind, text;
  bool is_expected = false;
};

std::vector<Said> read_messages(const std::string& errors) {
  static const std::regex start(R"(^\S.*?:(?:(\d{1,9}):)?(?:\d+:)? (?:fatal )?(error|warning|note|sorry)[:,])");
  std::vector<Said> said;
  std::istringstream lines(errors);
  for (std::string line; std::getline(lines, line);) {
    std::smatch match;
    if (const std::string head = line.substr(0, 1000); std::regex_search(head, match, start))
      said.push_back({match[1].matched ? std::stol(match[1]) : 0, match[2], line});
  }
  return said;
}

} // namespace

bool Directives::expects_error() const { return std::ranges::count(messages, "error", &Message::kind) > 0; }

std::string Directives::complaint(const CompilerConfig& config, const std::string& errors,
                                  const fs::path& directory) const {
  std::vector<Said> said = messages.empty() ? std::vector<Said>() : read_messages(errors);
  // The wording, and which warnings there are, is GCC's own.
  const bool is_gcc = config.family == Family::gcc;
  for (const Message& message : messages) {
    bool is_given = false;
    for (Said& one : said)
      if ((message.line == 0 || message.line == one.line) &&
          (message.kind == one.kind || message.kind == "message" || message.kind == "bogus") &&
          (!is_gcc || count_matches(message.pattern, one.text) > 0))
        is_given = one.is_expected = true;
    if (is_given == (message.kind == "bogus") && (is_gcc || message.kind == "error"))
      return std::format("line {} draws {} '{}'", message.line, is_given ? "the bogus" : "no " + message.kind,
                         message.pattern);
  }
  for (const Said& one : said)
    if (is_gcc && one.kind == "error" && !one.is_expected)
      return "an error that was not expected: " + one.text;
  for (const Scan& scan : scans) {
    std::string text;
    for (const fs::directory_entry& entry : fs::directory_iterator(directory))
      text += matches_glob(scan.file, entry.path().filename()) ? read_file(entry.path()) : "";
    const std::size_t count = count_matches(scan.pattern, text, scan.least + 1);
    if (text.empty() || count < scan.least || count > scan.most)
      return text.empty()
                 ? "the compiler wrote no " + scan.file
                 : std::format("{} has '{}' too {}", scan.file, scan.pattern, count < scan.least ? "seldom" : "often");
  }
  return "";
}

Directives read_directives(const fs::path& source, const std::string& text, Selectors& selectors) {
  try {
    return Reader(source, selectors).read(text);
  } catch (const Error& error) {
    return {.skip = std::string("not understood: ") + error.what()};
  }
}

} // namespace shakedown
