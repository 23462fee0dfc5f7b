#pragma once

#include "suites/suite.hpp"

namespace shakedown {

struct Concept {
  std::string name;
  std::vector<std::string> concepts{}; ///< its subconcepts
  std::vector<std::string> tests{};    ///< ids, folders or globs

  bool operator==(const Concept&) const = default;
};

/// One acyclic graph of concepts over a suite, from the file `concepts/NAME.toml`.
struct View {
  std::string name;
  std::vector<Concept> concepts{};

  /// Throws `Error` for an unknown name.
  const Concept& at(const std::string& expected) const;
  /// That concept, and then every one below it, once each.
  std::vector<const Concept*> below(const std::string& expected) const;
};

constexpr const char* default_view = "main";

std::vector<std::string> view_names(const Suite& suite);
/// Throws `Error`, with the file and the line, for a cycle or an unknown name. A view that has no file is empty.
View load_view(const Suite& suite, const std::string& name);
/// A concept's own tests and its subconcepts', sorted.
std::vector<const Test*> tests_of(const Suite& suite, const View& view, const std::string& name);

/// One change to a view.
struct ViewEdit {
  std::string action; ///< add, remove, link, unlink, attach, detach or copy
  std::string view, name;
  /// For add, its parents; for link and unlink, subconcepts; for attach and detach, tests; for copy, the other view.
  std::vector<std::string> operands;
};

/// Applies the change to the view as its file now has it, one editor at a time, and keeps that file's comments.
/// Throws `Error`, and changes nothing, if the result would have a mistake.
void edit_view(const Suite& suite, const ViewEdit& edit);

} // namespace shakedown
