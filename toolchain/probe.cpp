// Asks a compiler about itself, to make a config of it.

#include "support/toml_file.hpp"
#include "toolchain/compiler_config.hpp"

#include <boost/algorithm/string.hpp>

#include <algorithm>
#include <format>
#include <regex>
#include <sstream>

namespace shakedown {
namespace {

/// Commands run in scratch folders, so paths must not be relative.
std::string absolute_word(const std::string& word) {
  std::error_code too_long;
  for (const std::string prefix : {"-I", "-L", "-B", "-T", "@", "--sysroot=", "-fplugin=", "-isystem", "-iquote"})
    if (word != prefix && word.starts_with(prefix) && fs::exists(word.substr(prefix.size()), too_long))
      return prefix + fs::absolute(word.substr(prefix.size())).lexically_normal().string();
  return !word.starts_with('-') && fs::exists(word, too_long) ? fs::absolute(word).lexically_normal().string() : word;
}

/// The last of the flags that switch something on and off decides.
bool switched(const Arguments& flags, std::string_view on, std::string_view off, bool otherwise) {
  for (const std::string& flag : flags)
    otherwise = flag == on || (otherwise && flag != off);
  return otherwise;
}

/// Kernels and firmware are often built without the registers that floats and vectors are passed in.
bool lacks_float_registers(const Macros& macros) {
  if (macros.contains("__x86_64__"))
    return !macros.contains("__SSE2__");
  if (macros.contains("__i386__"))
    return macros.contains("_SOFT_FLOAT");
  return (macros.contains("__aarch64__") || macros.contains("__ARM_PCS_VFP")) && !macros.contains("__ARM_FP");
}

void read_macros(CompilerConfig& config, const Macros& macros) {
  const auto has = [&](const char* macro) { return macros.contains(macro); };
  const auto number = [&](const char* macro) {
    return has(macro) ? std::strtol(macros.at(macro).c_str(), nullptr, 10) : 0;
  };
  // What a compiler does not say, its target's file does, and the probe will tell if that is wrong.
  const auto size = [&](const char* macro, std::uint8_t stated) {
    return has(macro) ? static_cast<std::uint8_t>(std::clamp(number(macro), 1L, 16L)) : stated;
  };
  const bool is_gnu = config.family != Family::other;
  const bool clang = config.family == Family::clang;
  config.release =
      clang ? std::format("{}.{}.{}", number("__clang_major__"), number("__clang_minor__"),
                          number("__clang_patchlevel__"))
            : std::format("{}.{}.{}", number("__GNUC__"), number("__GNUC_MINOR__"), number("__GNUC_PATCHLEVEL__"));
  config.c_standard = config.command_templates ? 199901 : number("__STDC_VERSION__");
  config.features = {.gnu = is_gnu,
                     .shuffle_vector = clang || number("__GNUC__") >= 12,
                     .bit_int = number("__BITINT_MAXWIDTH__") >= 128 && has("__x86_64__"),
                     .setjmp = is_gnu && boost::contains(config.target->assembly, "_setjmp"),
                     .convert_vector = clang || number("__GNUC__") >= 9};

  DataModel& model = config.model = config.target->model;
  model.int_size = size("__SIZEOF_INT__", model.int_size);
  model.long_size = size("__SIZEOF_LONG__", model.long_size);
  model.pointer_size = size("__SIZEOF_POINTER__", model.pointer_size);
  model.max_scalar_align = has("__i386__") ? 4 : size("__BIGGEST_ALIGNMENT__", model.max_scalar_align);
  model.char_is_signed = config.command_templates ? model.char_is_signed : !has("__CHAR_UNSIGNED__");
  model.big_endian = has("__BYTE_ORDER__") ? macros.at("__BYTE_ORDER__") == "__ORDER_BIG_ENDIAN__" : model.big_endian;
  model.is_gnu = is_gnu;
  model.pack = clang ? 0 : model.pack;
  model.short_enums =
      switched(config.flags, "-fshort-enums", "-fno-short-enums", number("__ARM_SIZEOF_MINIMAL_ENUM") == 1);
  model.main_returns_zero = config.c_standard >= 199901 && (!has("__STDC_HOSTED__") || number("__STDC_HOSTED__") != 0);
  model.has_int128 &= has("__SIZEOF_INT128__");
  // A method of 16 concerns only _Float16. Clang does not list that macro.
  model.excess_precision =
      number("__FLT_EVAL_METHOD__") % 16 != 0 || (is_gnu && has("__i386__") && !has("__SSE2_MATH__"));
  model.fuses_multiply_add = !has("__x86_64__") || has("__FMA__") || has("__FMA4__") || has("__AVX512F__");
  model.fast_math |= has("__FAST_MATH__") || number("__FINITE_MATH_ONLY__") != 0 || size("__SIZEOF_DOUBLE__", 8) != 8 ||
                     config.command_templates;
  if (is_gnu && lacks_float_registers(macros)) {
    model.fast_math = true;
    config.features.gnu = false;
  }
  model.signed_overflow_wraps = switched(config.flags, "-fwrapv", "-fno-wrapv",
                                         switched(config.flags, "-fno-strict-overflow", "-fstrict-overflow", false));
  model.strict_aliasing = switched(config.flags, "-fstrict-aliasing", "-fno-strict-aliasing", true);
  model.fast_math |= has_flag(config.flags, FlagProperty::fast_math);
  for (const std::string& flag : config.flags) {
    if (flag.starts_with("-fpack-struct"))
      model.pack = static_cast<std::uint8_t>(flag.size() > 14 ? std::strtol(flag.c_str() + 14, nullptr, 10) : 1);
    // LLVM takes a forced width as leave to reorder sums.
    model.fast_math |= flag.starts_with("-force-vector-width") &&
                       std::ranges::count(config.flags, "-hints-allow-reordering=false") == 0;
  }
}

/// Code for a CPU that this one is not would crash, and look like a finding.
void require_native(ProcessRunner& process_runner, const CompilerConfig& config, const Macros& macros) {
  const auto chooses_cpu = [](const std::string& flag) { return flag.starts_with("-m") && flag != "-mllvm"; };
  if (!config.target->runner.empty() || config.target->cpu_macros.empty() || config.family == Family::other ||
      std::ranges::none_of(config.flags, chooses_cpu))
    return;
  const Macros native =
      get_predefined_macros(process_runner, config.compiler + Arguments{"-march=native"}, config.name);
  const std::regex feature(config.target->cpu_macros);
  for (const auto& [macro, value] : macros)
    if (!native.contains(macro) && std::regex_match(macro, feature))
      throw Error(std::format("the config '{}' generates instructions that this CPU lacks ({})", config.name, macro));
}

/// Replaces the name of a compiler's file with its command. Returns the arguments that make it print its version.
std::vector<std::string> read_compiler_file(Arguments& typed, CompilerConfig& config) {
  const TomlTable table = TomlTable::parse(read_file(typed[0]), typed[0], {"command", "build", "compile", "version"});
  table.required_string("command");
  const auto pattern = [&](const char* key) {
    return table.located(key, std::regex_replace(table.required_string(key), std::regex("[{}]"), "\\$&"), split_words);
  };
  config.command_templates = {pattern("build"), pattern("compile")};
  for (const char* needed : {"{flags}", "{sources}", "{objects}", "{output}"})
    if (!boost::contains(table.required_string("build"), needed))
      table.fail("build", std::format("'build' must hold {}", needed));
  if (!boost::contains(table.required_string("compile"), "{sources}"))
    table.fail("compile", "'compile' must hold {sources}");
  typed = table.words("command") + Arguments(typed.begin() + 1, typed.end());
  if (typed.empty())
    table.fail("command", "'command' must name the compiler");
  return table.words("version");
}

/// What a compiler needs, beyond the config's own flags, to generate code for a cross target.
std::vector<std::string> flags_for_target(ProcessRunner& process_runner, const CompilerConfig& config) {
  const Target& target = *config.target;
  Arguments flags;
  if (boost::contains(config.version, "clang") && !boost::contains(config.name, "-target")) {
    if (!target.has_clang)
      throw WrongTarget(std::format("Clang does not generate code for the target {}", target.name));
    flags = Arguments{"--target=" + target.clang_triple} + target.triple_flags;
    // Without a C library to go by, it finds neither the target's linker nor its libgcc.
    if (const auto linker = find_program(target.tool("ld")); linker && !target.has_libc) {
      const fs::path libgcc = process_runner.ask(target.own_command() + Arguments{"-print-libgcc-file-name"}).out;
      flags = flags + Arguments{"--ld-path=" + linker->string(), "-L" + libgcc.parent_path().string()};
    }
  } else if (fs::path(config.compiler[0]).filename().string().starts_with(target.triple + "-")) {
    flags = target.triple_flags;
  }
  const Arguments c_flags = remove_flags(config.flags, FlagProperty::cpp_only);
  const ProcessResult bare =
      process_runner.ask(config.compiler + flags + c_flags + Arguments{"-dM", "-E", "-x", "c", "/dev/null"});
  if (boost::contains(bare.out, " " + target.macro + " "))
    flags = flags + target.flags;
  if (target.has_libc)
    return flags;
  // Our stand-ins give way to a real library's headers, but not to the host's, on which some compilers fall back.
  const ProcessResult included = process_runner.ask(config.compiler + flags + c_flags +
                                                    Arguments{"-E", "-include", "stdio.h", "-x", "c", "/dev/null"});
  return flags + Arguments{boost::contains(included.err, "/usr/include/stdio.h:") ? "-isystem" : "-idirafter", "."};
}

/// Returns the macros for C, and sets `config.is_cpp`. Each language is probed without the other's flags.
Macros probe_languages(ProcessRunner& process_runner, CompilerConfig& config) {
  const Arguments c_command = config.with_flags(remove_flags(config.flags, FlagProperty::cpp_only)).command();
  const Macros macros = get_predefined_macros(process_runner, c_command, config.name);
  config.is_cpp = macros.contains("__cplusplus") || std::ranges::contains(config.flags, "-xc++") ||
                  std::ranges::contains_subrange(config.flags, Arguments{"-x", "c++"});
  if (has_flag(config.flags, FlagProperty::cpp_only))
    get_predefined_macros(process_runner, config.command() + Arguments{"-x", "c++"}, config.name);
  return config.is_cpp ? get_predefined_macros(process_runner, c_command + Arguments{"-x", "c"}, config.name) : macros;
}

void require_stated_model(const CompilerConfig& config) {
  const auto described = [](const DataModel& model) {
    return std::format("{}-endian with int, long and pointers of {}, {} and {} bytes",
                       model.big_endian ? "big" : "little", model.int_size, model.long_size, model.pointer_size);
  };
  if (const Target& target = *config.target; target.states_sizes && described(config.model) != described(target.model))
    throw WrongTarget(std::format("the config '{}' is {}, but the target {} is {}", config.name,
                                  described(config.model), target.name, described(target.model)));
}

} // namespace

Macros get_predefined_macros(ProcessRunner& process_runner, const Arguments& command, const std::string& name) {
  const TempDirectory directory = process_runner.make_temp_directory();
  write_file(directory / "empty.c", "");
  const ProcessResult finished =
      process_runner.run({.words = command + Arguments{"-w", "-dM", "-E", "empty.c"}, .directory = directory.path()});
  if (!finished.succeeded())
    throw Error(std::format("the config '{}' does not work:\n{}", name,
                            finished.err.empty() ? "it fails, and says nothing" : excerpt(finished.err)));
  Macros macros;
  std::istringstream lines(finished.out);
  for (std::string directive, macro, value; lines >> directive >> macro && std::getline(lines, value);)
    macros[macro] = boost::trim_copy(value);
  return macros;
}

CompilerConfig probe_config(ProcessRunner& process_runner, const std::shared_ptr<const Target>& target,
                            const Arguments& line) {
  if (line.empty() || line[0].starts_with('-'))
    throw Error(std::format("the config '{}' must start with a compiler, as in 'gcc-12 -O2'", join_words(line)));
  if (!target->runner.empty() && !find_program(target->runner[0]))
    throw Error(std::format("the target {} needs {}, which is not installed. Run: apt-get install {}", target->name,
                            target->runner[0], target->packages));
  if (target->memory && target->runner.empty() && !target->devices)
    throw Error(std::format("the target {} has no emulator; name a file of boards with --devices", target->name));
  CompilerConfig config;
  config.target = target;
  Arguments typed = line;
  const Arguments asks_version =
      boost::iends_with(typed[0], ".toml") ? read_compiler_file(typed, config) : Arguments{"--version"};
  if (!target->is_host() && (typed[0].starts_with("gcc") || typed[0].starts_with("g++")) &&
      find_program(target->triple + "-" + typed[0]))
    typed[0] = target->triple + "-" + typed[0];
  config.name = join_words(config.command_templates ? line : typed);
  if (!find_program(typed[0]) && typed[0] == target->compiler && !target->note.empty())
    throw Error(target->note);
  if (!find_program(typed[0]))
    throw Error(std::format("the compiler '{}' is not installed, or not on PATH{}", typed[0],
                            typed[0] == target->compiler ? ". Run: apt-get install " + target->packages
                                                         : "; 'shakedown doctor' lists those that are"));
  for (const std::string& word : typed) {
    const bool is_flag = word.starts_with('-') ||
                         (!config.compiler.empty() && has_property({word}, FlagProperty::library)) ||
                         (config.command_templates && config.compiler.size() + line.size() > typed.size());
    const bool on_path = config.compiler.empty() && word.find('/') == std::string::npos;
    (is_flag || !config.flags.empty() ? config.flags : config.compiler).push_back(on_path ? word : absolute_word(word));
  }
  for (const std::string& flag : config.flags) {
    if (flag == "-c" || flag == "-S" || flag == "-E" || flag == "-o")
      throw Error(std::format("leave {} out of the config '{}': shakedown chooses the stage and the output", flag,
                              config.name));
    if (has_property({flag}, FlagProperty::refused))
      throw Error(std::format("{} in the config '{}' changes the language in a way that shakedown does not model", flag,
                              config.name));
  }

  if (!config.command_templates) {
    config.compiler.append_range(select_flags(config.flags, FlagProperty::selects_compiler));
    config.flags = remove_flags(config.flags, FlagProperty::selects_compiler);
  }

  const ProcessResult version =
      asks_version.empty() ? ProcessResult{} : process_runner.ask(config.compiler + asks_version);
  config.version = version.out + version.err;
  config.version.resize(std::min(config.version.find('\n'), config.version.size()));
  if (!target->is_host() && !config.command_templates)
    config.target_flags = flags_for_target(process_runner, config);
  const Macros macros =
      config.command_templates ? Macros{{target->macro, "1"}} : probe_languages(process_runner, config);
  if (!macros.contains(target->macro) && !(target->is_host() && macros.contains("__i386__")))
    throw WrongTarget(std::format("the config '{}' does not generate code for the target {}; choose one with --target",
                                  config.name, target->name));
  config.family = macros.contains("__clang__")  ? Family::clang
                  : macros.contains("__GNUC__") ? Family::gcc
                                                : Family::other;
  read_macros(config, macros);
  require_stated_model(config);
  require_native(process_runner, config, macros);
  return config;
}

std::optional<CompilerConfig> try_config(ProcessRunner& process_runner, const std::shared_ptr<const Target>& target,
                                         const Arguments& line) {
  try {
    return probe_config(process_runner, target, line);
  } catch (const Error&) {
    return std::nullopt;
  }
}

} // namespace shakedown
