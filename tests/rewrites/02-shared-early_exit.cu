// Threads leave before the barriers, and those that stay do the merging.
#include <histeq/lab.cuh>

__global__ void tally(const std::uint8_t* pixels, std::size_t count, std::uint32_t* bins) {
  extern __shared__ std::uint32_t mine[];
  const std::size_t first = std::size_t{blockIdx.x} * blockDim.x;
  if (first + threadIdx.x >= count) return;
  const unsigned staying = min(std::size_t{blockDim.x}, count - first);
  for (unsigned i = threadIdx.x; i < 256; i += staying) mine[i] = 0;
  __syncthreads();
  atomicAdd(mine + pixels[first + threadIdx.x], 1);
  __syncthreads();
  for (unsigned i = threadIdx.x; i < 256; i += staying) atomicAdd(bins + i, mine[i]);
}

void histogram(const std::uint8_t* pixels, std::size_t count, std::uint32_t* bins,
               histeq::Launch launch) {
  cudaMemset(bins, 0, 1024);
  tally<<<histeq::blocks_for(count, launch.block_size), launch.block_size, 1024>>>(pixels, count,
                                                                                   bins);
}
