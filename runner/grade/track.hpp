/// @file
/// What one stage is timed on, and a round of calls by a piece and the solution in turn.
#pragma once

#include "runner/grade/setting.hpp"

namespace histeq::grade {

/// One call, in microseconds.
struct Lap {
  double reported = 0;  ///< By the stopwatch, which runs in the stage's own process.
  double seen = 0;      ///< By the grader's own clock, with the copies there and back.
};

/// Microseconds, pair by pair.
struct Times {
  std::vector<double> own;          ///< The piece's.
  std::vector<double> solutions;    ///< The solution's.
  std::vector<double> ratios;       ///< The first over the second.
  std::vector<double> seen;         ///< The piece's calls, by the grader's clock.
  std::vector<double> unexplained;  ///< Above 0 where that does not fit what the piece reported.

  /// Adds a pair. `hold` is what Track::time_hold() gave.
  void add(Lap piece, Lap solution, double hold);

  /// Whether the grader's clock contradicts most of what the piece reported.
  [[nodiscard]] bool is_contradicted() const;
};

/// Every call of a round has other content, and no two stages share any.
class Track {
 public:
  /// In a round: one to load the module and make what the stage keeps, then those that count.
  static constexpr std::size_t kCalls = 1 + 7;

  /// Makes the jobs. `stage` must be an element of the setting's lab.
  Track(const Setting& setting, const Stage& stage);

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
  /// @param worker must not have run one on this track before.
  /// @param module the piece's.
  /// @param solutions_lap is asked ahead of each of the piece's calls.
  /// @param hold what time_hold() gave.
  /// @param times what earlier rounds left.
  /// @throws KitError if the piece cannot be timed fairly.
  std::optional<Failure> run_round(Worker& worker, const fs::path& module,
                                   const std::function<Lap(std::size_t)>& solutions_lap,
                                   double hold, Times& times) const;

 private:
  std::pair<Outcome, double> call(Worker& worker, const fs::path& module, std::size_t job) const;

  Case input_;
  std::vector<Job> jobs_;
};

/// Why this machine cannot grade speed, or nothing if it can.
std::string why_no_speed(const Machine& machine);

}  // namespace histeq::grade
