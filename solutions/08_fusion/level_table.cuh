// The table of new levels, which every block builds for itself in shared memory.
#pragma once

#include <histeq/lab.cuh>

#include "grid_histogram.cuh"

struct alignas(uint2) LevelTable {
  std::uint8_t levels[histeq::kLevels];

  // Called by one whole warp: the scan and the table, with no barrier between them.
  __device__ void build(const LaneCounts& counts, std::uint32_t pixels) {
    const unsigned lane = threadIdx.x;
    std::uint32_t darkest = 0;
    for (const std::uint32_t count : counts.of_level) darkest = darkest != 0 ? darkest : count;
    const unsigned occupied = __ballot_sync(histeq::kAllLanes, counts.sum != 0);
    darkest = __shfl_sync(histeq::kAllLanes, darkest, __ffs(occupied) - 1);

    std::uint32_t sum = counts.sum;
    for (unsigned step = 1; step < histeq::kWarpSize; step *= 2) {
      const std::uint32_t left = __shfl_up_sync(histeq::kAllLanes, sum, step);
      if (lane >= step) sum += left;
    }
    sum -= counts.sum;

    const std::uint32_t rest = pixels - darkest;
    const float scale = 255.0f / static_cast<float>(max(rest, 1u));
    for (unsigned i = 0; i < kLevelsPerLane; ++i) {
      const unsigned level = lane * kLevelsPerLane + i;
      sum += counts.of_level[i];
      const auto below = static_cast<float>(max(sum, darkest) - darkest);
      levels[level] = rest == 0 ? level : __float2uint_rn(below * scale);
    }
  }

  __device__ std::uint32_t map_word(std::uint32_t word) const {
    const auto of_byte = [&](unsigned byte) { return levels[__byte_perm(word, 0, 0x4440 + byte)]; };
    return __byte_perm(__byte_perm(of_byte(0), of_byte(1), 0x40),
                       __byte_perm(of_byte(2), of_byte(3), 0x40), 0x5410);
  }

  __device__ uint4 map_vector(uint4 vector) const {
    return {map_word(vector.x), map_word(vector.y), map_word(vector.z), map_word(vector.w)};
  }
};
