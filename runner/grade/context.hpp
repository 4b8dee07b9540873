/// @file
/// What grading one lab on one machine stands on.
#pragma once

#include "common/stage/sandbox.hpp"
#include "runner/check/stage_runner.hpp"
#include "runner/grade/folder.hpp"
#include "runner/grade/job_store.hpp"

namespace histeq::grade {

/// Any number of threads may use one.
struct GradingContext {
  const Lab& lab;               ///< The instructor's.
  const GradingFolder& folder;  ///< Where results go.
  const Sandbox& sandbox;       ///< Where code runs.
  Machine machine;              ///< With a GPU, or without.
  mutable JobStore jobs = {};   ///< Those of run_all().

  [[nodiscard]] const Stage& stage_of(const Submission& submission) const;

  /// Where a submission's module waits for this machine's GPU.
  [[nodiscard]] fs::path module_of(const Submission& submission) const {
    return folder.module(submission, machine.gpu.architecture);
  }

  /// The `number`th of the seeds that come from the folder's. The cases take the first.
  [[nodiscard]] std::uint32_t seed(std::size_t number) const;

  /// Runs the cases of the verdict's stage, and tells the verdict of a failure.
  /// @returns whether there was none.
  bool run_all(StageRunner& runner, Runs runs, Verdict& verdict) const;
};

}  // namespace histeq::grade
