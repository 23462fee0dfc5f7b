#include "program/importer/linker.hpp"

#include "program/analysis.hpp"

#include <algorithm>
#include <format>
#include <ranges>

namespace shakedown {
namespace {

bool lacks_prototype(const Function& function) {
  return function.is_external && function.variadic && function.parameters.empty();
}

} // namespace

Linker::Linker(const DataModel& model) : program_(model), lines_(std::make_shared<std::vector<std::string>>(1)) {
  program_.lines = lines_;
}

std::uint32_t Linker::add_line(std::string location) {
  lines_->push_back(std::move(location));
  return static_cast<std::uint32_t>(lines_->size() - 1);
}

Type Linker::resolve_record(const RecordKey& key, bool is_union) {
  const auto [first, last] = records_.equal_range(key.tag);
  for (auto entry = first; entry != last && unit_count_ > 1; ++entry) {
    Record& record = entry->second;
    if (record.last_unit == unit_count_ ||
        (!key.members.empty() && !record.key.members.empty() && key.members != record.key.members))
      continue;
    record.last_unit = unit_count_;
    record.was_incomplete |= key.members.empty();
    if (!key.members.empty())
      record.key = key;
    return record.type;
  }
  const Type type = program_.types.add_record({.is_union = is_union, .complete = false});
  records_.emplace(key.tag,
                   Record{.key = key, .type = type, .last_unit = unit_count_, .was_incomplete = key.members.empty()});
  return type;
}

Type Linker::get_va_list() {
  if (!va_list_)
    va_list_ = program_.types.add_record({.is_va_list = true, .fields = {{basic::uint}, {basic::uint}}});
  return *va_list_;
}

bool Linker::are_incompatible(Type left, Type right) const {
  const TypeInfo &first = program_.types[left], &second = program_.types[right];
  if (left.plain() == right.plain() || first.is_va_list || second.is_va_list)
    return false;
  if (first.kind != second.kind || first.is_arithmetic())
    return true;
  if (first.kind == Kind::record) {
    const auto find_record = [&](Type type) -> const Record& {
      return std::ranges::find(records_, type.plain(), [](const auto& entry) { return entry.second.type; })->second;
    };
    const Record &one = find_record(left), &other = find_record(right);
    return !one.was_incomplete && !other.was_incomplete && one.key.members != other.key.members;
  }
  const bool counts_differ = first.count != second.count && first.count > 0 && second.count > 0;
  const bool arities_differ =
      first.fields.size() != second.fields.size() && !first.fields.empty() && !second.fields.empty();
  return counts_differ || arities_differ || are_incompatible(first.element, second.element) ||
         std::ranges::any_of(std::views::zip(first.fields, second.fields), [&](const auto& parameters) {
           return are_incompatible(std::get<0>(parameters).type, std::get<1>(parameters).type);
         });
}

void Linker::report_conflict(const std::string& name, std::uint32_t line, bool is_undefined) {
  const std::string other = program_.where(symbols_.at(name).line);
  if (!is_undefined)
    return decline(
        line, std::format("a declaration of {} that differs from the one at {}, or a second definition", name, other));
  if (!refusal_ || !refusal_->is_undefined)
    refusal_ = Imported{
        .reason = std::format("{}: undefined behaviour: {} is declared with an incompatible type at {} (C17 6.2.7p2)",
                              program_.where(line), name, other),
        .is_undefined = true};
}

std::uint32_t Linker::link_function(Function function, std::uint32_t line) {
  const auto symbol = symbols_.find(function.name);
  if (symbol == symbols_.end() || !symbol->second.is_function) {
    if (symbol != symbols_.end())
      report_conflict(function.name, line, true);
    const std::uint32_t ref = program_.add_function(function);
    symbols_.try_emplace(function.name, Symbol{.ref = ref, .line = line, .is_function = true});
    return ref;
  }
  Function& known = program_.functions[symbol->second.ref];
  const Type known_type = program_.type_of(known), type = program_.type_of(function);
  const bool has_prototypes = !lacks_prototype(known) && !lacks_prototype(function);
  const bool is_same = has_prototypes
                           ? known_type == type
                           : known.result == function.result && known.parameters.empty() && function.parameters.empty();
  if (!is_same || (!known.is_external && !function.is_external))
    report_conflict(function.name, line, has_prototypes && are_incompatible(known_type, type));
  // A promise on any declaration binds the definition.
  if (!function.is_external)
    std::swap(known, function);
  for (const char* promise : {"const", "pure"})
    if (std::ranges::contains(function.attributes, promise) && !std::ranges::contains(known.attributes, promise))
      known.attributes.emplace_back(promise);
  return symbol->second.ref;
}

std::uint32_t Linker::resolve_variable(const Variable& variable, std::uint32_t line) {
  const auto symbol = variable.is_static ? symbols_.end() : symbols_.find(variable.name);
  if (symbol == symbols_.end() || symbol->second.is_function) {
    if (symbol != symbols_.end())
      report_conflict(variable.name, line, true);
    return program_.add_variable(variable);
  }
  const Variable& known = program_.variables[symbol->second.ref];
  const TypeInfo &first = program_.types[known.type], &second = program_.types[variable.type];
  const bool completes_array = first.kind == Kind::array && second.kind == Kind::array &&
                               first.element == second.element && (first.count == 0 || second.count == 0);
  if ((known.type != variable.type && !completes_array) || (!known.is_external && !variable.is_external))
    report_conflict(variable.name, line, are_incompatible(known.type, variable.type));
  return symbol->second.ref;
}

void Linker::define_variable(Variable variable, Node declaration) {
  const Symbol symbol{.ref = declaration.ref, .line = declaration.line, .is_function = false};
  if (variable.is_static || symbols_.try_emplace(variable.name, symbol).second ||
      symbols_.at(variable.name).is_function) {
    program_.globals.push_back(std::move(declaration));
  } else if (!variable.is_external) {
    program_.variables[symbol.ref] = std::move(variable);
    *std::ranges::find(program_.globals, symbol.ref, &Node::ref) = std::move(declaration);
  }
}

void Linker::decline(std::uint32_t line, const std::string& what) {
  if (!refusal_)
    refusal_ = Imported{.reason = (line != 0 ? program_.where(line) + ": " : "") + "not modelled: " + what};
}

Imported Linker::finish() {
  for (const std::string& name : required_undefined_)
    if (definitions_.contains(name))
      decline(0, std::format("a definition of {}, which is used as the library's or declared with attributes", name));
  if (const auto invalid = refusal_ ? std::nullopt : analyse(program_, true))
    decline(invalid->line, invalid->reason);
  return refusal_ ? std::move(*refusal_) : Imported{.program = std::move(program_)};
}

} // namespace shakedown
