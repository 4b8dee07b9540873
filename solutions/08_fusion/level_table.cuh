// The table of new levels, which every block builds for itself in shared memory.
#pragma once

#include "lane_counts.cuh"

struct alignas(uint2) LevelTable {
  std::uint8_t levels[histeq::kLevels];

  // Called by one whole warp: the scan and the table, with no barrier between them.
  __device__ void build(const LaneCounts& counts, std::uint32_t pixels) {
    const std::uint32_t darkest = counts.first_not_zero();
    const std::uint32_t rest = pixels - darkest;
    const float scale = 255.0f / static_cast<float>(max(rest, 1u));
    std::uint32_t sum = counts.before_lane();
    for (unsigned i = 0; i < kLevelsPerLane; ++i) {
      const unsigned level = LaneCounts::lane() * kLevelsPerLane + i;
      sum += counts.of_level[i];
      const auto below = static_cast<float>(max(sum, darkest) - darkest);
      levels[level] = rest == 0 ? level : __float2uint_rn(below * scale);
    }
  }
};
