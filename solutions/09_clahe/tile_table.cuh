// One warp turns a tile's 256 counts into its table: clip, spread, scan and scale, in registers.
#pragma once

#include <histeq/lab.cuh>

__device__ inline void build_tile_table(const std::uint32_t* bins, std::uint32_t area,
                                        std::uint32_t limit, std::uint8_t* table) {
  using histeq::kLevels;
  using histeq::kWarpSize;
  constexpr unsigned kPerLane = kLevels / kWarpSize;
  const unsigned lane = threadIdx.x;

  std::uint32_t clipped[kPerLane];
  std::uint32_t in_lane = 0;
  for (unsigned i = 0; i < kPerLane; ++i) {
    clipped[i] = min(bins[lane * kPerLane + i], limit);
    in_lane += clipped[i];
  }
  std::uint32_t sum = in_lane;
  for (unsigned step = 1; step < kWarpSize; step *= 2) {
    const std::uint32_t left = __shfl_up_sync(histeq::kAllLanes, sum, step);
    if (lane >= step) sum += left;
  }
  const std::uint32_t excess = area - __shfl_sync(histeq::kAllLanes, sum, kWarpSize - 1);
  sum -= in_lane;

  // What the bins up to a level gain has a formula, so one scan is enough.
  const unsigned left_over = excess % kLevels;
  const unsigned apart = kLevels / max(left_over, 1u);
  const float scale = 255.0f / static_cast<float>(area);
  for (unsigned i = 0; i < kPerLane; ++i) {
    const unsigned level = lane * kPerLane + i;
    sum += clipped[i];
    const std::uint32_t gained = excess / kLevels * (level + 1) + min(level / apart + 1, left_over);
    table[level] = __float2uint_rn(static_cast<float>(sum + gained) * scale);
  }
}
