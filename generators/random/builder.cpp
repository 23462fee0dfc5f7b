// The outline of a case: its data and its entry.

#include "generators/random/builder.hpp"

#include "program/builtins.hpp"

namespace shakedown {

Builder::Builder(RandomSource& random_source, CaseSkeleton skeleton, const Features& features, bool watched)
    : random_source_(random_source), skeleton_(std::move(skeleton)),
      policy_(draw_palette(random_source, types_, features, idioms().functions.size(), watched)) {}

CaseSkeleton Builder::build() {
  skeleton_.single_input = policy_.style == Style::closed;
  make_data();
  for (int count = 0; count < policy_.helpers; ++count)
    make_helper();
  make_entry();
  return std::move(skeleton_);
}

void Builder::make_data() {
  const Style style = policy_.style;
  if (policy_.records > 0)
    records_.push_back(record_type(1));
  const auto element = [&] {
    return random_source_.percent(policy_.records) ? random_source_.pick(records_) : scalar_type();
  };
  const auto length = static_cast<std::uint64_t>(policy_.length);
  const auto add_data = [&](Type type, unsigned volatiles) {
    const TypeInfo leaf = types_[types_.innermost(type)];
    const bool is_volatile = random_source_.percent(volatiles) && leaf.is_integer();
    Variable& added =
        program_.variables[add_global(is_volatile ? types_.qualified(type, volatile_qualified) : type).ref];
    if (policy_.watched && is_volatile && !added.is_static && !leaf.is_bit_int &&
        leaf.size <= types_.model().pointer_size)
      added.name = watch_mark;
  };
  add_data(scalar_type(), policy_.watched ? 100 : 0);
  for (int count = random_source_.between(1, style == Style::closed ? 5 : 3); count > 0; --count)
    add_data(element(), policy_.volatiles);
  const int arrays = style == Style::kernel   ? random_source_.between(2, 4)
                     : policy_.unrolled > 0   ? 2
                     : style == Style::scalar ? random_source_.between(0, 3) / 3
                                              : random_source_.between(0, 2);
  for (int count = 0; count < arrays; ++count) {
    Type type = policy_.real != basic::void_ && random_source_.percent(40) ? policy_.real : element();
    if (random_source_.percent(15) && types_[type].size * length < 200)
      type = types_.array_of(type, static_cast<std::uint64_t>(random_source_.between(2, 4)));
    add_data(types_.array_of(type, types_[type].size * length > 800 ? 4 : length), policy_.watched ? 50 : 0);
  }
  if (policy_.real != basic::void_)
    for (int count = 0; count < 2; ++count)
      add_global(policy_.real);
  for (int count = style == Style::vector ? random_source_.between(2, 4) : 0; count > 0; --count)
    add_global(vector_type());

  for (int count = 0; count < 3 && random_source_.percent(policy_.pointers * 2); ++count) {
    const Type pointee = program_.variables[random_source_.pick(globals_).ref].type;
    if (types_.innermost(pointee).has(const_qualified))
      continue;
    const bool array = types_[pointee].kind == Kind::array;
    const int extent = array ? static_cast<int>(types_[pointee].count) - random_source_.between(0, 1) : 1;
    const Type element_type = array ? types_[pointee].element : pointee;
    Node where = address(element_type, extent);
    add_global(types_.pointer_to(element_type), std::move(where)).extent = extent;
  }
}

Node Builder::make_body(int statements, bool returns, const std::function<Node()>& result) {
  budget_ = statements;
  Node body = block([&] {
    for (int count = random_source_.between(0, 3); count > 0; --count) {
      Node value = leaf();
      add_local(scalar_type(), std::move(value));
    }
    if (policy_.style == Style::kernel && !returns)
      policy_.unrolled > 0 ? unrolled() : loop();
    while (budget_ > 0)
      statement();
    if (returns) {
      emit(make(Op::return_, result ? result() : expression(2)));
      return;
    }
    if (result)
      emit(result());
    for (const Name& local : std::vector(locals_))
      if (const Type type = program_.variables[local.ref].type;
          types_[type].kind != Kind::pointer && (local.written || random_source_.percent(30)))
        emit(assign(variable(add_global(type.plain(), {}, true).ref), variable(local.ref)));
  });
  scatter_jumps(body);
  body.children.insert(body.children.begin(), hoisted_.begin(), hoisted_.end());
  hoisted_.clear();
  locals_.clear();
  return body;
}

void Builder::make_entry() {
  result_ = basic::void_;
  Function function;
  Node call = make(Op::call, Node{});
  if (policy_.style != Style::closed && policy_.gnu && random_source_.percent(25)) {
    // Move the work into a function that takes some of the data as parameters.
    const unsigned restricted = random_source_.percent(50) ? restrict_qualified : 0;
    for (std::size_t at = globals_.size(); at-- > 1;) {
      const Name global = globals_[at];
      const Type type = program_.variables[global.ref].type;
      const TypeInfo info = types_[type];
      if (info.kind == Kind::pointer || !global.writable || random_source_.percent(25))
        continue;
      const bool array = info.kind == Kind::array;
      function.parameters.push_back(
          program_.add_variable({.type = array ? types_.pointer_to(info.element).with(restricted) : type.plain()}));
      locals_.push_back({.ref = function.parameters.back(), .extent = array ? static_cast<int>(info.count) : 1});
      call.children.push_back(variable(global.ref));
      globals_.erase(globals_.begin() + static_cast<std::ptrdiff_t>(at));
    }
  }
  const bool indirect = !function.parameters.empty();
  function.body =
      make_body(policy_.style == Style::kernel ? random_source_.between(4, 8) : random_source_.between(6, 11), false);
  for (const Node& global : std::vector(program_.globals)) {
    const Variable hidden = program_.variables[global.ref];
    if (!hidden.is_static || !types_[hidden.type].is_arithmetic() || hidden.type.has(const_qualified) ||
        random_source_.percent(40))
      continue;
    function.body.children.push_back(
        assign(variable(add_global(hidden.type.plain(), {}, true).ref), variable(global.ref)));
  }
  if (indirect)
    function.attributes.emplace_back("noinline");
  skeleton_.entry = program_.add_function(std::move(function));
  if (indirect) {
    call.children[0] = refer(Op::function, skeleton_.entry);
    skeleton_.entry = program_.add_function({.body = as_block(std::move(call))});
  }
}

} // namespace shakedown
