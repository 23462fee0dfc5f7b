#pragma once

#include "program/interpreter/value.hpp"

#include <unordered_set>

namespace shakedown {

/// C's operators and conversions on arithmetic values. Floating point is IEEE 754, and stops wherever the data model
/// leaves rounding to the compiler, or a NaN, whose bits are unspecified, would arise.
class Arithmetic {
public:
  explicit Arithmetic(const DataModel& model) : model_(model) {}

  /// An arithmetic operator or a comparison on operands of `type`. A shift's count may be of any integer type.
  Value binary(Op op, const TypeInfo& type, Value left, Value right);
  Value unary(Op op, const TypeInfo& type, Value operand) const;
  Value convert(Value value, const TypeInfo& from, const TypeInfo& to) {
    if (from.is_integer() && to.is_integer())
      return to.bits == 1 && !to.is_bit_int ? Value{value != 0} : to.wrap(value);
    return convert_floating(value, from, to);
  }

  static double to_double(Value value, const TypeInfo& type);
  Value from_double(double value, const TypeInfo& type) const;
  void require_exact_rounding(bool exact) const;
  void forget_products() { rounded_products_.clear(); }

private:
  Value integer(Op op, const TypeInfo& type, Value left, Value right) const;
  Value floating(Op op, const TypeInfo& type, double left, double right);
  Value convert_floating(Value value, const TypeInfo& from, const TypeInfo& to);

  DataModel model_;
  /// GCC fuses a product into a later sum across statements and memory, so any sum of one of these values is suspect.
  std::unordered_set<double> rounded_products_;
};

} // namespace shakedown
