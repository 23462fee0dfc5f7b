#pragma once

#include "program/data_model.hpp"

#include <cstdint>
#include <unordered_map>
#include <vector>

namespace shakedown {

using u128 = unsigned __int128;
using i128 = __int128;

enum Qualifier : std::uint8_t { const_qualified = 1, volatile_qualified = 2, restrict_qualified = 4 };

/// A handle into a `Types` table, with qualifiers. An array's qualifiers sit on its element (C17 6.7.3p10).
class Type {
public:
  constexpr Type() = default;
  constexpr explicit Type(std::uint32_t index, unsigned qualifiers = 0) : raw_(index << 3 | qualifiers) {}
  constexpr std::uint32_t index() const { return raw_ >> 3; }
  constexpr unsigned qualifiers() const { return raw_ & 7; }
  constexpr bool has(Qualifier qualifier) const { return (raw_ & qualifier) != 0; }
  constexpr Type plain() const { return Type(index()); }
  constexpr Type with(unsigned more) const { return Type(index(), qualifiers() | more); }
  constexpr auto operator<=>(const Type&) const = default;

private:
  std::uint32_t raw_ = 0;
};

/// The types that every table holds. From `schar` to `uint128`, each signed type is followed by its unsigned one.
namespace basic {
constexpr Type void_{0}, bool_{1}, char_{2}, schar{3}, uchar{4}, short_{5}, ushort{6}, int_{7}, uint{8}, long_{9},
    ulong{10}, llong{11}, ullong{12}, int128{13}, uint128{14}, float_{15}, double_{16};
constexpr std::uint32_t count = 17;
} // namespace basic

enum class Kind : std::uint8_t { void_, integer, floating, pointer, array, vector, record, function };

/// A member of a struct or union, or a parameter of a function type.
struct Field {
  Type type;
  int bits = -1; ///< a bit-field's width
  bool named = true;
  bool packed = false;
  std::uint32_t aligned = 0;
  std::uint64_t bit_offset = 0; ///< set by layout

  bool is_bit_field() const { return bits >= 0; }
};

struct TypeInfo {
  Kind kind = Kind::void_;
  bool is_signed = false;
  bool is_bit_int = false;
  bool is_union = false;
  bool is_va_list = false; ///< a record that stands for `va_list`
  bool variadic = false;
  bool complete = true;
  bool has_union = false; ///< set by layout, as are the next four
  bool has_padding = false;
  std::uint32_t bits = 0; ///< value bits of an arithmetic type
  std::uint32_t align = 1;
  std::uint64_t size = 0;
  Type element{};          ///< pointee, element, lane or return type
  std::uint64_t count = 0; ///< elements or lanes; 0 for an array of unknown length
  bool packed = false;
  std::uint32_t pack = 0; ///< #pragma pack
  std::uint32_t aligned = 0;
  std::vector<Field> fields{};

  bool is_integer() const { return kind == Kind::integer; }
  bool is_arithmetic() const { return kind == Kind::integer || kind == Kind::floating; }
  bool is_scalar() const { return is_arithmetic() || kind == Kind::pointer; }
  bool is_sequence() const { return kind == Kind::array || kind == Kind::vector; }

  /// `value` converted to this integer type, sign-extended to 128 bits.
  u128 wrap(u128 value) const { return wrap_to(value, bits, is_signed); }
  u128 max() const { return ~u128{0} >> (128 - bits + (is_signed ? 1 : 0)); }
  u128 min() const { return is_signed ? ~max() : 0; }

  static u128 wrap_to(u128 value, unsigned bits, bool is_signed) {
    if (bits <= 64) {
      const std::uint64_t high = static_cast<std::uint64_t>(value) << (64 - bits);
      return is_signed ? static_cast<u128>(static_cast<std::int64_t>(high) >> (64 - bits)) : high >> (64 - bits);
    }
    const u128 high = value << (128 - bits);
    return is_signed ? static_cast<u128>(static_cast<i128>(high) >> (128 - bits)) : high >> (128 - bits);
  }
};

/// One program's types. All but records are interned, so equal handles mean equal types.
/// Making a type invalidates references to `TypeInfo`.
class Types {
public:
  explicit Types(const DataModel& model = {});

  const DataModel& model() const { return model_; }
  const TypeInfo& operator[](Type type) const { return table_[type.index()]; }
  std::uint32_t count() const { return static_cast<std::uint32_t>(table_.size()); }

  Type pointer_to(Type pointee);
  Type array_of(Type element, std::uint64_t length);
  Type vector_of(Type lane, std::uint64_t lanes);
  Type bit_int(unsigned bits, bool is_signed);
  Type function(Type result, const std::vector<Type>& parameters, bool variadic);
  Type add_record(TypeInfo record);
  /// A record to change; call `lay_out` afterwards.
  TypeInfo& edit_record(Type record) { return table_[record.index()]; }
  /// Recomputes every size, alignment and member offset.
  void lay_out();

  Type qualified(Type type, unsigned qualifiers);
  /// The element of a possibly nested array, or the type itself.
  Type innermost(Type type) const;
  /// The first standard integer type of that size in bytes.
  Type integer_of_size(std::uint64_t size, bool is_signed) const;
  Type with_sign(Type integer, bool is_signed);
  Type size_type() const { return integer_of_size(model_.pointer_size, false); }
  /// The integer promotions (C17 6.3.1.1p2).
  Type promoted(Type type) const;
  /// The usual arithmetic conversions (C17 6.3.1.8), of types that are already promoted.
  Type common(Type left, Type right);

private:
  Type intern(TypeInfo info);
  Type append(TypeInfo info);
  void measure(TypeInfo& info) const;
  void lay_out(std::uint32_t index, std::vector<bool>& done);

  DataModel model_;
  std::vector<TypeInfo> table_;
  std::unordered_map<std::uint64_t, std::uint32_t> interned_;
};

} // namespace shakedown
