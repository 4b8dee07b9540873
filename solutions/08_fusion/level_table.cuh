// The table of new levels, which every block builds for itself in shared memory.
#pragma once

#include "lane_bins.cuh"
#include "lane_counts.cuh"

struct alignas(uint2) LevelTable {
  std::uint8_t levels[histeq::kLevels];

  __device__ unsigned at(std::uint32_t word, unsigned byte) const {
    return histeq::at_byte(levels, word, byte);
  }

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

// Levels that are 128 apart share a bank. This is a copy of the table for each lane, which has no
// conflicts. It takes the place of bins that have been summed.
class LaneTable {
 public:
  // Called by the whole block, and usable after a barrier.
  __device__ LaneTable(const LevelTable& table, LaneBins& bins) : column_(bins.column()) {
    for (unsigned i = threadIdx.x; i < histeq::kLevels * LaneBins::kVectorsPerLevel;
         i += blockDim.x) {
      const unsigned level = table.levels[i / LaneBins::kVectorsPerLevel];
      reinterpret_cast<uint4*>(bins.counts)[i] = {level, level, level, level};
    }
  }

  __device__ unsigned at(std::uint32_t word, unsigned byte) const {
    return histeq::at_byte<histeq::kWarpSize>(column_, word, byte);
  }

 private:
  const std::uint32_t* column_;
};
