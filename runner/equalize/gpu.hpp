/// @file
/// The fastest solutions, run on a user's images.
#pragma once

#include "benchmarks/machine.hpp"
#include "reference/pictures/tuned.hpp"

namespace histeq {

/// The second step of a job from clahe_image_job(), with `tables` in place of its first.
Job blend_job(const Job& clahe, SharedBytes tables);

/// Keeps one worker for all images, and compiles each stage when it is first needed.
class Solutions {
 public:
  explicit Solutions(Machine machine) : machine_(std::move(machine)) {}

  /// Whether a stage takes this image as it is, and not just its brightness.
  static bool take_whole(const Image& image, const tuned::Method& method);

  /// As tuned::equalize_image. What no stage does, up to `threads` of the CPU do.
  /// @throws InputError for CLAHE at 16 bits, and KitError if a stage fails. The image is then as
  /// it was.
  void equalize(Image& image, const tuned::Method& method, unsigned threads);

  [[nodiscard]] const Machine& machine() const { return machine_; }

 private:
  Part part(const char* kind);
  Job job_for(const Image& image, const SharedBytes& pixels, const tuned::Method& method,
              const SharedBytes& tables);
  void run(Image& image, const tuned::Method& method, const SharedBytes& tables = nullptr);

  Machine machine_;
  std::optional<Worker> worker_;
  std::map<std::string, Part> parts_;
};

}  // namespace histeq
