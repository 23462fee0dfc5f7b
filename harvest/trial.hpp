#pragma once

#include "harvest/unit.hpp"

namespace shakedown::harvest {

/// One run of the copy: what it was given, and what it did. runtime/run.h explains objects and cells.
struct SearchTrial {
  enum class End : std::uint8_t { returned, faulted, dropped };

  struct Value {
    sd_u64 bits = 0;                   ///< an integer, extended; the bits of a double; for a pointer, whether it is set
    long object = -1, offset = 0;      ///< where a pointer points, if to an object of the run
    long function = -1;                ///< into `TypeDescriptor::functions`
    std::optional<std::string> text{}; ///< the constant string that it points to
    bool only_sign = false;            ///< it came from `strcmp` or the like
  };
  struct Object {
    std::string name;
    unsigned shape = 0;
    sd_origin origin = sd_root_object;
    long low = 0, high = 0;
  };
  struct Cell {
    long object = 0, offset = 0;
    unsigned shape = 0;
    sd_u64 key = 0;
    bool is_bit_field = false;
    std::string path{};                     ///< from the object as an array, such as `[0].name[3]`
    std::optional<Value> before{}, after{}; ///< if it was an input, and if it was written
  };
  struct Effect {
    unsigned call = 0;
    std::string name;
    int to = 0;
    long source = -1, target = -1, size = 0;
  };
  struct Change {
    std::size_t cell = 0;
    unsigned read = 0;
    sd_u64 bits = 0;
  };

  std::string purpose; ///< "stored", "cover", "extra" or "fault"
  End end = End::returned;
  std::string why{};
  Site where{};
  std::string input{}; ///< as the search reads it
  bool wrote_static = false;
  std::vector<Object> objects{}; ///< the unit's roots come first
  std::vector<Cell> cells{};
  std::vector<Effect> effects{};
  std::vector<Change> changes{};
  std::vector<unsigned> branches{};
  std::string calls{};
};

/// Inputs that were given up for one reason.
struct Dropped {
  std::string why;
  Site where;
  std::uint64_t count = 0;
};

struct Found {
  std::vector<SearchTrial> trials;
  std::vector<Dropped> dropped; ///< the commonest first
  double cpu_seconds = 0;
};

/// Reads what the search printed, as far as it is whole.
Found read_found(const Unit& unit, const std::string& output);

/// An input in the form of `SearchTrial::input`.
std::string input_of(const Slots& slots);
/// `input` with these slots changed.
std::string overridden(const std::string& input, const Slots& slots);

} // namespace shakedown::harvest
