/// @file
/// The solutions of labs 08 and 09, run on a user's images.
#pragma once

#include "benchmarks/roster.hpp"
#include "reference/tuned/pictures.hpp"

namespace histeq {

/// Keeps one worker for all images, and compiles each stage when it is first needed.
class Solutions {
 public:
  /// Runs them on `machine`.
  explicit Solutions(Machine machine) : machine_(std::move(machine)) {}

  /// Whether a stage takes this image as it is, and not just its brightness.
  static bool take_whole(const Image& image, const tuned::Method& method);

  /// Equalizes an image that they take_whole(). With an `answer`, the result is compared with it.
  /// @throws KitError if a stage fails, and leaves the image as it was.
  void equalize(Image& image, const tuned::Method& method, const SharedBytes& answer);

  /// Where they run.
  [[nodiscard]] const Machine& machine() const { return machine_; }

 private:
  Part part(const char* stage_name);

  Machine machine_;
  std::optional<Worker> worker_;
  std::map<std::string, Part> parts_;
};

}  // namespace histeq
