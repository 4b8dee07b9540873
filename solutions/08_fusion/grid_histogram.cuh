// The histogram that all blocks add to. It is also their barrier: counts only grow, so once they
// add up to the number of pixels, every one of them is final. That needs no flag and no fence.
#pragma once

#include <histeq/lab.cuh>

// One warp holds all 256 levels.
constexpr unsigned kLevelsPerLane = histeq::kLevels / histeq::kWarpSize;

struct LaneCounts {
  std::uint32_t of_level[kLevelsPerLane];
  std::uint32_t sum;
};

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

class GridHistogram {
 public:
  __device__ void add(unsigned level, std::uint32_t count) { atomicAdd(&bin(level), count); }
  __device__ void clear(unsigned level) { bin(level) = 0; }

  // Called by one whole warp. Returns each lane its levels, once all `pixels` are counted.
  __device__ LaneCounts wait_for(std::uint32_t pixels) const {
    const std::uint32_t* mine = groups_[threadIdx.x].bins;
    LaneCounts counts;
    do {
      const uint4 low = load_four(mine);
      const uint4 high = load_four(mine + 4);
      counts = {{low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w}, 0};
      for (const std::uint32_t count : counts.of_level) counts.sum += count;
    } while (sum_warp(counts.sum) != pixels);
    return counts;
  }

 private:
  // Atomics on one cache line queue up. Spacing the groups out sends them to different L2 slices.
  struct alignas(uint4) Group {
    std::uint32_t bins[kLevelsPerLane];
    std::uint32_t spacing[256 - kLevelsPerLane];
  };

  __device__ std::uint32_t& bin(unsigned level) {
    return groups_[level / kLevelsPerLane].bins[level % kLevelsPerLane];
  }

  // Four atomic loads in one instruction, which CUDA C++ has no spelling for.
  __device__ static uint4 load_four(const std::uint32_t* from) {
    uint4 four;
    asm volatile("ld.relaxed.gpu.v4.u32 {%0, %1, %2, %3}, [%4];"
                 : "=r"(four.x), "=r"(four.y), "=r"(four.z), "=r"(four.w)
                 : "l"(from)
                 : "memory");
    return four;
  }

  Group groups_[histeq::kWarpSize];
};

// Two histograms take turns. Each launch clears the other one, so no launch is spent on clearing.
struct TakingTurns {
  GridHistogram histograms[2];
  volatile unsigned turn;
};
