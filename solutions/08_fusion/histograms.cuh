// From pixels to the table: a block's counts, the grid's counts, and the warp that scans them.
#pragma once

#include <histeq/lab.cuh>

using histeq::kAllLanes;
using histeq::kLevels;
using histeq::kWarpSize;

constexpr unsigned kLevelsPerLane = kLevels / kWarpSize;

__device__ inline unsigned lane() { return threadIdx.x % kWarpSize; }

// A block's histogram, with a copy for each lane so that no content causes a bank conflict.
struct LaneBins {
  uint4 copies[kLevels][8];  // A level's 32 copies are 8 vectors.

  __device__ uint4* all() { return reinterpret_cast<uint4*>(copies); }
  __device__ void clear() {
#pragma unroll 1
    for (unsigned i = threadIdx.x; i < kLevels * 8; i += blockDim.x) all()[i] = {};
  }

  // This lane's copy, whose bins are a warp's width apart.
  __device__ std::uint32_t* column() { return reinterpret_cast<std::uint32_t*>(copies) + lane(); }
  __device__ void add_pixel(unsigned level) { atomicAdd(&column()[level * kWarpSize], 1); }

  // Neighbouring levels start at different copies, or their threads would read the same banks.
  __device__ std::uint32_t total(unsigned level) const {
    std::uint32_t sum = 0;
    for (unsigned i = 0; i < 8; ++i) {
      const uint4 four = copies[level][(level + i) % 8];
      sum += four.x + four.y + four.z + four.w;
    }
    return sum;
  }
};

// 256 counts in the registers of one warp, which calls each function together.
struct alignas(uint4) LaneCounts {
  std::uint32_t of_level[kLevelsPerLane];

  // This lane's part of 256 counts in memory.
  __device__ static LaneCounts& in(void* all) { return static_cast<LaneCounts*>(all)[lane()]; }

  __device__ std::uint32_t in_lane() const {
    std::uint32_t sum = 0;
    for (const std::uint32_t count : of_level) sum += count;
    return sum;
  }

  __device__ std::uint32_t before_lane() const {
    std::uint32_t sum = in_lane();
    for (unsigned step = 1; step < kWarpSize; step *= 2) {
      const std::uint32_t left = __shfl_up_sync(kAllLanes, sum, step);
      if (lane() >= step) sum += left;
    }
    return sum - in_lane();
  }

  __device__ std::uint32_t total() const {
#if __CUDA_ARCH__ >= 800
    return __reduce_add_sync(kAllLanes, in_lane());
#else
    return __shfl_sync(kAllLanes, before_lane() + in_lane(), kWarpSize - 1);
#endif
  }

  __device__ std::uint32_t first_not_zero() const {
    std::uint32_t first = 0;
    for (const std::uint32_t count : of_level) first = first != 0 ? first : count;
    return __shfl_sync(kAllLanes, first, __ffs(__ballot_sync(kAllLanes, first != 0)) - 1);
  }
};

// The histogram that all blocks add to. It is also their barrier: counts only grow, so once they
// add up to the number of pixels, every one of them is final. That needs no flag and no fence.
struct alignas(uint4) GridHistogram {
  // Atomics on one cache line queue up, so each 32-byte sector of bins has 1 KB to itself.
  std::uint32_t sectors[2][kWarpSize / 2][64][4];

  // Polls queue up with the atomics. Two lanes share a sector, so that a poll reads each only once.
  __device__ std::uint32_t& bin(unsigned level) {
    return sectors[level / 4 % 2][level / 16][level / 8 % 2][level % 4];
  }

  __device__ void add(const LaneBins& bins) {
#pragma unroll 1
    for (unsigned level = threadIdx.x; level < kLevels; level += blockDim.x) {
      if (const std::uint32_t count = bins.total(level)) atomicAdd(&bin(level), count);
    }
  }

  __device__ void clear() {
#pragma unroll 1
    for (unsigned level = threadIdx.x; level < kLevels; level += blockDim.x) bin(level) = 0;
  }

  // Called by a block's first warp. Returns each lane its levels, once all `pixels` are counted.
  __device__ LaneCounts wait_for(std::uint32_t pixels) {
    const unsigned mine = threadIdx.x * kLevelsPerLane;
    LaneCounts counts;
    do {
      const uint4 low = histeq::load_four_atomically(&bin(mine));
      const uint4 high = histeq::load_four_atomically(&bin(mine + 4));
      counts = {{low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w}};
    } while (counts.total() != pixels);
    return counts;
  }
};

// The new levels, which every block works out for itself in shared memory.
struct alignas(uint2) LevelTable {
  std::uint8_t levels[kLevels];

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
      const unsigned level = lane() * kLevelsPerLane + i;
      sum += counts.of_level[i];
      const auto below = static_cast<float>(rest == 0 ? level : max(sum, darkest) - darkest);
      // From 2^23 on floats are whole numbers, so adding that rounds, into the low byte.
      levels[level] = __float_as_uint(__fadd_rn(__fmul_rn(below, scale), 0x1p23f));
    }
  }
};
