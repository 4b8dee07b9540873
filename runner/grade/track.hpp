/// @file
/// What one stage is timed on, and a round of calls by a piece and the solution in turn.
#pragma once

#include "runner/grade/setting.hpp"

namespace histeq::grade {

/// Microseconds, pair by pair.
struct Times {
  std::vector<double> own;        ///< The piece's.
  std::vector<double> solutions;  ///< The solution's.
  std::vector<double> ratios;     ///< The first over the second.
};

/// Every call of a round has other content, and no two stages share any.
class Track {
 public:
  /// Makes the jobs. `stage` must be an element of the setting's lab.
  Track(const Setting& setting, const Stage& stage);

  const Stage& stage;  ///< What it is for.
  fs::path solution;   ///< The solution's module.
  fs::path helper;     ///< What the stage is lent, if anything.
  fs::path stopwatch;  ///< Its module.

  /// Adds a round to `times`, or gives the call that failed. `worker` must not have run one on this
  /// track before. @throws KitError if the solution fails, or the piece cannot be timed fairly.
  std::optional<Failure> run_round(Worker& worker, const fs::path& module, Worker& solutions_worker,
                                   Times& times) const;

 private:
  Outcome call(Worker& worker, const fs::path& module, std::size_t job) const;

  Case input_;
  std::vector<Job> jobs_;
};

/// Why this machine cannot grade speed, or nothing if it can.
std::string why_no_speed(const Machine& machine);

}  // namespace histeq::grade
