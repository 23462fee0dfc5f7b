#include "harvest/preprocessing.hpp"

#include <boost/algorithm/string/trim.hpp>

#include <algorithm>
#include <format>
#include <iomanip>
#include <ranges>
#include <sstream>

namespace shakedown::harvest {
namespace {

using MacroTable = std::map<std::string, std::string>;

ProcessResult run_compiler_on_text(ProcessRunner& process_runner, const Arguments& command, const std::string& text) {
  const TempDirectory directory = process_runner.make_temp_directory();
  return process_runner.run(
      {.words = command + Arguments{"-x", "c", "-"}, .directory = directory.path(), .input = text});
}

/// The part of a translation unit that is outside system headers.
struct UserCode {
  std::string active_lines; ///< after conditional inclusion, with macros unexpanded
  std::set<std::string> files;
};

UserCode read_user_code(ProcessRunner& process_runner, const Arguments& command, const std::string& text) {
  UserCode code;
  std::istringstream lines(
      run_compiler_on_text(process_runner, command + Arguments{"-E", "-fdirectives-only"}, text).out);
  bool is_user_file = false;
  for (std::string line; std::getline(lines, line);) {
    std::istringstream marker(line); // # LINE "FILE" FLAGS, where flag 3 is for a system header
    std::string hash_sign, file, marker_flags;
    if (long line_number = 0; line.starts_with("# ") && marker >> hash_sign >> line_number >> std::quoted(file)) {
      std::getline(marker, marker_flags);
      is_user_file = !marker_flags.contains('3') && !file.starts_with('<');
      if (is_user_file)
        code.files.insert(file);
    } else if (is_user_file) {
      code.active_lines += boost::trim_copy(line);
    }
  }
  return code;
}

/// The total for both compilers. Clang's warnings that are errors by default count, and -w would hide GCC's.
std::size_t count_compile_errors(ProcessRunner& process_runner, const Compilers& compilers, const Arguments& flags,
                                 const std::string& text) {
  std::size_t error_count = 0;
  for (const Arguments& compiler : {compilers.clang, compilers.own})
    if (const ProcessResult result =
            run_compiler_on_text(process_runner, compiler + flags + Arguments{"-fsyntax-only"}, text);
        !result.succeeded())
      error_count +=
          static_cast<std::size_t>(std::ranges::distance(result.err | std::views::split(std::string_view("error: "))));
  return error_count;
}

/// Empty if the compiler rejects the command.
MacroTable get_predefined_macros(ProcessRunner& process_runner, const Arguments& command) {
  const ProcessResult result = run_compiler_on_text(process_runner, command + Arguments{"-w", "-dM", "-E"}, "");
  MacroTable macros;
  std::istringstream lines(result.succeeded() ? result.out : "");
  for (std::string directive, name, value; lines >> directive >> name && std::getline(lines, value);)
    macros[name] = boost::trim_copy(value);
  return macros;
}

/// The -U and -D flags that turn `before` into `after`, for the macros that `code` names.
std::vector<std::string> diff_macros(const MacroTable& before, const MacroTable& after, const std::string& code) {
  Arguments flags;
  for (const auto& [name, value] : before)
    if ((!after.contains(name) || after.at(name) != value) && code.contains(name))
      flags.push_back("-U" + name);
  for (const auto& [name, value] : after)
    if ((!before.contains(name) || before.at(name) != value) && code.contains(name))
      flags.push_back(std::format("-D{}={}", name, value));
  return flags;
}

} // namespace

Standard select_standard(ProcessRunner& process_runner, const Compilers& compilers, const Arguments& flags,
                         const std::string& text) {
  // Tests are built by older compilers too, which know C23 only as gnu2x.
  const std::vector<std::string> c11{"-std=gnu11"}, c17{"-std=gnu17"}, c23{"-std=gnu2x"};
  // These were warnings before GCC 14 and Clang 16.
  const std::vector<std::string> permissive{"-Wno-implicit-int", "-Wno-implicit-function-declaration",
                                            "-Wno-int-conversion", "-Wno-incompatible-pointer-types",
                                            "-Wno-return-mismatch"};
  const bool is_explicit =
      std::ranges::any_of(flags, [](const std::string& flag) { return starts_with_any(flag, {"-std=", "-ansi"}); });
  const std::vector<std::vector<std::string>> candidates =
      is_explicit                 ? std::vector{std::vector<std::string>{}, permissive}
      : compilers.defaults_to_c23 ? std::vector{c23, c17, c17 + permissive}
                                  : std::vector{c17, c23, c17 + permissive};
  const auto count_errors = [&](const std::vector<std::string>& standard) {
    return count_compile_errors(process_runner, compilers, flags + standard, text);
  };
  // For invalid code, the candidate with the fewest errors gives the most relevant message.
  std::vector<std::string> selected;
  for (std::size_t min_error_count = SIZE_MAX; const std::vector<std::string>& candidate : candidates)
    if (const std::size_t error_count = min_error_count > 0 ? count_errors(candidate) : 0;
        error_count < min_error_count) {
      min_error_count = error_count;
      selected = candidate;
    }
  if (is_explicit)
    return {.flags = selected, .is_required = true};

  const auto get_active_lines = [&](const std::vector<std::string>& standard) {
    return read_user_code(process_runner, compilers.clang + flags + standard, text).active_lines;
  };
  const std::string active_lines = get_active_lines(selected);
  const auto is_equivalent = [&](const std::vector<std::string>& standard) {
    return standard == selected || (!active_lines.contains("__STDC_VERSION__") &&
                                    get_active_lines(standard) == active_lines && count_errors(standard) == 0);
  };
  std::vector<std::string> oldest = selected;
  oldest[0] = c11[0];
  if (!is_equivalent(oldest))
    return {.flags = selected, .is_required = true};
  return {.flags = oldest, .is_required = oldest != c11 || !is_equivalent(c23)};
}

void preserve_predefined_macros(ProcessRunner& process_runner, const Compilers& compilers, Source& source,
                                const std::string& text) {
  if (source.code_generation_flags.empty())
    return;
  const auto is_accepted = [&](const Arguments& flags) {
    return !get_predefined_macros(process_runner, compilers.own + flags).empty();
  };
  const bool are_all_accepted =
      is_accepted(source.code_generation_flags | std::views::join | std::ranges::to<std::vector<std::string>>());
  Arguments machine_flags, other_flags;
  for (const Arguments& group : source.code_generation_flags)
    if (are_all_accepted || is_accepted(group))
      (group[0].starts_with("-m") ? machine_flags : other_flags).append_range(group);
    else
      source.ignored_flags.push_back(join_words(group));

  std::string code;
  for (const std::string& file :
       read_user_code(process_runner, compilers.own + source.flags + machine_flags + other_flags, text).files)
    if (fs::is_regular_file(file))
      code += read_file(file);
  const MacroTable defaults = get_predefined_macros(process_runner, compilers.own);
  const auto get_macro_flags = [&](const Arguments& flags) {
    const MacroTable macros = flags.empty() ? defaults : get_predefined_macros(process_runner, compilers.own + flags);
    if (macros.empty())
      throw Error(std::format("{} rejects the combination of flags '{}'", compilers.own[0], join_words(flags)));
    return diff_macros(defaults, macros, code);
  };
  // Code under `#ifdef __AVX2__` needs the instructions too. The other flags are for each config to choose.
  if (get_macro_flags(machine_flags).empty())
    machine_flags.clear();
  source.flags = machine_flags + get_macro_flags(other_flags) + source.flags;
}

} // namespace shakedown::harvest
