#include "oracles/compiler_registry.hpp"

#include <boost/algorithm/string/replace.hpp>

#include <algorithm>
#include <climits>
#include <format>
#include <span>

namespace shakedown {
namespace {

/// What a config says about the language, less what only its own target would understand.
Arguments host_flags(const CompilerConfig& config, Arguments flags) {
  if (config.target->is_host())
    return flags;
  std::erase_if(flags, [](const std::string& flag) { return flag.starts_with("-m"); });
  return flags + Arguments{config.model.char_is_signed ? "-fsigned-char" : "-funsigned-char"};
}

/// The driver for that language which is installed beside `compiler`, by its name.
std::string get_sibling_driver(const fs::path& compiler, bool is_cpp) {
  using DriverNames = std::pair<std::string_view, std::string_view>;
  std::string name = compiler.filename();
  if (name.contains("++") == is_cpp)
    return compiler;
  for (const auto& [c_name, cpp_name] : {DriverNames{"clang", "clang++"}, {"gcc", "g++"}, {"cc", "c++"}})
    if (const std::string_view from = is_cpp ? c_name : cpp_name; name.contains(from))
      return compiler.parent_path() / boost::replace_last_copy(name, from, is_cpp ? cpp_name : c_name);
  return compiler;
}

CompilerConfig switch_language(CompilerConfig config, bool is_cpp) {
  std::string& driver = config.compiler[get_driver_index(config.compiler)];
  if (const std::string sibling = get_sibling_driver(driver, is_cpp);
      !config.command_templates && find_program(sibling))
    driver = sibling;
  config.flags = remove_flags(config.flags, is_cpp ? FlagProperty::c_only : FlagProperty::cpp_only);
  config.is_cpp = is_cpp;
  return config;
}

/// The `-std=` flag for the standard that `macros` show, in the spelling that most releases accept.
std::string get_standard_flag(const Macros& macros, bool is_cpp) {
  // The last version of each standard. Drafts have values between these.
  static const std::map<long, std::string_view> c_standards{{199409, "89"}, {199901, "99"}, {201112, "11"},
                                                            {201710, "17"}, {202311, "2x"}, {LONG_MAX, "2y"}},
      cpp_standards{{199711, "++98"}, {201103, "++11"}, {201402, "++14"},  {201703, "++17"},
                    {202002, "++2a"}, {202302, "++2b"}, {LONG_MAX, "++2c"}};
  const auto macro = macros.find(is_cpp ? "__cplusplus" : "__STDC_VERSION__");
  const long version = macro != macros.end() ? std::strtol(macro->second.c_str(), nullptr, 10) : 0;
  return std::format("-std={}{}", macros.contains("__STRICT_ANSI__") ? "c" : "gnu",
                     (is_cpp ? cpp_standards : c_standards).lower_bound(version)->second);
}

} // namespace

CompilerConfig as_cpp_driver(CompilerConfig config) { return switch_language(std::move(config), true); }
CompilerConfig as_c_driver(CompilerConfig config) { return switch_language(std::move(config), false); }

CompilerConfig select_language(const CompilerConfig& config, const std::vector<SourceFile>& files) {
  return switch_language(config, is_cpp(config, files));
}

CompilerConfig make_permissive(const CompilerConfig& config, bool is_cpp) {
  Arguments flags = config.flags;
  if (!is_cpp && config.family == Family::clang)
    for (const char* name : {"implicit-int", "implicit-function-declaration", "int-conversion",
                             "incompatible-pointer-types", "incompatible-function-pointer-types", "return-type"})
      flags.push_back(std::format("-Wno-error={}", name));
  else if (!is_cpp && config.family == Family::gcc && std::stoi(config.release) >= 14)
    flags.emplace_back("-fpermissive");
  CompilerConfig permissive = config.with_flags(flags);
  permissive.name = config.name;
  return permissive;
}

Dialect dialect_of(const CompilerConfig& config) {
  return {config.model, config.target->clang_triple, config.c_standard};
}

bool is_cpp(const std::vector<SourceFile>& files) {
  return std::ranges::any_of(files, [](const SourceFile& file) {
    return std::ranges::count(std::vector<std::string>{".cc", ".cpp", ".cxx", ".c++", ".cp", ".C", ".CPP", ".ii"},
                              fs::path(file.name).extension().string()) > 0;
  });
}

void CompilerRegistry::use_devices(DeviceFile file, DevicePool::Report report) {
  devices_ = std::move(file);
  report_ = std::move(report);
}

std::shared_ptr<const Target> CompilerRegistry::target(const std::string& name) {
  Target target = load_target(name);
  const std::scoped_lock lock(mutex_);
  std::shared_ptr<const Target>& known = targets_[target.name + " " + target.file];
  if (known)
    return known;
  DeviceFile own = devices_.value_or(DeviceFile{});
  std::erase_if(own.devices, [&](const Device& device) { return device.target_name != target.name; });
  if (!own.devices.empty()) {
    if (!target.runner.empty() && !find_program(target.runner[0]))
      target.runner = target.any_cpu_runner = {};
    target.devices = std::make_shared<DevicePool>(checker.process_runner(), target, std::move(own), report_);
  }
  return known = std::make_shared<const Target>(std::move(target));
}

std::optional<CompilerConfig> CompilerRegistry::stock(const std::shared_ptr<const Target>& target, std::string compiler,
                                                      bool is_cpp, const Arguments& flags) {
  if (is_cpp)
    compiler = get_sibling_driver(compiler, true);
  const Arguments line = Arguments{compiler} + flags;
  const std::scoped_lock lock(mutex_);
  const auto [entry, added] = probed_.try_emplace(target->name + " " + join_words(line));
  if (!added)
    return entry->second;
  try {
    CompilerConfig config = probe_config(checker.process_runner(), target, line);
    if (!target->has_libc)
      runtimes.attach(config);
    entry->second = std::move(config);
  } catch (const Error&) { // NOLINT(bugprone-empty-catch): it is no witness then
  }
  return entry->second;
}

std::vector<CompilerConfig> CompilerRegistry::stock_pair(const std::shared_ptr<const Target>& target, bool is_cpp,
                                                         const Arguments& flags) {
  std::vector<CompilerConfig> pair;
  const std::vector<std::string> clangs = installed_compilers(*target, Family::clang);
  for (const std::string& compiler : {target->compiler, clangs.empty() ? "clang" : clangs.back()})
    if (auto config = stock(target, compiler, is_cpp, Arguments{"-O0"} + flags))
      pair.push_back(std::move(*config));
  return pair;
}

Arguments CompilerRegistry::get_dialect_flags(const CompilerConfig& config, bool is_cpp) {
  const CompilerConfig reader = switch_language(config.with_flags(language_flags(config.flags)), is_cpp);
  Arguments flags = reader.flags;
  if (config.command_templates)
    return flags;
  std::erase_if(flags, [](const std::string& flag) { return flag.starts_with("-std=") || flag == "-ansi"; });
  const std::scoped_lock lock(mutex_);
  const std::pair key(reader.command(), is_cpp);
  if (!standard_flags_.contains(key))
    try {
      const Arguments command = reader.command() + Arguments{"-x", is_cpp ? "c++" : "c"};
      standard_flags_[key] = {
          get_standard_flag(get_predefined_macros(checker.process_runner(), command, config.name), is_cpp)};
    } catch (const Error&) {
      standard_flags_[key] = {}; // it does not compile that language
    }
  return standard_flags_[key] + flags;
}

std::vector<CompilerConfig> CompilerRegistry::reference_compilers(const CompilerConfig& config, bool is_cpp) {
  const Arguments flags = get_dialect_flags(config, is_cpp);
  std::vector<CompilerConfig> found = stock_pair(config.target, is_cpp, flags);
  const auto sizes = [](const DataModel& model) {
    return std::tuple(model.int_size, model.long_size, model.pointer_size, model.big_endian);
  };
  for (const std::string& name :
       found.size() < 2 && !config.target->is_host() ? target_names() : std::vector<std::string>{})
    if (const auto other = std::make_shared<const Target>(load_target(name));
        found.size() < 2 && other->has_libc && other->macro != config.target->macro &&
        sizes(other->model) == sizes(config.model))
      std::ranges::move(stock_pair(other, is_cpp, host_flags(config, flags)), std::back_inserter(found));
  return found;
}

std::vector<CompilerConfig> CompilerRegistry::sanitizing_compilers(const CompilerConfig& config, bool is_cpp) {
  const auto host = config.target->is_host() ? config.target : std::make_shared<const Target>(load_target("host"));
  std::vector<CompilerConfig> pair = stock_pair(host, is_cpp, host_flags(config, get_dialect_flags(config, is_cpp)));
  for (CompilerConfig& compiler : pair)
    compiler = make_permissive(compiler, is_cpp);
  if (config.family != Family::clang)
    std::ranges::reverse(pair);
  return pair;
}

void CompilerRegistry::introduce(const CompilerConfig& config) {
  const std::scoped_lock lock(mutex_);
  introduced_.push_back(config);
}

void CompilerRegistry::forget() {
  runtimes.forget_failures();
  const std::scoped_lock lock(mutex_);
  probed_.clear();
  standard_flags_.clear();
  introduced_.clear();
}

std::vector<CompilerConfig> CompilerRegistry::releases(const CompilerConfig& config, bool is_cpp) {
  const Arguments flags = language_flags(config.flags);
  std::vector<CompilerConfig> found;
  for (const std::string& compiler :
       config.family == Family::other ? std::vector<std::string>{} : installed_compilers(*config.target, config.family))
    if (auto release = stock(config.target, compiler, is_cpp, flags); release && release->family == config.family)
      found.push_back(std::move(*release));
  const auto same_compiler = [](const CompilerConfig& a, const CompilerConfig& b) {
    return fs::equivalent(find_program(a.compiler[0]).value_or("/"), find_program(b.compiler[0]).value_or("/")) &&
           std::ranges::equal(std::span(a.compiler).subspan(1), std::span(b.compiler).subspan(1));
  };
  const std::scoped_lock lock(mutex_);
  std::vector<CompilerConfig> others = introduced_;
  others.push_back(config);
  for (const CompilerConfig& other : others)
    if (other.family == config.family && other.family != Family::other && other.target->name == config.target->name &&
        std::ranges::none_of(found, [&](const CompilerConfig& known) { return same_compiler(known, other); }))
      found.push_back(other.with_flags(flags));
  return found;
}

} // namespace shakedown
