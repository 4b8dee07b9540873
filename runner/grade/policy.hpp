/// @file
/// The instructor's rules for a whole class: which stages count, and what being late costs.
#pragma once

#include "runner/grade/marks.hpp"

namespace histeq::grade {

/// A grading folder remembers these.
struct Policy {
  std::string lab;                    ///< `LAB`, or `LAB/STAGE`.
  std::vector<std::string> stages;    ///< Those that are graded; empty for all.
  unsigned best = 0;                  ///< How many of them count for each student; 0 for all.
  std::vector<std::string> required;  ///< Those that are always among the best.
  double late_penalty = 0;            ///< Taken once, in percent of all points.
  double late_per_day = 0;            ///< The same for each day that has begun.
  std::string due;                    ///< The deadline, for Brightspace's dates.

  /// The lab with only the stages that are graded. @throws InputError if these rules do not fit it.
  [[nodiscard]] Lab graded_part(const std::vector<Lab>& course) const;

  /// What a hand-in's own names say.
  [[nodiscard]] Lateness lateness_of(const HandIn& hand_in) const;

  /// Leaves counting only the stages that give the highest percentage.
  void count_the_best(Grade& grade) const;

  /// Sets the penalty, or holds the score. `extension` is in days.
  void charge_for_lateness(Grade& grade, std::optional<double> extension) const;

  [[nodiscard]] std::string describe() const;
};

}  // namespace histeq::grade
