// CUB's own decoupled look-back, after a launch that has a block for each tile.
#include <cub/device/device_scan.cuh>
#include <histeq/lab.cuh>

__global__ void copy(const std::uint32_t* bins, unsigned count, std::uint32_t* sums) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) sums[i] = bins[i];
}

void cdf(const std::uint32_t* bins, unsigned count, std::uint32_t* sums, histeq::Launch launch) {
  int least_grid = 0;
  int threads = 0;
  HISTEQ_CHECK(cudaOccupancyMaxPotentialBlockSize(&least_grid, &threads, copy));
  copy<<<histeq::blocks_for(count, threads), threads, 0, launch.stream>>>(bins, count, sums);
  HISTEQ_CHECK(cub::DeviceScan::InclusiveSum(launch.scratch, launch.scratch_bytes, sums, sums,
                                             count, launch.stream));
}
