#pragma once

#include "generators/random_source.hpp"
#include "program/interpreter.hpp"

namespace shakedown {

/// Changes the node at fault as little as will avoid `evaluation_error`: a cast, a mask or a guard where the
/// interpreter has shown one to be needed, and nowhere else. Failing that, removes its statement. Returns whether it
/// changed anything.
bool repair(Program& program, const EvaluationError& evaluation_error, RandomSource& random_source);

} // namespace shakedown
