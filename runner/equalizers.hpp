/// @file
/// Ways to run stages on a user's image.
#pragma once

#include "benchmarks/roster.hpp"
#include "reference/plain.hpp"

namespace histeq {

/// Equalizes with the solution of the capstone.
reference::Pixels equalize_with_solution(reference::PixelView pixels, const Machine& machine);

/// Does each step with the student's latest stage that passes, or on the CPU if there is none.
class OwnStages {
 public:
  /// Checks stages as it needs them.
  explicit OwnStages(Machine machine)
      : machine_(std::move(machine)), all_(select_stages(read_course(), "")) {}

  /// As reference::to_gray.
  Image to_gray(Image image);
  /// As reference::equalize.
  reference::Pixels equalize(reference::PixelView pixels);

  /// Each step so far, and what did it.
  [[nodiscard]] const std::string& log() const { return log_; }
  /// Whether any step was the student's.
  [[nodiscard]] bool used_any() const { return used_any_; }

 private:
  [[nodiscard]] const Stage* latest_passing(const Kind& kind) const;
  Bytes run(const Kind& kind, const Stage* stage, Job job);
  Bytes run_step(const char* kind_name, const Case& shape, const std::vector<SharedBytes>& inputs);

  Machine machine_;
  std::vector<Stage> all_;
  std::string log_;
  bool used_any_ = false;
};

}  // namespace histeq
