// 256 counts in the registers of one warp, and the warp's sums over them.
#pragma once

#include <histeq/lab.cuh>

constexpr unsigned kLevelsPerLane = histeq::kLevels / histeq::kWarpSize;

__device__ inline std::uint32_t sum_warp(std::uint32_t value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_add_sync(histeq::kAllLanes, value);
#else
  for (unsigned half = histeq::kWarpSize / 2; half > 0; half /= 2) {
    value += __shfl_xor_sync(histeq::kAllLanes, value, half);
  }
  return value;
#endif
}

// The whole warp calls each function together.
struct alignas(uint4) LaneCounts {
  std::uint32_t of_level[kLevelsPerLane];

  __device__ static unsigned lane() { return threadIdx.x % histeq::kWarpSize; }

  // This lane's part of 256 counts in memory.
  __device__ static LaneCounts& in(std::uint32_t* counts) {
    return reinterpret_cast<LaneCounts*>(counts)[lane()];
  }

  __device__ std::uint32_t in_lane() const {
    std::uint32_t sum = 0;
    for (const std::uint32_t count : of_level) sum += count;
    return sum;
  }

  __device__ std::uint32_t total() const { return sum_warp(in_lane()); }

  __device__ std::uint32_t before_lane() const {
    std::uint32_t sum = in_lane();
    for (unsigned step = 1; step < histeq::kWarpSize; step *= 2) {
      const std::uint32_t left = __shfl_up_sync(histeq::kAllLanes, sum, step);
      if (lane() >= step) sum += left;
    }
    return sum - in_lane();
  }

  // 0 if all are.
  __device__ std::uint32_t first_not_zero() const {
    std::uint32_t first = 0;
    for (const std::uint32_t count : of_level) first = first != 0 ? first : count;
    const unsigned occupied = __ballot_sync(histeq::kAllLanes, first != 0);
    return __shfl_sync(histeq::kAllLanes, first, __ffs(occupied) - 1);
  }
};
