#pragma once

#include "harvest/unit.hpp"

namespace shakedown::harvest {

/// A C constant of an arithmetic shape; `bits` is as in `SearchTrial::Value`.
std::string number_literal(const TypeDescriptor& shape, sd_u64 bits);

/// An integer lvalue and its value.
struct Element {
  std::string place;
  const TypeDescriptor* shape;
  sd_u64 bits;
};

enum class Use : std::uint8_t { set, set_unless_zero, check };

/// Statements that set or check the elements, with neighbours in an array gathered into loops.
std::vector<std::string> statements_for(const std::vector<Element>& elements, Use use);

} // namespace shakedown::harvest
