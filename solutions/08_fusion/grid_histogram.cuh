// The histogram that all blocks add to. It is also their barrier: counts only grow, so once they
// add up to the number of pixels, every one of them is final. That needs no flag and no fence.
#pragma once

#include "lane_bins.cuh"
#include "lane_counts.cuh"
#include "loads.cuh"

class GridHistogram {
 public:
  // These two are called by a whole block.
  __device__ void add(const LaneBins& bins) {
#pragma unroll 1
    for (unsigned level = threadIdx.x; level < histeq::kLevels; level += blockDim.x) {
      if (const std::uint32_t count = bins.total(level)) atomicAdd(&bin(level), count);
    }
  }

  __device__ void clear() {
#pragma unroll 1
    for (unsigned level = threadIdx.x; level < histeq::kLevels; level += blockDim.x) bin(level) = 0;
  }

  // Called by one warp. On a small image, the first atomics would otherwise wait for cold memory.
  __device__ void prefetch() const {
    prefetch_line(&sectors_[LaneCounts::lane() % 2][LaneCounts::lane() / 2]);
  }

  // Called by a block's first warp. Returns each lane its levels, once all `pixels` are counted.
  __device__ LaneCounts wait_for(std::uint32_t pixels) {
    const unsigned mine = threadIdx.x * kLevelsPerLane;
    LaneCounts counts;
    do {
      const uint4 low = load_four(&bin(mine));
      const uint4 high = load_four(&bin(mine + 4));
      counts = {{low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w}};
    } while (counts.total() != pixels);
    return counts;
  }

 private:
  // Atomics on one cache line queue up. Spacing the sectors out sends them to different L2 slices.
  struct alignas(uint4) Spaced {
    std::uint32_t fours[2][4];
    std::uint32_t spacing[256 - 8];
  };

  // Polls queue up with the atomics. Two lanes share a sector, so that a poll reads each only once.
  __device__ std::uint32_t& bin(unsigned level) {
    const unsigned lane = level / kLevelsPerLane;
    return sectors_[level / 4 % 2][lane / 2].fours[lane % 2][level % 4];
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

  Spaced sectors_[2][histeq::kWarpSize / 2];
};
