#include "program/case.hpp"

#include "program/analysis.hpp"
#include "program/bits.hpp"
#include "program/builtins.hpp"

#include <algorithm>
#include <stdexcept>

namespace shakedown {
namespace {

Node constant(const Types& types, Type type, u128 bits, unsigned width) {
  const TypeInfo& info = types[type];
  if (!info.is_integer())
    return literal(bits, type.plain());
  const u128 value = TypeInfo::wrap_to(bits, std::min(width, info.bits), info.is_signed);
  return literal(value, types[basic::int_].wrap(value) == value ? basic::int_ : types.promoted(type));
}

void print_all(Program& program, const Node& lvalue, Type type, std::vector<Node>& statements) {
  const TypeInfo info = program.types[type];
  if (info.is_arithmetic())
    statements.push_back(print_statement(program, lvalue, type.plain()));
  for (std::uint64_t at = 0; info.is_sequence() && at < info.count; ++at)
    print_all(program, make(Op::index, lvalue, literal(at)), info.element, statements);
  for (std::uint32_t at = 0; at < (info.is_union ? 1 : info.fields.size()); ++at) {
    const Field& field = info.fields[at];
    const Node member = refer(Op::member, at, lvalue);
    if (field.named)
      print_all(program, field.is_bit_field() ? cast(field.type, member) : member, field.type, statements);
  }
}

} // namespace

void expose_objects(Case& test, const std::function<void(const Leaf&, std::uint32_t)>& visit) {
  const Program& program = test.program;
  for (const Node& global : program.globals) {
    const Variable& variable = program.variables[global.ref];
    if (variable.is_static)
      continue;
    const std::size_t start = test.mask.size();
    test.objects.push_back(global.ref);
    test.mask.resize(start + program.types[variable.type].size);
    for_each_leaf(program.types, variable.type, start * 8, [&](const Leaf& leaf) {
      write_bits(bytes_of(test.mask), leaf.bit_offset, leaf.width, program.types.model().big_endian, ~u128{0});
      visit(leaf, global.ref);
    });
  }
}

std::uint64_t data_bytes(const Program& program) {
  std::uint64_t bytes = 0;
  for (const Node& global : program.globals)
    bytes += program.types[program.variables[global.ref].type].size;
  return bytes;
}

std::uint32_t checksum(std::string_view image) {
  std::uint32_t sum = 2166136261;
  for (const char byte : image)
    sum = (sum ^ static_cast<std::uint8_t>(byte)) * 16777619;
  return sum;
}

Node initialiser(const Types& types, Type type, const LeafValue& leaf, std::uint64_t bit_offset) {
  const TypeInfo& info = types[type];
  const auto stored = static_cast<unsigned>(info.size * 8);
  if (info.is_arithmetic())
    return constant(types, type, leaf(type, bit_offset, stored), stored);
  Node list = make(Op::list);
  for (std::uint64_t at = 0; info.is_sequence() && at < info.count; ++at)
    list.children.push_back(initialiser(types, info.element, leaf, bit_offset + at * types[info.element].size * 8));
  for (const Field& field : info.fields) {
    const auto width = static_cast<unsigned>(field.bits);
    if (!field.named || (info.is_union && !list.children.empty()))
      continue;
    list.children.push_back(
        field.is_bit_field()
            ? constant(types, field.type, leaf(field.type, bit_offset + field.bit_offset, width), width)
            : initialiser(types, field.type, leaf, bit_offset + field.bit_offset));
  }
  return list;
}

Program standalone(const Case& test, std::size_t input, bool silent) {
  Program program = test.program;
  const std::uint8_t* image = bytes_of(test.inputs[input].image);
  Node body = make(Op::block, make(Op::call, refer(Op::function, test.entry)));
  for (const std::uint32_t object : test.objects) {
    const Type type = program.variables[object].type;
    const auto leaf = [&](Type, std::uint64_t offset, unsigned width) {
      return read_bits(image, offset, width, program.types.model().big_endian);
    };
    if (program.types[type].kind != Kind::pointer)
      std::ranges::find(program.globals, object, &Node::ref)->children = {initialiser(program.types, type, leaf)};
    if (!silent)
      print_all(program, variable(object), type, body.children);
    image += program.types[type].size;
  }
  if (!program.types.model().main_returns_zero)
    body.children.push_back(make(Op::return_, literal(0)));
  if (program.types.model().is_gnu)
    program.functions[test.entry].attributes.emplace_back("noinline");
  program.add_function({.name = "main", .result = basic::int_, .body = std::move(body)});
  if (const auto invalid = analyse(program))
    throw std::logic_error("a case makes an invalid program: " + invalid->reason);
  return program;
}

} // namespace shakedown
