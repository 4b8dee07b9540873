// Each warp scans in registers, and one warp scans the warps' totals.
// Flaw: one block runs on one multiprocessor, and leaves all the others idle.
#include <histeq/lab.cuh>

using histeq::kAllLanes;
using histeq::kWarpSize;

__device__ std::uint32_t scan_warp(std::uint32_t value) {
  for (unsigned step = 1; step < kWarpSize; step *= 2) {
    const std::uint32_t left = __shfl_up_sync(kAllLanes, value, step);
    if (threadIdx.x % kWarpSize >= step) value += left;
  }
  return value;
}

// Returns the sum up to and including this thread's value, and sets `total` to the block's.
__device__ std::uint32_t scan_block(std::uint32_t value, std::uint32_t& total) {
  __shared__ std::uint32_t of_warp[kWarpSize];
  const unsigned lane = threadIdx.x % kWarpSize;
  const unsigned warp = threadIdx.x / kWarpSize;
  const unsigned warps = blockDim.x / kWarpSize;
  value = scan_warp(value);
  if (lane == kWarpSize - 1) of_warp[warp] = value;
  __syncthreads();
  if (warp == 0) of_warp[lane] = scan_warp(lane < warps ? of_warp[lane] : 0);
  __syncthreads();
  total = of_warp[warps - 1];
  return warp == 0 ? value : value + of_warp[warp - 1];
}

__global__ void scan(const std::uint32_t* bins, unsigned count, std::uint32_t* sums) {
  std::uint32_t carry = 0;  // The sum of all earlier tiles.
  for (unsigned start = 0; start < count; start += blockDim.x) {
    const unsigned i = start + threadIdx.x;
    std::uint32_t total = 0;
    const std::uint32_t sum = scan_block(i < count ? bins[i] : 0, total);
    if (i < count) sums[i] = carry + sum;
    carry += total;
    __syncthreads();  // The next tile must not overwrite this one's warp totals yet.
  }
}

void cdf(const std::uint32_t* bins, unsigned count, std::uint32_t* sums, histeq::Launch launch) {
  scan<<<1, launch.block_size, 0, launch.stream>>>(bins, count, sums);
  HISTEQ_CHECK(cudaGetLastError());
}
