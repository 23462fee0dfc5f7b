#include "generators/systematic.hpp"

#include "program/analysis.hpp"
#include "program/bits.hpp"
#include "program/interpreter.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace shakedown {
namespace {

enum class Shape : std::uint8_t { constant, variable, bit_field, lane };

constexpr std::uint64_t binary_operators = 18, unary_operators = 3, shapes = 4, values = 7;
constexpr std::uint64_t all_types = 12, sized_types = 10; ///< from `_Bool`, and from `signed char`
/// A tree's three leaves. Small letters are variables and capitals are constants.
constexpr std::array<std::string_view, 9> leaf_patterns{"abc", "aba", "abb", "aKb", "abK", "aKL", "Kab", "KaL", "aKa"};
constexpr std::uint64_t operator_cases = binary_operators * all_types * all_types * shapes * shapes;
constexpr std::uint64_t outer_forms = 2 * binary_operators + unary_operators,
                        inner_forms = binary_operators + unary_operators;
constexpr std::uint64_t tree_cases = outer_forms * inner_forms * sized_types * leaf_patterns.size();

/// Takes the next digit of a number in a mixed radix.
std::uint32_t digit(std::uint64_t& number, std::uint64_t radix) {
  return static_cast<std::uint32_t>(std::exchange(number, number / radix) % radix);
}

Op operator_at(std::uint64_t form) {
  const bool binary = form < binary_operators;
  return static_cast<Op>(static_cast<std::uint64_t>(binary ? Op::multiply : Op::negate) +
                         (binary ? form : form - binary_operators));
}

struct Operand {
  Type type;
  std::optional<Leaf> leaf{}; ///< where its value goes in an image
};

/// The expression is written once for each combination of its constants, behind one bit of a mask. An input is one
/// combination of its variables, with the bits set of the statements that are defined for it.
class Expansion {
public:
  Expansion(const DataModel& model, const Features& features) : test_{Program(model)}, has_vectors_(features.gnu) {}

  /// Returns a placeholder for the operand.
  Node add(Type type, Shape shape) {
    Types& types = test_.program.types;
    Operand& operand = operands_.emplace_back(Operand{type});
    if (shape == Shape::constant)
      return refer(Op::label, static_cast<std::uint32_t>(operands_.size() - 1));
    const auto width = static_cast<int>(std::max(std::min(types[type].bits, types[basic::int_].bits) - 1, 1U));
    const std::uint64_t lanes = 16 / types[type].size;
    const Type holder = shape == Shape::variable    ? type
                        : shape == Shape::bit_field ? types.add_record({.fields = {{basic::uint, 3}, {type, width}}})
                        : has_vectors_ && type != basic::bool_ ? types.vector_of(type, lanes)
                                                               : types.array_of(type, lanes);
    const Node whole = variable(test_.program.add_global({.type = holder}));
    for_each_leaf(types, holder, bits_, [&](const Leaf& leaf) { operand.leaf = leaf; });
    bits_ += types[holder].size * 8;
    return shape == Shape::variable    ? whole
           : shape == Shape::bit_field ? refer(Op::member, 1, whole)
                                       : make(Op::index, whole, literal(lanes - 1));
  }

  Case finish(const Node& pattern) {
    Program& program = test_.program;
    std::uint64_t statements = 1, inputs = 1;
    for (const Operand& operand : operands_)
      (operand.leaf ? inputs : statements) *= values;
    const Node mask = variable(program.add_global({.type = basic::ullong}));
    const Node results = variable(program.add_global({.type = program.types.array_of(basic::ullong, statements)}));
    Node body = make(Op::block);
    for (std::uint64_t at = 0; at < statements; ++at)
      body.children.push_back(make(Op::if_, make(Op::bit_and, mask, literal(u128{1} << at, basic::ullong)),
                                   as_block(assign(make(Op::index, results, literal(at)), with_constants(pattern, at))),
                                   make(Op::block)));
    test_.entry = program.add_function({.body = std::move(body)});
    if (const auto invalid = analyse(program))
      throw std::logic_error("a systematic case is invalid: " + invalid->reason);
    expose_objects(test_);

    Interpreter interpreter(program, {});
    for (std::uint64_t input = 0; input < inputs; ++input) {
      std::uint64_t defined = (std::uint64_t{1} << statements) - 1;
      for (;;) {
        const std::string image = image_of(input, defined);
        std::string after = image;
        const Execution execution = interpreter.call(test_.entry, test_.objects, test_.mask, after);
        if (!execution.evaluation_error) {
          test_.inputs.push_back({image, checksum(after)});
          test_.steps += execution.steps;
          break;
        }
        const std::vector<Node>& children = program.functions[test_.entry].body.children;
        defined &=
            ~(std::uint64_t{1} << (std::ranges::find_if(children,
                                                        [&](const Node& child) {
                                                          return child.contains(execution.evaluation_error->node);
                                                        }) -
                                   children.begin()));
      }
    }
    return std::move(test_);
  }

private:
  u128 boundary(const Operand& operand, std::uint32_t which) const {
    const TypeInfo& declared = test_.program.types[operand.type];
    const TypeInfo type{.is_signed = declared.is_signed,
                        .bits = operand.leaf ? operand.leaf->value_bits : declared.bits};
    const std::array<u128, values> all{0,
                                       1,
                                       2,
                                       type.bits - 1,
                                       type.max(),
                                       type.is_signed ? type.min() : type.max() / 2 + 1,
                                       type.is_signed ? ~u128{0} : type.max() - 1};
    return type.wrap(all[which]);
  }

  Node with_constants(Node pattern, std::uint64_t combination) const {
    std::vector<Node> constants;
    for (const Operand& operand : operands_)
      constants.push_back(operand.leaf ? Node{} : literal(boundary(operand, digit(combination, values)), operand.type));
    rewrite_nodes(pattern, [&](Node& node) {
      if (node.op == Op::label)
        node = constants[node.ref];
    });
    return pattern;
  }

  std::string image_of(std::uint64_t combination, std::uint64_t mask) const {
    const bool big_endian = test_.program.types.model().big_endian;
    std::string image(test_.mask.size(), '\0');
    for (const Operand& operand : operands_)
      if (operand.leaf)
        write_bits(bytes_of(image), operand.leaf->bit_offset, operand.leaf->width, big_endian,
                   boundary(operand, digit(combination, values)));
    write_bits(bytes_of(image), bits_, 64, big_endian, mask);
    return image;
  }

  Case test_;
  bool has_vectors_;
  std::vector<Operand> operands_;
  std::uint64_t bits_ = 0; ///< of the operands' objects, which come first in an image
};

Node single_operator(Expansion& expansion, std::uint64_t number) {
  Node node = make(operator_at(digit(number, binary_operators)));
  for (int side = 0; side < 2; ++side) {
    const Type type(basic::bool_.index() + digit(number, all_types));
    node.children.push_back(expansion.add(type, static_cast<Shape>(digit(number, shapes))));
  }
  return node;
}

Node tree(Expansion& expansion, std::uint64_t number) {
  const Type type(basic::schar.index() + digit(number, sized_types));
  const std::string_view letters = leaf_patterns[digit(number, leaf_patterns.size())];
  std::map<char, Node> leaves;
  const auto leaf = [&](std::size_t at) {
    if (!leaves.contains(letters[at]))
      leaves[letters[at]] = expansion.add(type, letters[at] >= 'a' ? Shape::variable : Shape::constant);
    return leaves[letters[at]];
  };
  Node inner = make(operator_at(digit(number, inner_forms)), leaf(0));
  if (is_binary(inner.op))
    inner.children.push_back(leaf(1));
  // The last forms are the binary operators again, with the inner one on the right.
  const std::uint32_t form = digit(number, outer_forms);
  Node outer = make(operator_at(form % inner_forms), std::move(inner));
  if (is_binary(outer.op))
    outer.children.insert(form >= inner_forms ? outer.children.begin() : outer.children.end(), leaf(2));
  return outer;
}

} // namespace

std::uint64_t systematic_size() { return operator_cases + tree_cases; }

Case systematic_case(std::uint64_t seed, std::uint64_t number, const DataModel& model, const Features& features) {
  constexpr std::uint64_t prime = 71'191;
  static_assert((operator_cases + tree_cases) % prime != 0);
  const std::uint64_t index = (seed % systematic_size() + number % systematic_size()) * prime % systematic_size();
  Expansion expansion(model, features);
  const Node pattern =
      index < operator_cases ? single_operator(expansion, index) : tree(expansion, index - operator_cases);
  return expansion.finish(pattern);
}

} // namespace shakedown
