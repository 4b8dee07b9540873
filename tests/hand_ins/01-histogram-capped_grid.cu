// 01/histogram. Must fail: the grid is capped and there is no loop, so large images lose pixels.
//
// status: wrong_answer
// says: The tail was dropped
#include <algorithm>
#include <histeq/lab.cuh>

using histeq::kLevels;

__global__ void count_levels(const std::uint8_t* pixels, std::size_t count, std::uint32_t* bins) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < count) atomicAdd(&bins[pixels[i]], 1);
}

void histogram(const std::uint8_t* pixels, std::size_t count, std::uint32_t* bins,
               histeq::Launch launch) {
  HISTEQ_CHECK(cudaMemsetAsync(bins, 0, kLevels * sizeof(*bins), launch.stream));
  const unsigned blocks = std::min(histeq::blocks_for(count, launch.block_size), 65535u);
  count_levels<<<blocks, launch.block_size, 0, launch.stream>>>(pixels, count, bins);
  HISTEQ_CHECK(cudaGetLastError());
}
