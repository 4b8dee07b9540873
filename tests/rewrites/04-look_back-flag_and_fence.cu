// A chain: each tile waits for a flag from the one before, and reads its sum behind a fence.
#include <cub/block/block_scan.cuh>

#include <histeq/lab.cuh>

__global__ void scan(const std::uint32_t* bins, unsigned count, std::uint32_t* sums,
                     unsigned* state) {
  __shared__ unsigned tile;
  __shared__ std::uint32_t before;
  __shared__ cub::BlockScan<std::uint32_t, 128>::TempStorage storage;
  volatile unsigned* finished = state + 1;
  if (threadIdx.x == 0) tile = atomicAdd(state, 1);
  __syncthreads();
  const unsigned i = tile * 128 + threadIdx.x;
  std::uint32_t sum = i < count ? bins[i] : 0;
  cub::BlockScan<std::uint32_t, 128>(storage).InclusiveSum(sum, sum);
  if (threadIdx.x == 127) {
    while (*finished != tile) {
    }
    __threadfence();
    before = state[2];
    state[2] = before + sum;
    __threadfence();
    *finished = tile + 1;
  }
  __syncthreads();
  if (i < count) sums[i] = before + sum;
}

void cdf(const std::uint32_t* bins, unsigned count, std::uint32_t* sums, histeq::Launch launch) {
  cudaMemsetAsync(launch.scratch, 0, 12, launch.stream);
  scan<<<histeq::blocks_for(count, 128), 128, 0, launch.stream>>>(
      bins, count, sums, static_cast<unsigned*>(launch.scratch));
}
