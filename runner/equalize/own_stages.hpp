/// @file
/// A student's stages, run on a user's image.
#pragma once

#include "benchmarks/machine.hpp"
#include "reference/pictures/tuned.hpp"

namespace histeq {

/// Does each step with the student's latest stage that passes, or on the CPU if there is none.
class OwnStages {
 public:
  /// Checks stages as it needs them.
  explicit OwnStages(Machine machine)
      : machine_(std::move(machine)), all_(select_stages(read_course(), "")) {}

  /// As tuned::equalize_image, after tuned::to_gray if `gray`.
  /// @throws InputError if no step was the student's, and KitError if one fails.
  void equalize(Image& image, bool gray, const tuned::Method& method);

  /// Where the work was done, and then a line for each step with what did it.
  [[nodiscard]] std::string where() const;

 private:
  const Stage* latest_passing(const char* kind);
  Bytes run(const char* kind, Job job);
  Bytes run_step(const char* kind, const Case& shape, const std::vector<SharedBytes>& inputs);
  Image to_gray(Image image);
  Bytes equalize_levels(const Image& levels);
  Bytes equalize_locally(const Image& levels, reference::PixelView visible,
                         const reference::Clahe& options);

  Machine machine_;
  std::vector<Stage> all_;
  std::map<std::string, const Stage*> latest_;
  std::string log_;
  bool used_any_ = false;
};

}  // namespace histeq
