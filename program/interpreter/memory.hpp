// The interpreter's memory: objects as the target's bytes, with a shadow that holds what the bytes cannot say.
//
// For each bit the shadow says whether it is determinate; for each byte, what type was last stored there. A stored
// pointer has no bytes at all, since addresses differ from run to run: it is kept on the side, and reading it as an
// integer stops the run.

#pragma once

#include "program/interpreter/sequencing.hpp"

#include <cstdlib>
#include <map>

namespace shakedown {

enum class Origin : std::uint8_t { none, variable, temporary, string, heap };

struct Object {
  /// What a `restrict` parameter and everything else did to each byte (C17 6.7.3.1p4).
  struct Restriction {
    std::vector<std::uint32_t> generations; ///< of the pointers based on the parameter
    std::vector<std::uint8_t> accesses;
  };

  std::unique_ptr<std::uint8_t, decltype(&std::free)> storage{nullptr, &std::free};
  std::uint32_t size = 0, capacity = 0, align = 1;
  std::uint32_t first_generation = 1, generation = 0; ///< pointers in this range are alive
  std::uint64_t serial = 0;                           ///< counts the objects made so far
  std::uint32_t created = 0;
  std::uint32_t variable = 0;
  std::uint8_t cell_shift = 0; ///< a stamp covers 2^n bytes
  Origin origin = Origin::none;
  bool retypable = false; ///< has no one declared type for each byte
  bool is_watched = false;
  Type type{}; ///< void for allocated storage
  std::vector<Value> pointers;
  std::vector<Type> stored_through; ///< each byte's `LValue::through` at its last store
  std::vector<Sequencing::Stamp> stamps;
  std::vector<Restriction> restrictions;

  std::uint8_t* bytes() const { return storage.get(); }
  std::uint8_t* unknown() const { return bytes() + capacity; }
  std::uint8_t* tags() const { return bytes() + 2 * std::size_t{capacity}; }
};

class Memory {
public:
  explicit Memory(const Types& types) : types_(types), big_endian_(types.model().big_endian), objects_(2) {}

  /// A new object that is all zeros or all indeterminate.
  std::uint32_t create(Origin origin, Type type, std::uint64_t size, std::uint32_t align, bool zeroed);
  void destroy(std::uint32_t slot);
  void destroy_all();
  Object& operator[](std::uint32_t slot) { return objects_[slot]; }
  LValue whole(std::uint32_t slot) const {
    const Object& object = objects_[slot];
    return {.at = {slot, object.first_generation, 0, 0, object.size}};
  }

  /// The object that a pointer points into, which must be alive.
  Object& target(const Pointer& pointer);
  /// A compiler may put anything in place of a pointer that dangles, even null.
  void test_pointer(Value value) {
    if (const Pointer pointer = Pointer::unpack(value);
        pointer.slot > Pointer::function_slot && pointer.generation < objects_[pointer.slot].first_generation)
      tolerate("a pointer is tested after its object's lifetime has ended (C17 6.2.4p2)");
  }
  bool is_misaligned(const Pointer& pointer, const TypeInfo& type);
  /// What `*pointer` designates, once it is known to hold a `type`.
  LValue dereference(const Pointer& pointer, Type type);
  [[noreturn]] void out_of_bounds(const Pointer& pointer);
  /// `size` bytes at `pointer`, for the library's functions.
  LValue span(const Pointer& pointer, u128 size);

  Value load(const LValue& lvalue, const TypeInfo& type);
  void store(const LValue& lvalue, const TypeInfo& type, Value value);
  void copy(const LValue& to, const LValue& from, std::uint64_t size);
  void fill(const LValue& lvalue, std::uint64_t size, std::uint8_t byte);
  void forget(const LValue& lvalue, std::uint64_t size);
  /// Makes the padding in a `type` indeterminate, as storing one does (C17 6.2.6.1p6).
  void forget_padding(const LValue& lvalue, Type type);

  /// A pointer to the same place that counts as the `restrict` parameter until `unrestrict`.
  Pointer restrict(Pointer pointer);
  void unrestrict(const Pointer& pointer);

  /// What the innermost `const` and `pure` calls have promised about the objects that are older than they are.
  struct Purity {
    std::uint64_t first_writable = 0, first_readable = 0; ///< serials
    bool has_read_mutable = false; ///< a `const` call has, which is valid only if that object never changes
    bool is_promised() const { return first_writable > 0; }
  };
  std::uint64_t get_next_serial() const { return next_serial_; }

  Purity purity;
  Sequencing sequencing;
  /// Called with the rule, for `Execution::tolerated`.
  std::function<void(const char*)> tolerate;
  /// How often each kind of access was made to a watched object, by its line in targets/runtime/watch.sh's report.
  std::map<std::string, std::uint64_t> accesses;
  bool counts_accesses = true;

private:
  Object& access(const LValue& lvalue, std::uint64_t size, bool writes) {
    Object& object = objects_[lvalue.at.slot];
    if (writes && lvalue.is_const)
      undefined("a const object or a string literal is modified (C17 6.7.3p7)");
    if (lvalue.at.generation < object.first_generation)
      target(lvalue.at);
    if (sequencing.watches(object.created) || !object.restrictions.empty() || object.is_watched)
      watch(object, lvalue, static_cast<std::uint32_t>(size), writes);
    if (object.serial < purity.first_writable)
      require_purity(object, lvalue, writes);
    if (object.retypable)
      check_effective_type(object, lvalue, size, writes);
    return object;
  }
  void watch(Object& object, const LValue& lvalue, std::uint32_t size, bool writes);
  void require_purity(const Object& object, const LValue& lvalue, bool writes);
  void check_effective_type(Object& object, const LValue& lvalue, std::uint64_t size, bool writes);
  Value load_pointer(Object& object, std::uint32_t offset);
  void keep_pointer(Object& object, std::uint32_t offset, Value pointer);
  std::optional<unsigned> find_subobject(Type outer, std::uint64_t offset, Type expected) const;
  void mark_values(Type type, std::uint64_t offset, std::uint8_t* mask) const;

  const Types& types_;
  bool big_endian_;
  std::vector<Object> objects_;
  std::vector<std::uint32_t> free_slots_;
  std::uint64_t live_bytes_ = 0, next_serial_ = 1;
};

} // namespace shakedown
