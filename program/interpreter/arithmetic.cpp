#include "program/interpreter/arithmetic.hpp"

#include <bit>
#include <cfenv>
#include <cmath>

namespace shakedown {
namespace {

template <class T>
Value compare(Op op, T left, T right) {
  switch (op) {
  case Op::less: return left < right;
  case Op::greater: return left > right;
  case Op::less_equal: return left <= right;
  case Op::greater_equal: return left >= right;
  case Op::equal: return left == right;
  default: return left != right;
  }
}

template <class T>
T divide(Op op, T left, T right) {
  return op == Op::divide ? left / right : left % right;
}

/// The result in `Float`, and whether it needed no rounding.
template <class Float>
std::pair<double, bool> rounded(Op op, double wide_left, double wide_right) {
  const volatile auto left = static_cast<Float>(wide_left), right = static_cast<Float>(wide_right);
  std::feclearexcept(FE_INEXACT);
  const volatile Float result = op == Op::add        ? left + right
                                : op == Op::subtract ? left - right
                                : op == Op::multiply ? left * right
                                                     : left / right;
  return {result, std::fetestexcept(FE_INEXACT) == 0};
}

} // namespace

Value Arithmetic::binary(Op op, const TypeInfo& type, Value left, Value right) {
  if (type.kind == Kind::floating)
    return floating(op, type, to_double(left, type), to_double(right, type));
  if (!is_comparison(op))
    return integer(op, type, left, right);
  return type.is_signed ? compare(op, static_cast<i128>(left), static_cast<i128>(right)) : compare(op, left, right);
}

Value Arithmetic::integer(Op op, const TypeInfo& type, Value left, Value right) const {
  const auto a = static_cast<i128>(left), b = static_cast<i128>(right);
  i128 exact = 0;
  bool overflows = false;
  switch (op) {
  case Op::bit_and: return left & right;
  case Op::bit_or: return left | right;
  case Op::bit_xor: return left ^ right;
  case Op::add: overflows = __builtin_add_overflow(a, b, &exact); break;
  case Op::subtract: overflows = __builtin_sub_overflow(a, b, &exact); break;
  case Op::multiply: overflows = __builtin_mul_overflow(a, b, &exact); break;
  case Op::divide:
  case Op::remainder:
    if (right == 0)
      undefined("division by zero (C17 6.5.5p5)");
    if (type.is_signed && b == -1 && left == type.min())
      undefined("signed overflow in a division (C17 6.5.5p6)");
    if (type.bits > 64)
      return type.is_signed ? static_cast<Value>(divide(op, a, b)) : divide(op, left, right);
    return type.is_signed ? static_cast<Value>(divide(op, static_cast<std::int64_t>(a), static_cast<std::int64_t>(b)))
                          : divide(op, static_cast<std::uint64_t>(a), static_cast<std::uint64_t>(b));
  default: {
    if (right >= type.bits)
      undefined("the shift count is negative or too large (C17 6.5.7p3)");
    const auto count = static_cast<unsigned>(right);
    if (op == Op::shift_right)
      return type.is_signed ? static_cast<Value>(a >> count) : left >> count;
    if (type.is_signed && !model_.signed_overflow_wraps && left > type.max() >> count)
      undefined("a left shift of a negative value, or into the sign bit, without -fwrapv (C17 6.5.7p4)");
    return type.wrap(left << count);
  }
  }
  const Value result = type.wrap(static_cast<Value>(exact));
  if (type.is_signed && (overflows || result != static_cast<Value>(exact)) && !model_.signed_overflow_wraps)
    undefined("signed overflow (C17 6.5p5)");
  return result;
}

Value Arithmetic::floating(Op op, const TypeInfo& type, double left, double right) {
  const auto is_special = [](double value) { return std::isinf(value) || (value == 0 && std::signbit(value)); };
  if (model_.fast_math && (is_special(left) || is_special(right)))
    unspecified("an infinity or a negative zero under -ffast-math");
  if (is_comparison(op))
    return compare(op, left, right);
  // A division by zero gives an infinity (C17 F.3p1).
  const auto [result, exact] = type.bits == 32 ? rounded<float>(op, left, right) : rounded<double>(op, left, right);
  require_exact_rounding(exact);
  if (model_.fuses_multiply_add) {
    if (op == Op::multiply && !exact)
      rounded_products_.insert(std::abs(result));
    else if ((op == Op::add || op == Op::subtract) &&
             (rounded_products_.contains(std::abs(left)) || rounded_products_.contains(std::abs(right))))
      unmodelled("a sum of a rounded product, which the compiler may fuse (C17 6.5p8)");
  }
  return from_double(result, type);
}

void Arithmetic::require_exact_rounding(bool exact) const {
  if (model_.fast_math)
    unspecified("floating-point arithmetic under -ffast-math");
  if (model_.excess_precision && !exact)
    unmodelled("a rounded result, which the compiler may keep in excess precision (C17 5.2.4.2.2p9)");
}

Value Arithmetic::unary(Op op, const TypeInfo& type, Value operand) const {
  if (op == Op::complement)
    return type.wrap(~operand);
  return type.is_integer() ? integer(Op::subtract, type, 0, operand) : operand ^ Value{1} << (type.bits - 1);
}

double Arithmetic::to_double(Value value, const TypeInfo& type) {
  const double result = type.bits == 32 ? std::bit_cast<float>(static_cast<std::uint32_t>(value))
                                        : std::bit_cast<double>(static_cast<std::uint64_t>(value));
  if (std::isnan(result))
    unmodelled("a NaN");
  return result;
}

Value Arithmetic::from_double(double value, const TypeInfo& type) const {
  if (std::isnan(value))
    unmodelled("a NaN");
  if (type.bits == 64)
    return std::bit_cast<std::uint64_t>(value);
  const auto narrow = static_cast<float>(value);
  if (narrow != value)
    require_exact_rounding(false);
  return std::bit_cast<std::uint32_t>(narrow);
}

Value Arithmetic::convert_floating(Value value, const TypeInfo& from, const TypeInfo& to) {
  if (from.is_integer()) {
    // One rounding: going through `double` would round twice on the way to `float`.
    const auto convert = [&](auto integer) {
      const double result = to.bits == 32 ? static_cast<float>(integer) : static_cast<double>(integer);
      if (model_.excess_precision)
        require_exact_rounding(static_cast<long double>(integer) == result);
      return from_double(result, to);
    };
    return from.is_signed ? convert(static_cast<i128>(value)) : convert(value);
  }
  const double real = to_double(value, from);
  // It may be a product, which GCC then computes in `float`, and may fuse.
  if (model_.fuses_multiply_add && to.kind == Kind::floating && to.bits == 32 && static_cast<float>(real) != real)
    rounded_products_.insert(std::abs(static_cast<float>(real)));
  if (!to.is_integer())
    return from_double(real, to);
  if (to.bits == 1 && !to.is_bit_int)
    return real != 0;
  const double whole = std::trunc(real), limit = std::ldexp(1.0, static_cast<int>(to.bits) - (to.is_signed ? 1 : 0));
  if (whole >= limit || whole < (to.is_signed ? -limit : 0))
    undefined("a floating value does not fit the integer type (C17 6.3.1.4p1)");
  return to.is_signed ? static_cast<Value>(static_cast<i128>(whole)) : static_cast<Value>(whole);
}

} // namespace shakedown
