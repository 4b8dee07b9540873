// A block's histogram, with a copy for each lane so that no content causes a bank conflict.
#pragma once

#include <histeq/lab.cuh>

struct alignas(uint4) LaneBins {
  static constexpr unsigned kVectorsPerLevel = histeq::kWarpSize / 4;

  std::uint32_t counts[histeq::kLevels][histeq::kWarpSize];

  __device__ void clear() {
#pragma unroll 1
    for (unsigned i = threadIdx.x; i < histeq::kLevels * kVectorsPerLevel; i += blockDim.x) {
      reinterpret_cast<uint4*>(counts)[i] = {};
    }
  }

  // This lane's copy, whose bins are a warp's width apart.
  __device__ std::uint32_t* column() { return &counts[0][threadIdx.x % histeq::kWarpSize]; }

  __device__ void add_pixel(unsigned level) { atomicAdd(&column()[level * histeq::kWarpSize], 1); }

  // Neighbouring levels start at different copies, or their threads would read the same banks.
  __device__ std::uint32_t total(unsigned level) const {
    std::uint32_t sum = 0;
    for (unsigned i = 0; i < kVectorsPerLevel; ++i) {
      const uint4 four =
          reinterpret_cast<const uint4*>(counts[level])[(level + i) % kVectorsPerLevel];
      sum += four.x + four.y + four.z + four.w;
    }
    return sum;
  }
};
