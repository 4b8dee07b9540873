/// @file
/// What one stage is timed on, and a round of calls by a submission and the solution in turn.
#pragma once

#include "runner/grade/context.hpp"

namespace histeq::grade {

/// One call, in microseconds.
struct Lap {
  double reported = 0;  ///< By the stopwatch, which runs in the stage's own process.
  double seen = 0;      ///< By the grader's own clock, with the copies there and back.
};

/// Microseconds, pair by pair.
struct Times {
  std::vector<double> own;        ///< The submission's.
  std::vector<double> solutions;  ///< The solution's.
  std::vector<double> ratios;     ///< The first over the second.
  std::vector<double> seen;       ///< The submission's calls, by the grader's clock.
  std::vector<double>
      unexplained;  ///< Above 0 where that does not fit what the submission reported.

  /// Adds a pair. `hold` is what SpeedTest::time_hold() gave.
  void add(Lap submission, Lap solution, double hold);

  /// Whether the grader's clock contradicts most of what the submission reported.
  [[nodiscard]] bool is_contradicted() const;
};

/// Every call of a round has other content, and no two stages share any.
class SpeedTest {
 public:
  /// In a round: one to load the module and make what the stage keeps, then those that count.
  static constexpr std::size_t kCalls = 1 + 7;

  /// Makes the jobs. `stage` must be an element of the context's lab.
  SpeedTest(const GradingContext& context, const Stage& stage);

  const Stage& stage;  ///< What it is for.
  fs::path solution;   ///< The solution's module.
  fs::path helper;     ///< What the stage is lent, if anything.
  fs::path stopwatch;  ///< Its module.
  fs::path waiter;     ///< The module of time_hold().

  /// How many microseconds a stage can spend on the host before the stopwatch starts to count.
  /// @param worker the solutions'. @throws KitError.
  [[nodiscard]] double time_hold(Worker& worker) const;

  /// The solution's call of that number, from 0 up. @throws KitError if it fails.
  [[nodiscard]] Lap time_solution(Worker& worker, std::size_t job) const;

  /// Adds a round to `times`, or gives the call that failed.
  /// @param worker must not have run one on this test before.
  /// @param module the submission's.
  /// @param solutions_lap is asked ahead of each of the submission's calls.
  /// @param hold what time_hold() gave.
  /// @param times what earlier rounds left.
  /// @throws KitError if the submission cannot be timed fairly.
  std::optional<Failure> run_round(Worker& worker, const fs::path& module,
                                   const std::function<Lap(std::size_t)>& solutions_lap,
                                   double hold, Times& times) const;

 private:
  Outcome call(Worker& worker, const fs::path& module, std::size_t job) const;

  Case input_;
  std::vector<Job> jobs_;
};

/// Why this machine cannot grade speed, or nothing if it can.
std::string why_no_speed(const Machine& machine);

}  // namespace histeq::grade
