#include "generators/abi.hpp"

#include "support/strings.hpp"

#include <algorithm>
#include <format>
#include <utility>

namespace shakedown {
namespace {

bool has(const std::string& scalar, std::string_view word) { return scalar.find(word) != std::string::npos; }

/// A variadic argument is promoted, and the parameter before it must need no promotion (C11 7.16.1.4p4).
AbiType promoted(AbiType type) {
  if (type.lanes == 0 && type.scalar == "float")
    type.scalar = "double";
  else if (type.lanes == 0 && (type.scalar == "_Bool" || has(type.scalar, "char") || has(type.scalar, "short")))
    type.scalar = "int";
  return type;
}

std::string declaration(const std::string& type, const std::string& name) {
  return type + (type.ends_with('*') ? "" : " ") + name;
}

class CallPrinter {
public:
  CallPrinter(const Call& call, const DataModel& model, const std::string& prefix)
      : call_(call), model_(model), prefix_(prefix) {}

  CallText print() {
    std::vector<std::string> parameters, arguments;
    std::string fetches, checks;
    for (std::size_t at = 1; at < call_.values.size(); ++at) {
      const bool is_variadic = call_.named > 0 && at > call_.named;
      const Value value = describe(call_.named > 0 && at >= call_.named ? promoted(call_.values[at]) : call_.values[at],
                                   std::format("a{}", at), is_variadic);
      arguments.push_back(value.expression);
      if (is_variadic)
        fetches += std::format("  {} = va_arg(list, {});\n", value.declaration, value.type);
      else
        parameters.push_back(value.declaration);
      checks += std::format("  if ({})\n    {}wrong = {};\n", value.differs, prefix_, at);
    }
    if (call_.named > 0) {
      parameters.emplace_back("...");
      fetches = std::format("  va_list list;\n  va_start(list, a{});\n{}  va_end(list);\n", call_.named, fetches);
    }
    const bool returns = call_.values[0].scalar != "void";
    const Value result = returns ? describe(call_.values[0], "r", false) : Value{"void"};
    const std::string head = declaration(
        result.type, std::format("{}f({})", prefix_,
                                 join(parameters.empty() ? std::vector<std::string>{"void"} : parameters, ", ")));
    return {
        std::format("{}{}extern int {}wrong;\n{};\n", call_.named > 0 ? "#include <stdarg.h>\n" : "", definitions_,
                    prefix_, head),
        std::format("{} {{\n{}{}{}}}\n", head, fetches, checks, returns ? "  return " + result.expression + ";\n" : ""),
        std::format("int {0}wrong;\nint {0}main(void) {{\n  {1}{0}f({2});\n{3}  return {0}wrong;\n}}\n", prefix_,
                    returns ? result.declaration + " = " : "", join(arguments, ", "),
                    returns ? std::format("  if ({})\n    return {};\n", result.differs, wrong_result) : "")};
  }

private:
  struct Value {
    std::string type, declaration{}, expression{};
    std::string differs{}; ///< a condition that holds if the variable has another value
  };

  Value describe(const AbiType& type, const std::string& name, bool needs_exact_type) {
    const std::string spelled = define(type);
    std::vector<std::string> differences;
    const std::string text = initialiser(type, name, differences);
    return {spelled, declaration(spelled, name),
            (text.starts_with('{') || needs_exact_type ? "(" + spelled + ")" : "") + text,
            join(differences, differences.size() > 3 ? " ||\n      " : " || ")};
  }

  /// Adds the definitions that the type needs, and returns its name.
  std::string define(const AbiType& type) {
    if (type.lanes > 0) {
      const std::string name = std::format("{}V{}", prefix_, ++types_);
      definitions_ += std::format("typedef {} {} __attribute__((vector_size({})));\n", type.scalar, name,
                                  type.lanes * scalar_size(type.scalar, model_));
      return name;
    }
    if (!type.scalar.empty())
      return type.scalar;
    std::string body;
    for (std::size_t at = 0; at < type.members.size(); ++at) {
      const AbiType& member = type.members[at];
      const std::string spelled = define(member);
      body += std::format("  {}{}{}{};\n", member.bits == 0 ? spelled : declaration(spelled, std::format("m{}", at)),
                          member.length > 0 ? std::format("[{}]", member.length) : "",
                          member.bits >= 0 ? std::format(" : {}", member.bits) : "",
                          member.alignment > 0 ? std::format(" __attribute__((aligned({})))", member.alignment) : "");
    }
    const std::string name = std::format("{} {}S{}", type.is_union ? "union" : "struct", prefix_, ++types_);
    definitions_ += std::format("{} {{\n{}}}{};\n", name, body, type.is_packed ? " __attribute__((packed))" : "");
    return name;
  }

  std::string initialiser(const AbiType& type, const std::string& path, std::vector<std::string>& differences) {
    std::vector<std::string> parts;
    if (type.length > 0 || type.lanes > 0) {
      AbiType element = type;
      const int count = std::exchange(type.length > 0 ? element.length : element.lanes, 0);
      for (int at = 0; at < count; ++at)
        parts.push_back(initialiser(element, std::format("{}[{}]", path, at), differences));
    } else if (type.scalar.empty()) {
      for (std::size_t at = 0; at < type.members.size() && (parts.empty() || !type.is_union); ++at)
        if (type.members[at].bits != 0)
          parts.push_back(initialiser(type.members[at], std::format("{}.m{}", path, at), differences));
    } else {
      std::string text = constant(type);
      differences.push_back(path + " != " + text);
      return text;
    }
    return std::format("{{{}}}", join(parts, ", "));
  }

  /// A number from 1 that fits in so many bits. With a salt, it fills them.
  std::uint64_t number(int bits) {
    ++constants_;
    const std::uint64_t drawn = call_.salt == 0 ? constants_ - 1 : RandomSource(call_.salt, constants_).bytes(8);
    return 1 + drawn % (UINT64_MAX >> (64 - std::max(bits, 1)));
  }

  /// Exact in its type, so that no compiler has to round it.
  std::string real(const std::string& scalar) {
    const bool is_narrow = has(scalar, "float") || model_.int_size == 2; // there a double may be a float
    return std::format("{}.5{}", number(is_narrow ? 22 : 50), has(scalar, "float") ? "f" : "");
  }

  std::string constant(const AbiType& type) {
    const std::string& scalar = type.scalar;
    if (has(scalar, "_Complex")) {
      const std::string first = real(scalar);
      return std::format("({} + {}i)", first, real(scalar));
    }
    if (has(scalar, "float") || has(scalar, "double"))
      return real(scalar);
    if (scalar == "__int128") {
      const std::uint64_t high = number(62);
      return std::format("((__int128){} << 64 | {})", high, number(63));
    }
    const int bits = scalar == "_Bool" ? 1 : type.bits > 0 ? type.bits : 8 * scalar_size(scalar, model_);
    if (scalar == "void *")
      return std::format("(void *){}{}", number(bits - 1), bits == 64 ? "LL" : "");
    if (scalar == "_Bool" || has(scalar, "unsigned"))
      return std::format("{}{}", number(bits), bits > 16 ? "U" : "");
    // Negative, so that it matters who extends the sign.
    return std::format("{}{}", call_.salt != 0 || bits == 1 ? "-" : "", number(bits - 1));
  }

  const Call& call_;
  const DataModel& model_;
  const std::string& prefix_;
  std::string definitions_;
  std::uint64_t types_ = 0, constants_ = 0;
};

} // namespace

int scalar_size(const std::string& scalar, const DataModel& model) {
  const int parts = has(scalar, "_Complex") ? 2 : 1;
  return scalar == "_Bool" || has(scalar, "char")            ? 1
         : has(scalar, "short")                              ? 2
         : has(scalar, "float")                              ? 4 * parts
         : scalar == "__int128" || scalar == "long double"   ? 16
         : has(scalar, "long long") || has(scalar, "double") ? 8 * parts
         : has(scalar, "long")                               ? model.long_size
         : has(scalar, "*")                                  ? model.pointer_size
                                                             : model.int_size;
}

CallText print_call(const Call& call, const DataModel& model, const std::string& prefix) {
  return CallPrinter(call, model, prefix).print();
}

} // namespace shakedown
