#pragma once

#include "program/importer.hpp"

#include <map>
#include <set>

namespace shakedown {

/// Joins translation units into one `Program`: it merges compatible structs and unions (C17 6.2.7p1), and resolves
/// names with external linkage. A `Translator` adds each unit.
class Linker {
public:
  /// What identifies a struct or union across translation units.
  struct RecordKey {
    std::string tag;
    std::string members; ///< their names, widths and types; empty if it is incomplete
  };

  explicit Linker(const DataModel& model);

  Program& get_program() { return program_; }
  /// Registers "file:line", and returns its index for `Node::line`.
  std::uint32_t add_line(std::string location);
  void begin_unit() { ++unit_count_; }

  /// The record that an earlier unit declared compatibly, else a new incomplete one.
  Type resolve_record(const RecordKey& key, bool is_union);
  Type get_va_list();

  /// Adds a declaration or definition with external linkage at `line`, and returns the function that it denotes.
  std::uint32_t link_function(Function function, std::uint32_t line);
  /// The variable that an earlier unit declared under that name, else a new one. `define_variable` must follow.
  std::uint32_t resolve_variable(const Variable& variable, std::uint32_t line);
  /// `declaration` has the initialiser, if `variable` is a definition with one.
  void define_variable(Variable variable, Node declaration);

  /// A unit defines `name`, whether or not the definition could be imported.
  void note_definition(const std::string& name) { definitions_.insert(name); }
  /// A unit uses `name` in a way that is modelled only if no unit defines it, such as a call to the C library.
  void require_undefined(const std::string& name) { required_undefined_.insert(name); }

  /// Keeps the program out of the model. The first reason counts.
  void decline(std::uint32_t line, const std::string& what);
  /// Analyses the program, after the last unit.
  Imported finish();

private:
  struct Record {
    RecordKey key;
    Type type;
    std::size_t last_unit;
    bool was_incomplete; ///< in some unit, for which it may stand for another record with its tag
  };
  struct Symbol {
    std::uint32_t ref, line;
    bool is_function;
  };

  /// Whether the types are certainly incompatible. Unequal ones may also be compatible in a way that is not modelled.
  bool are_incompatible(Type left, Type right) const;
  void report_conflict(const std::string& name, std::uint32_t line, bool is_undefined);

  Program program_;
  std::shared_ptr<std::vector<std::string>> lines_;
  std::size_t unit_count_ = 0;
  std::multimap<std::string, Record> records_; ///< by tag
  std::optional<Type> va_list_;
  std::map<std::string, Symbol> symbols_;
  std::set<std::string> definitions_, required_undefined_;
  std::optional<Imported> refusal_;
};

} // namespace shakedown
