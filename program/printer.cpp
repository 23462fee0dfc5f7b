#include "program/printer.hpp"

#include "program/builtins.hpp"
#include "program/type_printer.hpp"
#include "support/strings.hpp"

#include <algorithm>
#include <format>
#include <set>
#include <utility>

namespace shakedown {
namespace {

enum Level : int { comma_level = 1, assign_level, conditional_level, unary_level = 14, postfix_level };

int level(Op op) {
  switch (op) {
  case Op::comma: return comma_level;
  case Op::assign: return assign_level;
  case Op::conditional: return conditional_level;
  case Op::logical_or: return 4;
  case Op::logical_and: return 5;
  case Op::bit_or: return 6;
  case Op::bit_xor: return 7;
  case Op::bit_and: return 8;
  case Op::equal:
  case Op::not_equal: return 9;
  case Op::add:
  case Op::subtract: return 12;
  case Op::pre_step: return unary_level;
  default:
    if (is_binary(op))
      return is_comparison(op) ? 10 : is_shift(op) ? 11 : 13;
    return op >= Op::deref && op <= Op::logical_not ? unary_level : postfix_level;
  }
}

class Printer {
public:
  Printer(const Program& program, std::string_view prefix, bool parted)
      : program_(program), prefix_(prefix), parted_(parted), types_(program.types, prefix),
        announced_(program.variables.size(), true), prototyped_(program.functions.size()) {
    printed_.variable_names.resize(program.variables.size());
    printed_.function_names.resize(program.functions.size());
  }

  Printed run() {
    for (const Function& function : program_.functions)
      if (function.is_external)
        taken_.insert(function.name);
    for (const Node& global : program_.globals)
      if (program_.variables[global.ref].is_external)
        taken_.insert(program_.variables[global.ref].name);
    for (const Node& global : program_.globals) {
      const Variable& variable = program_.variables[global.ref];
      printed_.variable_names[global.ref] =
          variable.is_external ? variable.name
                               : prefix_ + (variable.is_watched() ? std::string(watch_mark) + "_" : "") + fresh_name();
      announced_[global.ref] = false;
    }
    std::vector<bool> seen(program_.functions.size());
    for (const bool mains : {false, true})
      for (std::uint32_t ref = 0; ref < seen.size(); ++ref)
        if ((program_.functions[ref].name == "main") == mains)
          order_callees_first(ref, seen);

    print_globals();
    const std::size_t first_local = next_name_;
    for (const std::uint32_t ref : order_) {
      next_name_ = first_local;
      print_function(ref);
    }
    if (!parted_)
      types_.drop_unused_tags(printed_.text);
    return std::move(printed_);
  }

private:
  std::string fresh_name() {
    for (;;) {
      const std::size_t number = next_name_++;
      std::string name(1, static_cast<char>('a' + number % 26));
      if (number >= 26)
        name += std::format("_{}", number / 26);
      if (!taken_.contains(name))
        return name;
    }
  }

  void order_callees_first(std::uint32_t ref, std::vector<bool>& seen) {
    if (seen[ref])
      return;
    seen[ref] = true;
    const Function& function = program_.functions[ref];
    std::string& name = printed_.function_names[ref];
    name = function.name;
    if (!function.is_defined())
      return;
    for_each_node(function.body, [&](const Node& node) {
      if (node.op == Op::function)
        order_callees_first(node.ref, seen);
    });
    order_.push_back(ref);
    if (name != "main")
      for (name = std::format("f{}", order_.size()); taken_.contains(name);)
        name += '_';
    name.insert(0, prefix_);
  }

  /// Moves the finished declaration to the text, behind whatever it needs.
  void flush(const std::string& definitions, bool to_second = false) {
    (parted_ ? printed_.header : printed_.text) += definitions + forward_;
    (to_second ? printed_.second : printed_.text) += out_;
    forward_.clear();
    out_.clear();
  }

  std::string storage(const Variable& variable) const {
    return variable.is_external ? "extern " : variable.is_static ? "static " : "";
  }

  void print_globals() {
    std::string previous;
    for (const Node& global : program_.globals) {
      announced_[global.ref] = !parted_;
      const std::string specifier = declarator(global);
      std::string opening = specifier;
      const std::string definitions = types_.take_definitions(forward_.empty() ? &opening : nullptr);
      const bool joins = specifier == previous && definitions.empty() && forward_.empty();
      out_.insert(0, joins ? join_previous(printed_.text, 0) : opening + " ");
      out_ += ";\n";
      flush(definitions);
      previous = specifier;
    }
  }

  /// Reopens the declaration that ends `text`, and returns what goes before one more declarator.
  static std::string join_previous(std::string& text, int depth) {
    text.resize(text.size() - 2);
    const bool full = text.size() - (text.rfind('\n') + 1) > 70;
    return full ? ",\n" + std::string(static_cast<std::size_t>(depth) * 2 + 4, ' ') : ", ";
  }

  /// Prints the declarator and initialiser, and returns the specifier.
  std::string declarator(const Node& node) {
    const Variable& variable = program_.variables[node.ref];
    const auto declaration = types_.declare(variable.type, variable_name(node.ref));
    out_ += declaration.declarator;
    if (variable.aligned != 0)
      out_ += std::format(" __attribute__((aligned({})))", variable.aligned);
    if (!node.children.empty()) {
      out_ += " = ";
      expression(node.children[0], assign_level);
    }
    return storage(variable) + declaration.specifier;
  }

  const std::string& variable_name(std::uint32_t ref) {
    std::string& name = printed_.variable_names[ref];
    if (name.empty())
      name = fresh_name();
    if (!announced_[ref]) {
      announced_[ref] = true;
      const Variable& variable = program_.variables[ref];
      forward_ += std::format("{} {};\n", variable.is_static ? "static" : "extern",
                              types_.declare(variable.type, name).joined());
    }
    return name;
  }

  std::string heading(std::uint32_t ref, bool is_definition) {
    const Function& function = program_.functions[ref];
    std::vector<std::string> parameters;
    for (const std::uint32_t parameter : function.parameters)
      parameters.push_back(
          types_.declare(program_.variables[parameter].type, is_definition ? variable_name(parameter) : "").joined());
    if (function.variadic && (is_definition || !parameters.empty()))
      parameters.emplace_back("...");
    // Before C23, `f()` has another type than `f(void)` for Clang's function sanitizer. Nothing points to `main`.
    if (parameters.empty() && !function.variadic && (!is_definition || printed_.function_names[ref] != "main"))
      parameters.emplace_back("void");
    const std::string attributes = std::format("__attribute__(({})) ", join(function.attributes, ", "));
    const std::string name = std::format("{}({})", printed_.function_names[ref], join(parameters, ", "));
    return (function.attributes.empty() ? "" : attributes) + (function.is_static ? "static " : "") +
           (function.is_static && function.is_inline ? "inline " : "") + types_.declare(function.result, name).joined();
  }

  void print_function(std::uint32_t ref) {
    if (parted_ && !prototyped_[ref])
      forward_ += heading(ref, false) + ";\n";
    prototyped_[ref] = true;
    labels_.clear();
    out_ = heading(ref, true) + " ";
    const std::size_t start = out_.size();
    block(program_.functions[ref].body);
    printed_.body_bytes += out_.size() - start;
    out_ += '\n';
    flush(types_.take_definitions(), parted_ && (order_.end() - std::ranges::find(order_, ref)) % 2 == 1);
  }

  void indent(int less = 0) { out_.append(static_cast<std::size_t>(depth_ - less) * 2, ' '); }

  void block(const Node& node) {
    if (node.children.empty()) {
      out_ += "{}";
      return;
    }
    out_ += "{\n";
    ++depth_;
    std::string previous;
    for (std::size_t at = 0; at < node.children.size(); ++at) {
      const Node& child = node.children[at];
      if (child.op == Op::declare) {
        std::string before = std::exchange(out_, {});
        const std::string specifier = declarator(child);
        const std::string rest = std::exchange(out_, std::move(before));
        if (specifier == previous) {
          const std::string separator = join_previous(out_, depth_);
          out_ += separator;
        } else {
          indent();
          out_ += specifier + " ";
        }
        out_ += rest + ";\n";
        previous = specifier;
        continue;
      }
      previous.clear();
      indent(is_label(child.op) ? 1 : 0);
      statement(child);
      if (is_label(child.op) && (at + 1 == node.children.size() || node.children[at + 1].op == Op::declare))
        out_ += ';';
      out_ += '\n';
    }
    --depth_;
    indent();
    out_ += '}';
  }

  /// Prints what an `if` or a loop controls, and returns whether it took braces.
  bool body(const Node& node, bool else_follows = false) {
    const Op only = node.children.size() == 1 ? node.children[0].op : Op::block;
    if (node.children.empty() || only == Op::block || only == Op::declare || is_label(only) ||
        (else_follows && (only == Op::if_ || only == Op::for_))) {
      out_ += ' ';
      node.children.empty() ? void(out_ += ';') : block(node);
      return !node.children.empty();
    }
    out_ += '\n';
    ++depth_;
    indent();
    statement(node.children[0]);
    --depth_;
    return false;
  }

  void continue_after(bool braced, const char* keyword) {
    out_ += braced ? ' ' : '\n';
    if (!braced)
      indent();
    out_ += keyword;
  }

  void parenthesised(const char* keyword, const Node& node) {
    out_ += keyword;
    out_ += " (";
    expression(node, comma_level);
    out_ += ')';
  }

  void loop(const Node& node) {
    if (node.children[0].op == Op::nothing && node.children[1].op != Op::nothing &&
        node.children[2].op == Op::nothing) {
      parenthesised("while", node.children[1]);
    } else {
      out_ += "for (";
      for (std::size_t part = 0; part < 3; ++part) {
        const Node& child = node.children[part];
        if (child.op == Op::declare) {
          const std::size_t start = out_.size();
          const std::string specifier = declarator(child);
          out_.insert(start, specifier + " ");
        } else if (child.op != Op::nothing) {
          out_ += part > 0 ? " " : "";
          expression(child, comma_level);
        }
        out_ += part < 2 ? ';' : ')';
      }
    }
    body(node.children[3]);
  }

  std::string label(std::uint32_t ref) {
    return std::format("L{}", labels_.try_emplace(ref, labels_.size() + 1).first->second);
  }

  void statement(const Node& node) {
    switch (node.op) {
    case Op::block: return block(node);
    case Op::if_: {
      const std::vector<Node>& otherwise = node.children[2].children;
      parenthesised("if", node.children[0]);
      const bool braced = body(node.children[1], !otherwise.empty());
      if (otherwise.empty())
        return;
      const bool chained = otherwise.size() == 1 && otherwise[0].op == Op::if_;
      continue_after(braced, chained ? "else " : "else");
      return chained ? statement(otherwise[0]) : void(body(node.children[2]));
    }
    case Op::for_: return loop(node);
    case Op::do_:
      out_ += "do";
      continue_after(body(node.children[0]), "");
      parenthesised("while", node.children[1]);
      break;
    case Op::switch_:
      parenthesised("switch", node.children[0]);
      out_ += ' ';
      return block(node.children[1]);
    case Op::case_: out_ += "case " + types_.constant(node.value, node.type).first + ":"; return;
    case Op::default_: out_ += "default:"; return;
    case Op::label: out_ += label(node.ref) + ":"; return;
    case Op::goto_: out_ += "goto " + label(node.ref); break;
    case Op::break_: out_ += "break"; break;
    case Op::continue_: out_ += "continue"; break;
    case Op::return_:
      out_ += node.children.empty() ? "return" : "return ";
      if (!node.children.empty())
        expression(node.children[0], comma_level);
      break;
    case Op::nothing: break;
    default: expression(node, comma_level);
    }
    out_ += ';';
  }

  void expression(const Node& node, int needed) {
    if (node.op == Op::literal) {
      const auto [text, is_unary] = types_.constant(node.value, node.type);
      if (text[0] == '-' && out_.ends_with('-'))
        out_ += ' ';
      out_ += is_unary && needed > unary_level ? "(" + text + ")" : text;
      return;
    }
    const bool parentheses = level(node.op) < needed;
    if (parentheses)
      out_ += '(';
    operation(node);
    if (parentheses)
      out_ += ')';
  }

  void arguments(const Node& node, std::size_t first) {
    for (std::size_t at = first; at < node.children.size(); ++at) {
      out_ += at > first ? ", " : "";
      expression(node.children[at], assign_level);
    }
  }

  void builtin(const Node& node) {
    const BuiltinInfo& info = builtin_info(node.ref);
    if (info.kind == Builtin::barrier) {
      out_ += "__asm__ volatile(\"\" :";
      for (const Node& child : node.children) {
        parenthesised(&child == node.children.data() ? " \"+r\"" : ", \"+r\"", child);
      }
      out_ += " :: \"memory\")";
      return;
    }
    const bool in_library = info.signature[0] != '*' && reads_memory(info.kind) && info.kind <= Builtin::abort;
    const bool declared = needs_declaration(info.kind) || (in_library && !program_.types.model().is_gnu);
    if (declared && taken_.emplace(info.name).second)
      forward_ += types_.declare(node.computation_type, std::string(info.name)).joined() + ";\n";
    out_ += std::format("{}{}(", declared ? "" : "__builtin_", info.kind == Builtin::unmodelled ? "trap" : info.name);
    arguments(node, 0);
    if (info.kind == Builtin::convert_vector || info.kind == Builtin::va_arg)
      out_ += ", " + types_.name(node.type);
    out_ += ')';
  }

  void list(const Node& node) {
    const TypeInfo& type = program_.types[node.type];
    if (node.children.empty()) {
      out_ += type.is_scalar() ? "0" : program_.types.model().is_gnu ? "{}" : "{0}";
      return;
    }
    out_ += type.is_union && node.ref > 0 ? "{." + TypePrinter::member_name(node.ref) + " = " : "{";
    arguments(node, 0);
    out_ += '}';
  }

  void prefix_operator(std::string_view text, const Node& operand) {
    if ((text[0] == '-' || text[0] == '+' || text[0] == '&') && out_.ends_with(text[0]))
      out_ += ' ';
    out_ += text;
    expression(operand, unary_level);
  }

  void operation(const Node& node) {
    const std::vector<Node>& children = node.children;
    switch (node.op) {
    case Op::string: out_ += c_string(program_.strings[node.ref]); return;
    case Op::variable: out_ += variable_name(node.ref); return;
    case Op::function:
      if (!prototyped_[node.ref]) {
        prototyped_[node.ref] = true;
        forward_ += heading(node.ref, false) + ";\n";
      }
      out_ += printed_.function_names[node.ref];
      return;
    case Op::member: {
      const bool arrow = children[0].op == Op::deref;
      expression(arrow ? children[0].children[0] : children[0], postfix_level);
      out_ += (arrow ? "->" : ".") + TypePrinter::member_name(node.ref);
      return;
    }
    case Op::index:
    case Op::call:
      expression(children[0], postfix_level);
      out_ += node.op == Op::call ? '(' : '[';
      arguments(node, 1);
      out_ += node.op == Op::call ? ')' : ']';
      return;
    case Op::cast:
    case Op::compound_literal: return prefix_operator("(" + types_.name(node.type) + ")", children[0]);
    case Op::conditional:
      expression(children[0], conditional_level + 1);
      out_ += " ? ";
      expression(children[1], assign_level);
      out_ += " : ";
      return expression(children[2], conditional_level);
    case Op::assign:
      expression(children[0], unary_level);
      out_ += std::format(" {}= ", node.compound_operator == Op::nothing ? "" : spelling(node.compound_operator));
      return expression(children[1], assign_level);
    case Op::pre_step: return prefix_operator(node.compound_operator == Op::add ? "++" : "--", children[0]);
    case Op::post_step:
      expression(children[0], postfix_level);
      out_ += node.compound_operator == Op::add ? "++" : "--";
      return;
    case Op::builtin: return builtin(node);
    case Op::list: return list(node);
    case Op::block_value:
      out_ += '(';
      block(children[0]);
      out_ += ')';
      return;
    default:
      if (!is_binary(node.op))
        return prefix_operator(spelling(node.op), children[0]);
      // Clang 21 and later reject `a < b < c`.
      expression(children[0], level(node.op) + (is_comparison(node.op) ? 1 : 0));
      out_ += node.op == Op::comma ? "" : " ";
      out_ += spelling(node.op);
      out_ += ' ';
      expression(children[1], level(node.op) + 1);
    }
  }

  const Program& program_;
  std::string prefix_;
  bool parted_;
  TypePrinter types_;
  Printed printed_;
  std::string out_;     ///< the declaration being printed
  std::string forward_; ///< declarations that must precede it
  std::vector<bool> announced_, prototyped_;
  std::vector<std::uint32_t> order_;
  std::set<std::string> taken_; ///< external names
  std::map<std::uint32_t, std::size_t> labels_;
  std::size_t next_name_ = 0;
  int depth_ = 0;
};

} // namespace

Printed print(const Program& program, std::string_view prefix) { return Printer(program, prefix, false).run(); }

Printed print_parted(Program program, std::string_view prefix) {
  for (Variable& variable : program.variables)
    variable.is_static = false;
  for (Function& function : program.functions)
    function.is_static = false;
  return Printer(program, prefix, true).run();
}

std::string c_string(std::string_view bytes) {
  std::string text = "\"";
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    const auto byte = static_cast<unsigned char>(bytes[at]);
    const bool digit_follows = at + 1 < bytes.size() && bytes[at + 1] >= '0' && bytes[at + 1] <= '9';
    if (byte == '\n')
      text += "\\n";
    else if (byte == '"' || byte == '\\' || (byte == '?' && text.back() == '?'))
      text += {'\\', bytes[at]};
    else if (byte >= ' ' && byte <= '~')
      text += bytes[at];
    else
      text += std::format("\\{:0{}o}", byte, digit_follows ? 3 : 1);
  }
  return text + '"';
}

} // namespace shakedown
