#pragma once

#include "program/types.hpp"

#include <map>
#include <string>

namespace shakedown {

/// Spells types and constants for the printer. Records and vectors are defined on first use: their definitions pile
/// up until the printer takes them, to put before the declaration that needed them.
class TypePrinter {
public:
  TypePrinter(const Types& types, std::string_view prefix) : types_(types), prefix_(prefix) {}

  /// A declaration in two parts, as in `const int` and `*name[2]`.
  struct Declaration {
    std::string specifier, declarator;
    std::string joined() const { return declarator.empty() ? specifier : specifier + " " + declarator; }
  };
  Declaration declare(Type type, std::string name);
  std::string name(Type type) { return declare(type, "").joined(); }

  /// A constant, and whether it starts with a sign or a cast.
  std::pair<std::string, bool> constant(u128 value, Type type);

  /// The pending definitions. If the last is of the record that `specifier` names, it moves into `specifier`.
  std::string take_definitions(std::string* specifier = nullptr);
  /// Removes the tags that `text` mentions only once.
  void drop_unused_tags(std::string& text) const;

  static std::string member_name(std::uint32_t field) { return "m" + std::to_string(field); }

private:
  struct Named {
    std::string name;
    bool defined = false;
  };
  std::string specifier(Type type, bool behind_pointer);
  std::string record(Type type, bool behind_pointer);
  void define(Type type);

  const Types& types_;
  std::string prefix_;
  std::map<Type, Named> named_;
  std::vector<Type> wanted_; ///< records only pointed to so far
  std::vector<std::string> definitions_;
};

} // namespace shakedown
