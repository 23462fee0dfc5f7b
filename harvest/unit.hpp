#pragma once

#include "harvest/runtime/tables.h"
#include "program/importer.hpp"
#include "support/arguments.hpp"

#include <map>
#include <set>

namespace shakedown::harvest {

/// A masked function is renamed to this and its name, by a macro ahead of the user's code.
constexpr std::string_view double_prefix = "sd_double_";
/// Likewise what the code defines under a name of the C library, which the tests and the search need for themselves.
constexpr std::string_view own_prefix = "sd_own_";

/// A C type with '@' where a name would stand, such as `int (*@)(void)`.
struct Spelling {
  std::string text;

  std::string declare(const std::string& name) const;
  std::string abstract() const { return declare(""); }
  Spelling pointer() const;
};

/// A type, as far as a test needs it. `sd_shape` is its form in the search runtime.
struct TypeDescriptor {
  struct Member {
    std::string name;
    unsigned shape = 0;
    long offset = 0;
    unsigned bit = 0, width = 0, run = 0;
    bool is_const = false;
  };

  sd_kind kind = sd_opaque;
  Spelling spelling{}; ///< empty if the type has no name outside its function or struct
  bool is_signed = false;
  bool has_read_only_registers = false; ///< members that are both const and volatile
  unsigned same = 0, element = 0;
  long size = 0, count = 0;
  std::vector<Member> members{};
  std::vector<std::pair<std::string, sd_i64>> enumerators{};
  std::vector<std::string> functions{}; ///< that a function pointer may point to

  bool is_scalar() const { return kind >= sd_integer; }
  bool is_integer() const { return kind == sd_integer || kind == sd_bool; }
};

struct Parameter {
  std::string name;
  unsigned shape = 0;
  Spelling spelling{}; ///< with its qualifiers
  sd_role role = sd_plain;
  bool is_nonnull = false, is_restrict = false, points_to_const = false;
};

struct Signature {
  std::string name; ///< as the user wrote it
  unsigned result = 0;
  Spelling result_spelling{};
  std::vector<Parameter> parameters{};
  bool is_variadic = false;
};

struct Double : Signature {
  sd_behaviour behaviour = sd_returns;

  std::string symbol() const { return std::string(double_prefix) + name; }
};

/// A global that is an input, or some registers.
struct Root {
  std::string name; ///< empty for registers
  unsigned shape = 0;
  long count = 1;
  sd_u64 address = 0; ///< of registers
  bool is_volatile = false;
};

/// Values for the slots of an input, by key. It may leave any of them out.
using Slots = std::map<sd_u64, sd_u64>;

/// A function that the user's file defines.
struct Definition : Signature {
  std::string file{};
  unsigned line = 0;
  Spelling pointer{};          ///< the type of its address
  bool is_only_inline = false; ///< it has no address until it is declared `extern`
  bool is_intrinsic = false;   ///< it is inline and holds assembly, so it is masked
  std::string obstacle{};      ///< why it can have no tests
  unsigned first_branch = 0, end_branch = 0;

  // The rest is over all that it may call, too. The roots and the doubles are its extra parameters.
  std::set<unsigned> roots{}, doubles{};
  std::map<std::string, long> assumptions{}; ///< expressions such as `sizeof(long)`, and their values here
};

struct Site {
  std::string file;
  unsigned line = 0;
};

struct Branch {
  unsigned site = 0;
  std::string outcome; ///< such as "x > 0 is false"
};

/// What the user has said about the code's surroundings.
struct StubOptions {
  std::vector<std::string> masked, real, shared;
  std::vector<std::string> locks, unlocks; ///< the functions that take and release a lock
};

/// One translation unit, and its rewritten copy.
struct Unit {
  std::vector<TypeDescriptor> shapes;
  std::vector<Definition> definitions;
  std::vector<Double> doubles;
  std::vector<Root> roots;
  std::vector<Site> sites;
  std::vector<Branch> branches;
  long register_bytes = 0;                ///< the copy has its registers in one block
  std::map<sd_u64, long> register_places; ///< where each address lies in that

  std::set<std::string> unmasked;  ///< external functions that should be masked, and are not yet
  std::set<std::string> mentioned; ///< every function and global that is used or defined
  std::set<std::string> exported;  ///< those that other files can use
  std::string own_macros;          ///< they give the `own_prefix` to plain names in text that follows `rewritten`
  std::vector<std::string> missing_globals;           ///< definitions for those that are in other files
  std::map<std::string, std::vector<Slots>> examples; ///< the constant arguments of calls, by callee
  /// The text with a call to a hook at each branch and access. It needs the start and the end that copy.cpp adds.
  std::string rewritten;
};

/// Reads preprocessed C. Throws `Error` with Clang's first complaint.
Unit read_unit(const std::string& text, const Dialect& dialect, const StubOptions& stub_options);

/// The key of a parameter's own slot.
inline sd_u64 slot_of_parameter(unsigned number) { return sd_key(sd_parameter_key(number), 0); }
/// `name` without either prefix.
std::string plain_name(std::string_view name);
/// A C string literal that holds exactly these bytes.
std::string string_literal(std::string_view bytes);
/// The address that a `--shared` value gives, if it is not a name.
std::optional<sd_u64> shared_address(const std::string& shared);
/// The root whose registers hold that address.
const Root* registers_at(const Unit& unit, sd_u64 address);
/// A global's name, or the type and the address of registers.
std::string name_of(const Unit& unit, const Root& root);

} // namespace shakedown::harvest
