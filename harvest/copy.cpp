// Writes the tables of runtime/tables.h around the rewritten text.

#include "harvest/copy.hpp"

#include "harvest/doubles.hpp"
#include "support/files.hpp"
#include "support/strings.hpp"

#include <algorithm>
#include <format>

namespace shakedown::harvest {
namespace {

/// An array of static storage, or a null pointer for no items.
std::string array(const std::string& type, const std::vector<std::string>& items) {
  return items.empty() ? "0" : std::format("({}[]){{\n{}}}", type, join(items, ",\n"));
}

std::string shape_row(const TypeDescriptor& shape) {
  std::vector<std::string> members, enumerators, functions;
  for (const TypeDescriptor::Member& member : shape.members)
    members.push_back(std::format("{{\"{}\", {}ULL, {}, {}, {}, {}, {}, {:d}}}", member.name,
                                  member.name.empty() ? members.size() : hash_bytes(member.name), member.shape,
                                  member.offset, member.bit, member.width, member.run, member.is_const));
  for (const auto& [name, value] : shape.enumerators)
    enumerators.push_back(std::format("{}ULL", static_cast<sd_u64>(value)));
  for (const std::string& function : shape.functions)
    functions.push_back("(void *)" + function);
  return std::format("{{{}, {:d}, {}, {}, {}, {}, {}, {}, {}}}", +shape.kind, shape.is_signed, shape.same, shape.size,
                     shape.element, shape.count + members.size() + enumerators.size() + functions.size(),
                     array("const struct sd_field", members), array("const sd_i64", enumerators),
                     array("void *const", functions));
}

std::string signature_fields(const Signature& signature) {
  std::vector<std::string> parameters;
  for (const Parameter& parameter : signature.parameters)
    parameters.push_back(std::format("{{\"{}\", {}, {}, {:d}, {:d}, {:d}}}", parameter.name, parameter.shape,
                                     +parameter.role, parameter.is_nonnull, parameter.is_restrict,
                                     parameter.points_to_const));
  return std::format("\"{}\", {}ULL, {}, {}, {}", signature.name, hash_bytes(signature.name), signature.result,
                     parameters.size(), array("const struct sd_parameter", parameters));
}

std::string caller(const Unit& unit, const Definition& function) {
  Arguments arguments;
  for (const Parameter& parameter : function.parameters)
    arguments.push_back(std::format("*({})sd_arguments[{}]", unit.shapes[parameter.shape].spelling.pointer().abstract(),
                                    arguments.size()));
  std::string call = std::format("{}({});", function.name, join(arguments, ", "));
  if (unit.shapes[function.result].size > 0)
    call = std::format("__auto_type sd_v = {} __builtin_memcpy(sd_result, (void *)&sd_v, sizeof sd_v);", call);
  return std::format("{0}static void sd_call_{1}(void **sd_arguments, void *sd_result) {{ {2} }}\n",
                     function.is_only_inline ? std::format("extern __typeof__({0}) {0};\n", function.name) : "",
                     function.name, call);
}

std::string address_of(const Root& root) {
  return root.name == "errno" ? "0"
         : root.name.empty()  ? std::format("SD_REGISTERS_{:x}", root.address)
                              : "(void *)&" + root.name;
}

std::string function_row(const Unit& unit, const Definition& function, const std::vector<std::string>& shared) {
  std::vector<std::string> changing;
  for (const unsigned number : function.roots)
    if (const Root& root = unit.roots[number];
        root.name == "errno" || (!root.is_volatile && std::ranges::count(shared, root.name) > 0))
      changing.push_back(std::to_string(number));
  return std::format("{{{}, 0, sd_call_{}, {}, {}, {}}}", signature_fields(function), function.name,
                     function.first_branch, function.end_branch, array("const int", changing + Arguments{"-1"}));
}

std::vector<std::string> shared_spans(const Unit& unit, const std::vector<std::string>& shared) {
  std::vector<std::string> spans;
  for (const std::string& name : shared) {
    const auto address = shared_address(name);
    const auto global = std::ranges::find(unit.roots, name, &Root::name);
    if (const Root* registers = address ? registers_at(unit, *address) : nullptr)
      spans.push_back(std::format("{{{} + {}, 1}}", address_of(*registers), *address - registers->address));
    else if (global != unit.roots.end() && global->is_volatile)
      spans.push_back(std::format("{{{}, sizeof {}}}", address_of(*global), name));
  }
  return spans + Arguments{"{0}"};
}

} // namespace

std::string copy_of(const Unit& unit, const std::vector<const Definition*>& functions,
                    const StubOptions& stub_options) {
  std::string text = std::format("#include \"copy.h\"\nstatic char sd_registers[{}] __attribute__((aligned(4096)));\n",
                                 unit.register_bytes + 1);
  for (const auto& [address, place] : unit.register_places)
    text += std::format("#define SD_REGISTERS_{:x} (sd_registers + {})\n", address, place);
  text += unit.rewritten + "\n# 1 \"doubles and tables\"\n" + unit.own_macros + doubles_for_copy(unit);

  std::vector<std::string> shapes, rows, doubles, roots;
  std::ranges::transform(unit.shapes, std::back_inserter(shapes), shape_row);
  for (const Definition* function : functions) {
    text += caller(unit, *function);
    rows.push_back(function_row(unit, *function, stub_options.shared));
  }
  for (const Double& stand_in : unit.doubles)
    doubles.push_back(std::format("{{{}, {}}}", signature_fields(stand_in), +stand_in.behaviour));
  for (const Root& root : unit.roots)
    roots.push_back(std::format("{{\"{}\", {}ULL, {}, {}, {}, {}ULL}}", root.name.empty() ? "from_register" : root.name,
                                hash_bytes(root.name, root.address), address_of(root), root.shape, root.count,
                                root.address));
  return text +
         std::format("const struct sd_unit sd_unit = {{\n{},\n{},\n{},\n{},\n{},\n{}, {}, {}, sd_log, &sd_logged}};\n",
                     array("const struct sd_shape", shapes), array("const struct sd_function", rows),
                     array("const struct sd_function", doubles), array("const struct sd_root", roots),
                     array("const struct sd_span", shared_spans(unit, stub_options.shared)), roots.size(),
                     doubles.size(), unit.branches.size());
}

} // namespace shakedown::harvest
