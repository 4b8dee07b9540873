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
    std::uint32_t sum = counts.before_lane();
    const std::uint32_t darkest = counts.first_not_zero();
    const std::uint32_t rest = pixels - darkest;
    // An image of one level keeps it: each level is scaled by 1.
    const float scale = 255.0f / static_cast<float>(rest == 0 ? 255 : rest);
    for (unsigned i = 0; i < kLevelsPerLane; ++i) {
      const unsigned level = LaneCounts::lane() * kLevelsPerLane + i;
      sum += counts.of_level[i];
      const auto below = static_cast<float>(rest == 0 ? level : max(sum, darkest) - darkest);
      // From 2^23 on floats are whole numbers, so adding that rounds, into the low byte.
      levels[level] = __float_as_uint(__fadd_rn(__fmul_rn(below, scale), 0x1p23f));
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
