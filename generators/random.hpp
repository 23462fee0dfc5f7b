#pragma once

#include "generators/random_source.hpp"
#include "program/case.hpp"
#include "toolchain/compiler_config.hpp"

namespace shakedown {

/// A small, dense case in plain C, defined on every input that it keeps. It depends on the arguments alone.
/// With `watched`, most of its data is volatile, and carries the `watch_mark`.
Case random_case(RandomSource& random_source, const DataModel& model, const Features& features, bool watched = false);

/// The strictest reading of `model`: a case that is right for it is right with or without -fwrapv, -fno-strict-aliasing
/// or fused multiply-add. Configs with the same one can share cases.
DataModel generation_model(DataModel model);

} // namespace shakedown
