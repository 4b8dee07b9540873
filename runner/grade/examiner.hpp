/// @file
/// Compiles and runs pieces in the sandbox, to judge their answers, safety and technique.
#pragma once

#include "common/stage/sandbox.hpp"
#include "runner/check/sweep.hpp"
#include "runner/grade/folder.hpp"
#include "runner/grade/gpu_turn.hpp"
#include "runner/grade/job_store.hpp"

namespace histeq::grade {

/// What grading one lab on one machine stands on.
struct Setting {
  const Lab& lab;               ///< The instructor's.
  const GradingFolder& folder;  ///< Where results go.
  const Sandbox& sandbox;       ///< Where code runs.
  Machine machine;              ///< With a GPU, or without.

  /// The lab's stage that a piece is for.
  [[nodiscard]] const Stage& stage_of(const Piece& piece) const;
  /// Where a piece's module waits to be timed on this machine.
  [[nodiscard]] fs::path module_of(const Piece& piece) const {
    return folder.module(piece, machine.gpu.architecture);
  }
  /// One of the seeds that come from the folder's. None of them gives away another.
  [[nodiscard]] std::uint32_t seed(unsigned number) const;
};

/// Any number of threads may use one.
class Examiner {
 public:
  /// How many pieces share the GPU at once. More would only take it from each other.
  static constexpr unsigned kOnGpuAtOnce = 4;

  /// Borrows `setting`.
  explicit Examiner(const Setting& setting);
  Examiner(const Examiner&) = delete;
  Examiner& operator=(const Examiner&) = delete;
  ~Examiner();

  /// Whether examine() has anything to add on this machine.
  [[nodiscard]] bool has_work(const Piece& piece) const;

  /// Examines a stage's solution. On a GPU, that leaves its module for timing.
  /// @throws KitError if it does not pass, since no student's failure would then mean anything.
  void prove(const Stage& stage, Backend up_to) const;

  /// Adds what is missing to a piece's record. A fault of the kit or the machine is recorded too.
  void examine(const Piece& piece) const;

 private:
  class Bench;

  const Setting& setting_;
  fs::path work_;
  mutable JobStore jobs_;
  mutable Places gpu_places_{kOnGpuAtOnce};
};

}  // namespace histeq::grade
