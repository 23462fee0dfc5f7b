#include "program/type_printer.hpp"

#include "support/strings.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <format>

namespace shakedown {
namespace {

std::string qualifiers(Type type) {
  return std::string(type.has(const_qualified) ? "const " : "") + (type.has(volatile_qualified) ? "volatile " : "") +
         (type.has(restrict_qualified) ? "__restrict " : "");
}

std::string attributes(bool packed, std::uint32_t aligned) {
  return std::string(packed ? " __attribute__((packed))" : "") +
         (aligned != 0 ? std::format(" __attribute__((aligned({})))", aligned) : "");
}

template <class Float>
std::string floating(Float value, std::string_view suffix) {
  if (std::isinf(value))
    return std::format("{}__builtin_inf{}()", value < 0 ? "-" : "", suffix);
  const std::string digits = std::format("{}", value);
  return std::format("{}{}{}", digits, digits.find_first_of(".e") == std::string::npos ? ".0" : "", suffix);
}

} // namespace

TypePrinter::Declaration TypePrinter::declare(Type type, std::string name) {
  bool behind_pointer = false;
  for (;; type = types_[type].element) {
    const TypeInfo& info = types_[type];
    if (info.kind == Kind::pointer) {
      name.insert(0, "*" + qualifiers(type));
      behind_pointer = true;
      continue;
    }
    if (info.kind != Kind::array && info.kind != Kind::function)
      return {qualifiers(type) + specifier(type.plain(), behind_pointer), std::move(name)};
    if (name.starts_with('*'))
      name = std::format("({})", name);
    behind_pointer = false;
    if (info.kind == Kind::array) {
      name += info.count == 0 ? "[]" : std::format("[{}]", info.count);
      continue;
    }
    std::vector<std::string> parameters;
    parameters.reserve(info.fields.size());
    for (const Field& parameter : info.fields)
      parameters.push_back(this->name(parameter.type));
    if (parameters.empty())
      name += info.variadic ? "()" : "(void)";
    else
      name += std::format("({}{})", join(parameters, ", "), info.variadic ? ", ..." : "");
  }
}

std::string TypePrinter::specifier(Type type, bool behind_pointer) {
  static constexpr std::array<const char*, basic::count> names{"void",
                                                               "_Bool",
                                                               "char",
                                                               "signed char",
                                                               "unsigned char",
                                                               "short",
                                                               "unsigned short",
                                                               "int",
                                                               "unsigned",
                                                               "long",
                                                               "unsigned long",
                                                               "long long",
                                                               "unsigned long long",
                                                               "__int128",
                                                               "unsigned __int128",
                                                               "float",
                                                               "double"};
  const TypeInfo& info = types_[type];
  if (type.index() < basic::count)
    return names[type.index()];
  if (info.is_bit_int)
    return std::format("{}_BitInt({})", info.is_signed ? "" : "unsigned ", info.bits);
  if (info.is_va_list)
    return "__builtin_va_list";
  if (info.kind == Kind::record)
    return record(type, behind_pointer);
  const auto [entry, added] = named_.try_emplace(type, Named{std::format("{}V{}", prefix_, named_.size() + 1), true});
  if (added)
    definitions_.push_back(std::format("typedef {} {} __attribute__((vector_size({})));\n", name(info.element),
                                       entry->second.name, info.size));
  return entry->second.name;
}

std::string TypePrinter::record(Type type, bool behind_pointer) {
  const TypeInfo& info = types_[type];
  const auto [entry, added] = named_.try_emplace(
      type, Named{std::format("{} {}S{}", info.is_union ? "union" : "struct", prefix_, named_.size() + 1)});
  if (added && (!info.complete || (behind_pointer && !wanted_.empty()))) {
    // Defining it now could need the record that is being defined.
    definitions_.push_back(entry->second.name + ";\n");
    if (!wanted_.empty())
      wanted_.push_back(type);
  } else if (!behind_pointer || wanted_.empty()) {
    define(type);
  }
  return entry->second.name;
}

void TypePrinter::define(Type type) {
  const TypeInfo& info = types_[type];
  Named& named = named_[type];
  if (named.defined || !info.complete)
    return;
  named.defined = true;
  const bool outermost = wanted_.empty();
  wanted_.push_back(type);
  std::string body;
  std::string previous;
  for (std::uint32_t at = 0; at < info.fields.size(); ++at) {
    const Field& field = info.fields[at];
    Declaration member = declare(field.type, field.named ? member_name(at) : "");
    if (field.is_bit_field())
      member.declarator += std::format("{}: {}", field.named ? " " : "", field.bits);
    if (member.specifier == previous)
      body.replace(body.size() - 2, 2, ", ");
    else
      body += "  " + member.specifier + " ";
    body += member.declarator + attributes(field.packed, field.aligned) + ";\n";
    previous = member.specifier;
  }
  std::string text = std::format("{} {{\n{}}}{};\n", named.name, body, attributes(info.packed, info.aligned));
  if (info.pack != 0)
    text = std::format("#pragma pack({})\n{}#pragma pack()\n", info.pack, text);
  definitions_.push_back(std::move(text));
  if (!outermost)
    return;
  // NOLINTNEXTLINE(modernize-loop-convert): `define` appends to the list.
  for (std::size_t at = 0; at < wanted_.size(); ++at)
    define(wanted_[at]);
  wanted_.clear();
}

std::string TypePrinter::take_definitions(std::string* specifier) {
  if (specifier != nullptr && !definitions_.empty()) {
    const std::string& last = definitions_.back();
    const std::string head = last.substr(0, last.find(" {\n"));
    if (specifier->ends_with(head)) {
      specifier->append(last, head.size(), last.size() - head.size() - 2);
      definitions_.pop_back();
    }
  }
  std::string text = join(definitions_, "");
  definitions_.clear();
  return text;
}

void TypePrinter::drop_unused_tags(std::string& text) const {
  const std::string start = " " + prefix_ + "S";
  const auto for_each_tag = [&](const auto& visit) {
    for (std::size_t at = text.find(start); at != std::string::npos; at = text.find(start, at + 1)) {
      const std::string_view before(text.data(), at);
      if (before.ends_with("struct") || before.ends_with("union"))
        visit(at, std::string_view(text).substr(at, text.find_first_not_of("0123456789", at + start.size()) - at));
    }
  };
  std::map<std::string_view, int> mentions;
  for_each_tag([&](std::size_t, std::string_view tag) { ++mentions[tag]; });
  std::string shorter;
  std::size_t copied = 0;
  for_each_tag([&](std::size_t at, std::string_view tag) {
    if (mentions[tag] == 1 && text.compare(at + tag.size(), 3, " {\n") == 0) {
      shorter.append(text, copied, at - copied);
      copied = at + tag.size();
    }
  });
  text = shorter.append(text, copied);
}

std::pair<std::string, bool> TypePrinter::constant(u128 value, Type type) {
  const TypeInfo& info = types_[type];
  const auto low = static_cast<std::uint64_t>(value);
  if (info.kind == Kind::floating) {
    std::string text = type == basic::float_ ? floating(std::bit_cast<float>(static_cast<std::uint32_t>(low)), "f")
                                             : floating(std::bit_cast<double>(low), "");
    const bool negative = text[0] == '-';
    return {std::move(text), negative};
  }
  if (type.index() < basic::int_.index() || type.index() > basic::ullong.index()) {
    for (const Type carrier : {basic::int_, basic::llong, basic::ullong})
      if (types_[carrier].wrap(value) == value)
        return {std::format("({}){}", name(type), constant(value, carrier).first), true};
    return {std::format("({0})(({1}){2:#x}ULL << 64 | {3:#x}ULL)", name(type),
                        info.is_bit_int ? "unsigned _BitInt(128)" : "unsigned __int128",
                        static_cast<std::uint64_t>(value >> 64), low),
            true};
  }
  static constexpr std::array suffixes{"", "U", "L", "UL", "LL", "ULL"};
  const char* suffix = suffixes.at(type.index() - basic::int_.index());
  if (!info.is_signed)
    return {low > 0xffff ? std::format("{:#x}{}", low, suffix) : std::format("{}{}", low, suffix), false};
  if (value == info.min())
    return {std::format("(-{}{} - 1)", static_cast<std::uint64_t>(info.max()), suffix), false};
  return {std::format("{}{}", static_cast<std::int64_t>(low), suffix), static_cast<std::int64_t>(low) < 0};
}

} // namespace shakedown
