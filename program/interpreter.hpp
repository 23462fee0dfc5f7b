#pragma once

#include "program/program.hpp"

#include <functional>
#include <memory>
#include <span>

namespace shakedown {

/// Why a run has no one right answer, or none that we can give.
struct EvaluationError {
  enum class Kind : std::uint8_t {
    undefined,   ///< undefined behaviour
    unspecified, ///< the result could depend on a choice that C leaves to the compiler
    unmodelled,  ///< valid perhaps, but beyond the interpreter
    limit,       ///< too many steps, or too much memory, stack or output
  };
  Kind kind;
  std::string rule;
  std::uint32_t node = 0; ///< the id of the node that broke it
  std::uint32_t line = 0;

  bool is_programs_fault() const { return kind == Kind::undefined || kind == Kind::unspecified; }
};

/// "file:line: undefined behaviour: rule".
std::string describe(const EvaluationError& evaluation_error, const Program& program);

/// What one node did in a run.
struct Trace {
  std::uint32_t count = 0;
  bool varied = false;
  /// The first and the last value of an arithmetic expression; for a pointer, `Trace::target` decodes them.
  u128 first = 0, last = 0;

  struct Target {
    std::uint32_t variable;
    std::uint64_t offset;
  };
  /// Where a traced pointer points, unless it is null or points to no variable.
  static std::optional<Target> target(u128 pointer);
};
using Profile = std::vector<Trace>; ///< by node id

struct RunOptions {
  std::uint64_t max_steps = 2'000'000'000;
  std::vector<std::string> arguments{};
  std::string input{};
  Profile* profile = nullptr;
  std::function<void()> heartbeat{}; ///< called every few million steps; it may throw to end the run
};

struct Execution {
  std::optional<EvaluationError> evaluation_error{};
  /// Undefined behaviour that the run went on past: a pointer to a member that is misaligned by packing, or that is
  /// not its union's active one. Csmith writes these and they seldom matter, but a failure of such a program is no
  /// proof of a compiler's fault.
  std::optional<EvaluationError> tolerated{};
  std::string output{};
  int exit_status = 0;
  bool aborted = false;
  bool needs_libc = false; ///< it used more than the freestanding runtime has
  std::uint64_t steps = 0;
};

/// Runs an analysed program from `main`, exactly as its data model says.
Execution execute(const Program& program, const RunOptions& options = {});

class Evaluator;

/// Calls one function of an analysed program again and again, with direct access to its globals.
class Interpreter {
public:
  Interpreter(const Program& program, const RunOptions& options);
  ~Interpreter();

  /// Gives every global its initial value, overwrites the bits of `objects` that are set in `mask` from `image`, calls
  /// `function`, and leaves those bits in `image`. `mask` and `image` hold the objects one after another.
  Execution call(std::uint32_t function, std::span<const std::uint32_t> objects, std::string_view mask,
                 std::string& image);
  /// The image of the objects' initial values; empty if initialising the globals has a flaw.
  std::string declared_image(std::span<const std::uint32_t> objects);

private:
  std::unique_ptr<Evaluator> evaluator_;
};

} // namespace shakedown
