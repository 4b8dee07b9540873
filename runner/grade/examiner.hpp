/// @file
/// Compiles submissions in the sandbox, and has the simulator judge answers, safety and technique.
#pragma once

#include "runner/grade/context.hpp"

namespace histeq::grade {

/// Any number of threads may use one.
class Examiner {
 public:
  /// Borrows `context`.
  explicit Examiner(const GradingContext& context) : context_(context) {}

  /// Whether a submission has yet to be simulated, or to be compiled for this machine's GPU.
  [[nodiscard]] bool has_work(const Submission& submission) const;

  /// Examines a stage's solution.
  /// @throws KitError if it does not pass, since no student's failure would then mean anything.
  void prove(const Stage& stage) const;

  /// Does that work, and records the result; or a fault of the kit or the machine.
  void examine(const Submission& submission) const;

 private:
  const GradingContext& context_;
};

}  // namespace histeq::grade
