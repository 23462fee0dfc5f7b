#pragma once

#include "oracles/cost.hpp"
#include "reducers/reduce.hpp"

namespace shakedown {

/// A program that costs more under one config than under another.
struct Regression {
  CompilerConfig base, fresh;
  Metric metric;
  Subject subject;
  double ratio = info_of(metric).ratio, gap = info_of(metric).gap; ///< by which it must
  CostPair costs{};
  std::shared_ptr<const Program> program{};

  /// The costs of another program. Empty if they cannot be compared: it fails, the two builds print different things,
  /// or the base leaves work to a library function that the other does not call.
  std::optional<CostPair> measure(Checker& checker, const Subject& other) const;
  /// Measures it, and says whether it is as much worse as it must be.
  bool shows(Checker& checker);
};

/// Shrinks a regression that `shows`. A program that the interpreter can run stays free of undefined behaviour.
/// If the reduction comes across a greater ratio, it holds on to that, up to the metric's own.
Regression reduce_regression(CompilerRegistry& registry, Regression regression, const SearchOptions& options);

} // namespace shakedown
