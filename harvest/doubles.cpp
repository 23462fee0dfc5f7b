#include "harvest/doubles.hpp"

#include "support/strings.hpp"

#include <format>

namespace shakedown::harvest {
namespace {

std::string head(const Double& stand_in) {
  std::vector<std::string> parameters;
  for (const Parameter& parameter : stand_in.parameters)
    parameters.push_back(parameter.spelling.declare(std::format("sd_{}", parameters.size())));
  if (stand_in.is_variadic)
    parameters.emplace_back("...");
  const std::string list = parameters.empty() ? "void" : join(parameters, ", ");
  return stand_in.result_spelling.declare(std::format("{}({})", stand_in.symbol(), list));
}

std::string logging_of(const Unit& unit, const Double& stand_in, std::size_t number) {
  const Parameter& parameter = stand_in.parameters[number];
  const TypeDescriptor& shape = unit.shapes[parameter.shape];
  const bool is_plain = stand_in.behaviour == sd_returns;
  if (is_plain && parameter.role == sd_format)
    return std::format("SD_LOG_FORMATTED(sd_{});", number);
  if (parameter.role == sd_string)
    return std::format("sd_log_string(sd_{});", number);
  if (is_plain && parameter.role == sd_buffer && parameter.points_to_const && unit.shapes[shape.element].size <= 1)
    return std::format("sd_log_bytes(sd_{0}, sd_{1} > 0 ? sd_{1} : 0);", number, number + 1);
  if (shape.is_integer())
    return std::format("sd_log_{}(sd_{});", shape.is_signed ? "signed" : "unsigned", number);
  if (shape.kind == sd_real)
    return std::format("sd_log_real(sd_{});", number);
  if (shape.is_scalar() && !parameter.spelling.text.starts_with("__builtin_va_list"))
    return std::format("sd_log_pointer(sd_{} != 0);", number);
  return "sd_log_char('_');";
}

std::string logging(const Unit& unit, const Double& stand_in) {
  std::string text = std::format("  sd_log_call(\"{}\");\n", stand_in.name);
  for (std::size_t number = 0; number < stand_in.parameters.size(); ++number)
    text += (number > 0 ? "  sd_log_word(\", \");\n  " : "  ") + logging_of(unit, stand_in, number) + "\n";
  return text + "  sd_log_word(\"); \");\n";
}

/// `body` is given the double, its number, and the address of its result.
template <class Body>
std::string definitions(const Unit& unit, const Body& body) {
  std::string text;
  for (const std::string& global : unit.missing_globals)
    text += global + "\n";
  for (std::size_t number = 0; const Double& stand_in : unit.doubles) {
    const TypeDescriptor& result = unit.shapes[stand_in.result];
    text += "\n" + head(stand_in) + " {\n";
    if (result.size > 0)
      text += "  " + result.spelling.declare("sd_result") + (result.is_scalar() ? " = 0;\n" : " = {0};\n");
    text += body(stand_in, number++, result.size > 0 ? "&sd_result" : "0");
    text += stand_in.behaviour == sd_stops ? "  SD_STOP();\n}\n" : result.size > 0 ? "  return sd_result;\n}\n" : "}\n";
  }
  return text;
}

} // namespace

std::string renaming_macros(const std::set<std::string>& external, const std::vector<Definition>& defined,
                            const std::set<std::string>& clashing) {
  std::string text = "#undef _FORTIFY_SOURCE\n#define main sd_original_main\n";
  for (const std::string& name : external)
    text += std::format("#define {0} {1}{0}\n", name, double_prefix);
  for (const std::string& name : clashing)
    text += std::format("#define {0} {1}{0}\n", name, own_prefix);
  if (!defined.empty())
    text += "#define SD_SECOND(a, b, ...) b\n#define SD_CHOOSE(...) SD_SECOND(__VA_ARGS__)\n"
            "#define SD_PASTE(a, b) a##b\n#define SD_ON_LINE(name, line) SD_PASTE(name, line)\n";
  for (const Definition& function : defined)
    text += std::format("/* The definition of {0}, on line {2}, becomes a declaration of its double. */\n"
                        "#define {0} SD_CHOOSE(SD_ON_LINE(sd_{0}_on_, __LINE__), {1}{0}, ~)\n"
                        "#define sd_{0}_on_{2} ~, sd_{0}_defined\n"
                        "#define sd_{0}_defined(...) {1}{0}(__VA_ARGS__); static __inline__ {3}\n",
                        function.name, double_prefix, function.line,
                        function.result_spelling.declare(std::format("sd_masked_{}(__VA_ARGS__)", function.name)));
  return text;
}

std::string including(const std::string& macros, const std::vector<fs::path>& files) {
  std::string text = macros;
  for (const fs::path& file : files)
    text += std::format("#include \"{}\"\n", file.string());
  return text + "#undef main\n";
}

std::string doubles_for_tests(const Unit& unit) {
  return definitions(unit, [&](const Double& stand_in, std::size_t, const char* result) {
    std::string text = logging(unit, stand_in);
    for (std::size_t number = 0; const Parameter& parameter : stand_in.parameters) {
      if (unit.shapes[parameter.shape].kind == sd_pointer &&
          !parameter.spelling.text.starts_with("__builtin_va_list") &&
          (!parameter.points_to_const || stand_in.behaviour == sd_strdups))
        text += std::format("  sd_deliver({0}, sd_{0});\n", number);
      ++number;
    }
    return text + std::format("  sd_deliver(-1, {});\n", result);
  });
}

std::string doubles_for_copy(const Unit& unit) {
  return definitions(unit, [&](const Double& stand_in, std::size_t number, const char* result) {
    std::string arguments;
    for (std::size_t at = 0; at < stand_in.parameters.size(); ++at)
      arguments += std::format("(void *)&sd_{}, ", at);
    return std::format("  void *sd_arguments[] = {{{}0}};\n  if (sd_masked({}, sd_arguments, {})) {{\n{}  }}\n",
                       arguments, number, result, logging(unit, stand_in));
  });
}

} // namespace shakedown::harvest
