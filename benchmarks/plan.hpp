/// @file
/// Which trials a sweep is made of.
#pragma once

#include "benchmarks/compiled_stages.hpp"

namespace histeq {

/// What the user narrowed or widened. An empty list means the default.
struct Sweep {
  std::vector<Size> sizes;          ///< Of the scenes.
  std::vector<unsigned> blocks;     ///< Each stage takes those that it supports, or its usual one.
  std::vector<std::string> scenes;  ///< From scene_names().
  std::vector<Case> images;         ///< The user's own, which replace the default scenes.
  bool full = false;                ///< Every block size on every size and scene.
  std::uint32_t seed = kDefaultSeed;  ///< For the scenes.
};

/// The scenarios of the stages that work, and their baselines, grouped by input.
/// @throws InputError if a stage supports none of the sweep's block sizes.
std::vector<Trial> plan_sweep(const std::vector<Stage>& stages, const CompiledStages& compiled,
                              const Machine& machine, const Sweep& sweep);

/// The most pixels that the simulator is given for counting.
inline constexpr std::size_t kMostSimulatedPixels = kHeadlineSize.width * kHeadlineSize.height;

/// Whether a case has more than that.
inline bool is_past_the_simulator(const Case& input) {
  return input.total_pixels() > kMostSimulatedPixels;
}

/// A user's image at no more than `most_pixels`, by taking every n-th row and column.
Case thinned(Case image, std::size_t most_pixels);

}  // namespace histeq
