// 02/shared. Must be unsafe: block-scoped atomics are used across blocks.
//
// status: unsafe
// says: the scope is only a block
#include <histeq/lab.cuh>

using histeq::kLevels;

__global__ void count_levels(const std::uint8_t* pixels, std::size_t count, std::uint32_t* bins) {
  __shared__ std::uint32_t local[kLevels];
  for (unsigned level = threadIdx.x; level < kLevels; level += blockDim.x) local[level] = 0;
  __syncthreads();

  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < count) atomicAdd(&local[pixels[i]], 1);
  __syncthreads();

  for (unsigned level = threadIdx.x; level < kLevels; level += blockDim.x) {
    if (local[level] > 0) atomicAdd_block(&bins[level], local[level]);
  }
}

void histogram(const std::uint8_t* pixels, std::size_t count, std::uint32_t* bins,
               histeq::Launch launch) {
  HISTEQ_CHECK(cudaMemsetAsync(bins, 0, kLevels * sizeof(*bins), launch.stream));
  const unsigned blocks = histeq::blocks_for(count, launch.block_size);
  count_levels<<<blocks, launch.block_size, 0, launch.stream>>>(pixels, count, bins);
  HISTEQ_CHECK(cudaGetLastError());
}
