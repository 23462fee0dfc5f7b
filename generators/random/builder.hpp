#pragma once

#include "generators/random/case_skeleton.hpp"
#include "generators/random/generation_policy.hpp"

#include <utility>

namespace shakedown {

/// The patterns of `generators/data/idioms.c`, each a function.
const Program& idioms();

/// Writes random code, with no thought for undefined behaviour. Its methods are spread over this folder by subject.
class Builder {
public:
  Builder(RandomSource& random_source, CaseSkeleton skeleton, const Features& features, bool watched = false);
  /// Fills an empty sketch with a whole case.
  CaseSkeleton build();
  /// Makes a few changes to an analysed sketch's first `functions` functions, some with parts of `donor`.
  CaseSkeleton mutate(std::size_t functions, const Program& donor);

private:
  using Style = GenerationPolicy::Style;

  /// A variable in scope.
  struct Name {
    std::uint32_t ref;
    bool writable = true;
    bool is_global = false;
    int extent = 1; ///< how many elements a pointer reaches
    bool is_counter = false;
    int low = 0, high = 0; ///< a counter's values, less `bias`
    u128 bias = 0;
    bool written = false;
  };
  struct Lvalue {
    Node node;
    Type type;
    bool is_bit_field = false;
  };
  enum class Want : std::uint8_t { integer, real, record, vector };

  // builder.cpp
  void make_data();
  Node make_body(int statements, bool returns, const std::function<Node()>& result = {});
  void make_entry();

  // calls.cpp
  void make_helper();
  Node call(std::uint32_t helper, int depth);
  Node callee(std::uint32_t helper);
  void try_and_catch();

  // names.cpp
  Type scalar_type() { return random_source_.pick(policy_.types); }
  Type record_type(int depth);
  Name& add_global(Type type, std::optional<Node> initialiser = {}, bool is_output = false);
  std::uint32_t add_local(Type type, Node initialiser, bool in_scope = true);
  std::uint32_t add_bounded_input(Type type, int low, int high);
  bool holds(Type type, Want want) const;
  std::optional<Lvalue> find_lvalue(Want want, bool for_writing, Type exact = {});
  Lvalue descend(Lvalue from, Want want, int extent);
  Lvalue target();
  Node subscript(int length);
  Node address(Type pointee, int extent);
  void point_somewhere();

  // expressions.cpp
  u128 interesting_value(Type type);
  Node constant(Type type);
  Node leaf();
  Node expression(int depth);
  Node fresh_expression(int depth);
  Node operation(int depth);
  Node condition(int depth);
  Node side_effect(int depth);
  Node real_expression(int depth);

  // idioms.cpp
  Node idiom(std::size_t number, int depth);
  std::optional<std::size_t> pick_idiom(bool statement);
  Node operand(Type type, int depth);
  void near_miss(Node& root, const std::vector<Node>& operands);
  void change_detail(Node& node, const std::vector<Node>& operands);

  // statements.cpp
  void emit(Node statement) { block_->push_back(std::move(statement)); }
  template <class Fill>
  Node block(const Fill& fill) {
    std::vector<Node> statements;
    std::vector<Node>* const outer = std::exchange(block_, &statements);
    const std::size_t names = locals_.size(), echoes = echoes_.size();
    ++depth_;
    fill();
    --depth_;
    locals_.resize(hoists_locals() ? locals_.size() : names);
    echoes_.resize(echoes);
    block_ = outer;
    return {.op = Op::block, .children = std::move(statements)};
  }
  bool hoists_locals() const { return policy_.jumps > 0; }
  Node statements(int at_most);
  void statement();
  void assignment();
  void branch();
  void switch_statement();
  void leave();
  void copy_record();
  void copy_block();
  void scatter_jumps(Node& body);

  // loops.cpp
  void loop();
  Node loop_bound(int value, int low, int high, Type type);
  void pointer_loop();
  void unrolled();
  Node cloned(Node node);

  // mutations.cpp
  void mutate_at(Function& function, std::uint32_t id, const Program& donor);
  void mutate_expression(Node& node, const Program& donor);
  void mutate_statement(Node& node, const Program& donor);
  std::optional<Node> splice(const Program& donor, bool is_statement);
  void retype();

  // vectors.cpp
  Type vector_type();
  Node vector_expression(Type type, int depth);
  Node vector_lanes(Type type, int depth);
  void vector_statement();

  RandomSource& random_source_;
  CaseSkeleton skeleton_;
  Program& program_ = skeleton_.program;
  Types& types_ = program_.types;
  GenerationPolicy policy_;
  std::vector<Type> records_, vectors_;
  std::vector<std::uint32_t> helpers_;
  std::set<std::uint32_t> recursive_;            ///< helpers whose first parameter bounds their depth
  std::map<std::uint32_t, std::uint32_t> twins_; ///< helpers of one type, to be called through a pointer
  std::vector<Name> globals_, locals_;
  Name output_{}; ///< the latest global that is not in scope

  // The function being written.
  std::vector<Node>* block_ = nullptr;
  std::vector<Node> hoisted_;
  std::vector<Node> echoes_; ///< expressions that may be repeated here, since many rules need equal operands
  Type result_{};
  int budget_ = 0; ///< of statements
  int depth_ = 0, loop_depth_ = 0, subscript_depth_ = 0, trips_ = 1;
  bool pure_ = false; ///< expressions must have no side effects
};

} // namespace shakedown
