/// @file
/// Compiles pieces in the sandbox, and has the simulator judge answers, safety and technique.
#pragma once

#include "runner/grade/setting.hpp"

namespace histeq::grade {

/// Any number of threads may use one.
class Examiner {
 public:
  /// Borrows `setting`.
  explicit Examiner(const Setting& setting) : setting_(setting) {}

  /// Whether a piece has yet to be simulated, or to be compiled for this machine's GPU.
  [[nodiscard]] bool has_work(const Piece& piece) const;

  /// Examines a stage's solution.
  /// @throws KitError if it does not pass, since no student's failure would then mean anything.
  void prove(const Stage& stage) const;

  /// Does that work, and records the result; or a fault of the kit or the machine.
  void examine(const Piece& piece) const;

 private:
  const Setting& setting_;
};

}  // namespace histeq::grade
