// The builtins and the parts of the C library that the interpreter knows.

#include "program/interpreter/evaluator.hpp"

#include <llvm/ADT/APInt.h>
#include <llvm/ADT/ArrayRef.h>

#include <bit>
#include <cmath>
#include <format>

namespace shakedown {
namespace {

constexpr std::size_t max_output_bytes = 16 << 20;
constexpr u128 unbounded = ~u128{0};

Value from_int(std::int64_t value) { return static_cast<Value>(value); }

Value sign_of(int difference) { return from_int(difference < 0 ? -1 : difference > 0); }

Value offset_by(Value pointer, std::size_t bytes) {
  return LValue{.at = Pointer::unpack(pointer)}.advanced(bytes).at.pack();
}

/// `value` at a width that holds any product of two 128-bit integers.
llvm::APInt widen(Value value, const TypeInfo& type) {
  const llvm::APInt bits(128, {static_cast<std::uint64_t>(value), static_cast<std::uint64_t>(value >> 64)});
  return type.is_signed ? bits.sext(320) : bits.zext(320);
}

} // namespace

Value Evaluator::builtin(const Node& node) {
  const BuiltinInfo& info = builtin_info(node.ref);
  const Builtin kind = info.kind;
  if (kind == Builtin::unmodelled)
    unmodelled(program_.strings[static_cast<std::size_t>(node.value)]);
  if (kind >= Builtin::va_start && kind <= Builtin::va_arg)
    return vararg_builtin(kind, node);
  if (memory_.purity.is_promised() && (kind == Builtin::exit || kind == Builtin::abort || kind == Builtin::longjmp ||
                                       kind == Builtin::malloc || kind == Builtin::calloc || kind == Builtin::free))
    unmodelled(std::format("a call to {} within a const or pure function", info.name));
  result_.needs_libc |= !info.in_runtime;
  const bool value_matters = discarded_ != &node && !node.only_sign_used;
  const std::size_t start = push_arguments(node, 0, types_[node.computation_type]);
  const ArgumentSpan arguments = ArgumentSpan(arguments_).subspan(start);
  Value value = 0;
  switch (kind) {
  case Builtin::shuffle:
  case Builtin::shuffle_vector:
  case Builtin::convert_vector: value = vector_builtin(node, arguments); break;
  case Builtin::add_overflow:
  case Builtin::sub_overflow:
  case Builtin::mul_overflow: value = overflow_builtin(kind, arguments); break;
  case Builtin::memcpy:
  case Builtin::memmove:
  case Builtin::memset:
  case Builtin::malloc:
  case Builtin::calloc:
  case Builtin::alloca:
  case Builtin::free: value = memory_builtin(kind, arguments); break;
  case Builtin::exit:
  case Builtin::abort:
    if (memory_.sequencing.is_open())
      unspecified("which operands are evaluated before the program ends");
    result_.aborted = kind == Builtin::abort;
    result_.exit_status = result_.aborted ? 0 : static_cast<std::uint8_t>(arguments[0].value);
    throw Exit{};
  case Builtin::unreachable: undefined("__builtin_unreachable is reached");
  case Builtin::setjmp:
  case Builtin::longjmp: value = jump_builtin(kind, node, arguments); break;
  case Builtin::prefetch:
  case Builtin::barrier: break;
  default: value = reads_memory(kind) ? string_builtin(kind, arguments) : numeric_builtin(kind, node, arguments);
  }
  if (value_matters && value != 0 &&
      (kind == Builtin::memcmp || kind == Builtin::strcmp || kind == Builtin::strncmp || kind == Builtin::puts)) {
    needs_comparison_magnitude_ = comparison_magnitude_ == 0;
    if (needs_comparison_magnitude_)
      unmodelled("a use of more than the sign of what " + std::string(info.name) + " returns");
    value *= static_cast<unsigned>(comparison_magnitude_);
  }
  arguments_.resize(start);
  return value;
}

Value Evaluator::numeric_builtin(Builtin kind, const Node& node, ArgumentSpan arguments) {
  const TypeInfo& type = types_[arguments[0].type];
  const Value value = arguments[0].value;
  const auto bits = static_cast<std::uint64_t>(TypeInfo::wrap_to(value, type.bits, false));
  const auto real = [&](std::size_t at) { return Arithmetic::to_double(arguments[at].value, type); };
  const bool negative = static_cast<i128>(value) < 0;
  if ((kind == Builtin::clz || kind == Builtin::ctz) && bits == 0)
    undefined("__builtin_clz or __builtin_ctz of zero");
  switch (kind) {
  case Builtin::abs:
    if (value == type.min())
      undefined("abs of the least value (C17 7.22.6.1p2)");
    return negative ? -value : value;
  case Builtin::clz: return type.bits - std::bit_width(bits);
  case Builtin::ctz: return from_int(std::countr_zero(bits));
  case Builtin::clrsb: return type.bits - 1 - std::bit_width(static_cast<std::uint64_t>(negative ? ~value : value));
  case Builtin::ffs: return bits == 0 ? 0 : from_int(std::countr_zero(bits) + 1);
  case Builtin::popcount: return from_int(std::popcount(bits));
  case Builtin::parity: return from_int(std::popcount(bits) % 2);
  case Builtin::bswap: return __builtin_bswap64(bits) >> (64 - type.bits);
  case Builtin::fabs: return arithmetic_.from_double(std::abs(real(0)), type);
  case Builtin::copysign: return arithmetic_.from_double(std::copysign(real(0), real(1)), type);
  case Builtin::sqrt:
    arithmetic_.require_exact_rounding(false);
    return arithmetic_.from_double(std::sqrt(real(0)), type);
  case Builtin::ldexp:
    return arithmetic_.from_double(std::ldexp(real(0), static_cast<int>(arguments[1].value)), types_[node.result]);
  default: return value;
  }
}

Value Evaluator::overflow_builtin(Builtin kind, ArgumentSpan arguments) {
  const auto apply = [&](const auto& left, const auto& right) {
    return kind == Builtin::add_overflow ? left + right : kind == Builtin::sub_overflow ? left - right : left * right;
  };
  const TypeInfo &left = types_[arguments[0].type], &right = types_[arguments[1].type];
  const Type target = types_[arguments[2].type].element;
  const Value result = types_[target].wrap(apply(arguments[0].value, arguments[1].value));
  memory_.store(memory_.dereference(Pointer::unpack(arguments[2].value), target), types_[target], result);
  // The exact result of narrower operands fits in 128 bits, which avoids APInt's allocations.
  if (left.bits + right.bits < 128 && types_[target].bits < 128)
    return result != apply(arguments[0].value, arguments[1].value);
  return widen(result, types_[target]) != apply(widen(arguments[0].value, left), widen(arguments[1].value, right));
}

LValue Evaluator::library_span(const Pointer& pointer, u128 size) {
  if (memory_.target(pointer).is_watched)
    unspecified("how the library accesses a watched variable");
  return memory_.span(pointer, size);
}

Value Evaluator::memory_builtin(Builtin kind, ArgumentSpan arguments) {
  const Value first = arguments[0].value;
  const Pointer pointer = Pointer::unpack(first);
  if (kind == Builtin::free) {
    if (first == 0)
      return 0;
    const Object& object = memory_.target(pointer);
    if (object.origin != Origin::heap || pointer.offset != 0)
      undefined("free is given what malloc did not return (C17 7.22.3.3p2)");
    if (memory_.sequencing.watches(object.created))
      memory_.fill({.at = pointer}, object.size, 0); // so that it clashes with another operand's access
    memory_.destroy(pointer.slot);
    return 0;
  }
  if (kind >= Builtin::malloc) {
    const u128 size = std::min<u128>(kind == Builtin::calloc ? first * arguments[1].value : first, Pointer::max_offset);
    const std::uint32_t slot =
        memory_.create(kind == Builtin::alloca ? Origin::temporary : Origin::heap, basic::void_,
                       static_cast<std::uint64_t>(size), 2U * types_.model().pointer_size, kind == Builtin::calloc);
    if (kind == Builtin::alloca)
      frame_objects_.push_back(slot);
    return memory_.whole(slot).at.pack();
  }
  const LValue to = library_span(pointer, arguments[2].value);
  const auto size = static_cast<std::uint64_t>(arguments[2].value);
  result_.steps += size / 8;
  if (kind == Builtin::memset) {
    memory_.fill(to, size, static_cast<std::uint8_t>(arguments[1].value));
    return first;
  }
  const LValue from = library_span(Pointer::unpack(arguments[1].value), size);
  if (kind == Builtin::memcpy && to.at.slot == from.at.slot && to.at.offset < from.at.offset + size &&
      from.at.offset < to.at.offset + size)
    undefined("memcpy between overlapping objects (C17 7.24.2.1p2)");
  memory_.copy(to, from, size);
  return first;
}

/// Up to `limit` bytes, stopping before `terminator` unless that is negative.
std::string Evaluator::read_bytes(Value pointer, u128 limit, int terminator) {
  memory_.target(Pointer::unpack(pointer)); // it must be valid even for no bytes (C17 7.24.1p2)
  std::string bytes;
  for (; bytes.size() < limit; ++result_.steps) {
    const LValue lvalue = library_span(Pointer::unpack(offset_by(pointer, bytes.size())), 1);
    const auto byte = static_cast<int>(memory_.load(lvalue, types_[basic::uchar]));
    if (byte == terminator)
      break;
    bytes += static_cast<char>(byte);
  }
  return bytes;
}

void Evaluator::write_bytes(Value pointer, std::string_view bytes) {
  const LValue lvalue = library_span(Pointer::unpack(pointer), bytes.size());
  for (std::size_t at = 0; at < bytes.size(); ++at, ++result_.steps)
    memory_.store(lvalue.advanced(at), types_[basic::char_], static_cast<std::uint8_t>(bytes[at]));
}

void Evaluator::write_output(std::string_view text) {
  if (memory_.purity.is_promised())
    undefined("a const, pure, unsequenced or reproducible function does input or output");
  if (memory_.sequencing.watches(0))
    memory_.sequencing.access(streams_, true);
  result_.output += text;
  if (result_.output.size() > max_output_bytes)
    exceeded("it prints more than 16 MB");
}

Value Evaluator::string_builtin(Builtin kind, ArgumentSpan arguments) {
  const auto value = [&](std::size_t at) { return arguments[at].value; };
  const auto text = [&](std::size_t at, u128 limit = unbounded) { return read_bytes(value(at), limit, 0); };
  const auto found = [&](std::size_t at) { return at == std::string::npos ? 0 : offset_by(value(0), at); };
  switch (kind) {
  case Builtin::memcmp: return sign_of(read_bytes(value(0), value(2), -1).compare(read_bytes(value(1), value(2), -1)));
  case Builtin::memchr: {
    const std::size_t skipped = read_bytes(value(0), value(2), static_cast<std::uint8_t>(value(1))).size();
    return found(skipped < value(2) ? skipped : std::string::npos);
  }
  case Builtin::strlen: return text(0).size();
  case Builtin::strcmp: return sign_of(text(0).compare(text(1)));
  case Builtin::strncmp: return sign_of(text(0, value(2)).compare(text(1, value(2))));
  case Builtin::strchr: return found((text(0) + '\0').find(static_cast<char>(value(1))));
  case Builtin::strrchr: return found((text(0) + '\0').rfind(static_cast<char>(value(1))));
  case Builtin::atoi: {
    const Value number = from_int(std::strtoll(text(0).c_str(), nullptr, 10));
    if (types_[basic::int_].wrap(number) != number)
      undefined("atoi's result does not fit (C17 7.22.1p1)");
    return number;
  }
  case Builtin::strcpy:
  case Builtin::strncpy:
  case Builtin::strcat: {
    std::string bytes = text(1, kind == Builtin::strncpy ? value(2) : unbounded);
    const Pointer from = Pointer::unpack(value(1));
    const Pointer to = Pointer::unpack(offset_by(value(0), kind == Builtin::strcat ? text(0).size() : 0));
    const u128 size = kind == Builtin::strncpy ? value(2) : bytes.size() + 1;
    library_span(to, size);
    if (to.slot == from.slot && to.offset <= from.offset + bytes.size() && from.offset < to.offset + size)
      undefined("a string is copied between overlapping objects (C17 7.24.2.3p2)");
    bytes.resize(static_cast<std::size_t>(size));
    write_bytes(to.pack(), bytes);
    return value(0);
  }
  case Builtin::printf: {
    const std::string printed = format(arguments);
    write_output(printed);
    return printed.size();
  }
  case Builtin::sprintf: {
    const std::string printed = format(arguments.subspan(1));
    const Pointer to = Pointer::unpack(value(0));
    for (std::size_t at = 1; at < arguments.size(); ++at) {
      const Pointer from = Pointer::unpack(value(at));
      if (types_[arguments[at].type].kind != Kind::pointer || from.slot != to.slot ||
          from.offset > to.offset + printed.size())
        continue;
      if (const std::uint32_t gap = to.offset - std::min(from.offset, to.offset); text(at, gap).size() == gap)
        undefined("sprintf copies between overlapping objects (C17 7.21.6.6p2)");
    }
    write_bytes(value(0), printed + '\0');
    return printed.size();
  }
  case Builtin::puts: write_output(text(0) + '\n'); return 1;
  case Builtin::putchar:
    write_output(std::string(1, static_cast<char>(value(0))));
    return static_cast<std::uint8_t>(value(0));
  default:
    write_output(""); // orders reads of the input as it does writes
    return input_read_ < options_.input.size() ? static_cast<std::uint8_t>(options_.input[input_read_++])
                                               : from_int(-1);
  }
}

/// A `va_list` holds the positions in `arguments_` of the next argument and of the end.
Value Evaluator::vararg_builtin(Builtin kind, const Node& node) {
  if (node.children.size() < (kind == Builtin::va_copy ? 2 : 1) || !types_[node.children[0].type].is_va_list)
    unmodelled("this use of a va_list");
  const LValue list = locate(node.children[0]);
  const TypeInfo& position = types_[basic::uint];
  const LValue end = list.advanced(position.size);
  if (kind == Builtin::va_start) {
    memory_.store(list, position, frame_.first_vararg);
    memory_.store(end, position, frame_.end_vararg);
  } else if (kind == Builtin::va_copy) {
    memory_.copy(list, locate(node.children[1]), 2 * position.size);
  } else if (kind == Builtin::va_end) {
    memory_.forget(list, 2 * position.size);
  } else {
    const auto next = static_cast<std::size_t>(memory_.load(list, position));
    if (next >= memory_.load(end, position) || next >= arguments_.size())
      undefined("va_arg is called with no argument left (C17 7.16.1.1p2)");
    memory_.store(list, position, next + 1);
    const Argument argument = arguments_[next];
    const TypeInfo &given = types_[argument.type], &expected = types_[node.result];
    if (argument.type != node.result &&
        (given.kind != expected.kind || given.size != expected.size || !given.is_scalar()))
      undefined("va_arg is called with another type than was passed (C17 7.16.1.1p2)");
    return convert(argument.value, argument.type, node.result);
  }
  return 0;
}

} // namespace shakedown
