// Finds results that depend on the order in which operands are evaluated.
//
// While an operator's later operands run, the time that its earlier operands took is an open *window*. Every access
// leaves the time on the cells that it touches. Meeting a write from an open window, or writing over a read from one,
// means that two operands interfere, however deep in calls either access was. That costs no log and no search.

#pragma once

#include "program/interpreter/value.hpp"

namespace shakedown {

class Sequencing {
public:
  struct Stamp {
    std::uint32_t read = 0, written = 0;
  };

  /// With `has_calls` the operands are at least indeterminately sequenced, so interference is not undefined.
  void open(bool has_calls) {
    ++now_;
    windows_.push_back({now_, now_, has_calls});
  }
  void next_operand() { windows_.back().to = ++now_; }
  void close() { windows_.pop_back(); }
  void reset() { windows_.clear(); }

  bool is_open() const { return !windows_.empty(); }
  std::uint32_t now() const { return now_; }
  /// Whether accesses to an object that was created at that time could interfere.
  bool watches(std::uint32_t created) const { return !windows_.empty() && created < windows_.back().to; }

  void access(Stamp& stamp, bool writes) const {
    const Window* read = window_of(stamp.read);
    const Window* clash = window_of(stamp.written);
    if (clash == nullptr && writes)
      clash = read;
    if (clash != nullptr)
      clash->has_calls ? unspecified("the result may depend on the order of operands or arguments (C17 6.5.2.2p10)")
                       : unsequenced();
    if (writes)
      stamp.written = now_;
    else if (read == nullptr)
      stamp.read = now_;
  }

  [[noreturn]] static void unsequenced() {
    undefined("an object is modified and accessed again with no sequence point between (C17 6.5p2)");
  }

private:
  struct Window {
    std::uint32_t from, to;
    bool has_calls;
  };

  const Window* window_of(std::uint32_t time) const {
    if (time < windows_.front().from)
      return nullptr;
    auto window = windows_.rbegin();
    while (time < window->from)
      ++window;
    return time < window->to ? &*window : nullptr;
  }

  std::vector<Window> windows_;
  std::uint32_t now_ = 0;
};

} // namespace shakedown
