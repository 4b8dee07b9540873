// One thread a pixel, one global atomic a thread.
// Flaw: the whole device queues on 256 addresses, and on fewer still in a dull image.
#include <histeq/lab.cuh>

using histeq::kLevels;

__global__ void count_levels(const std::uint8_t* pixels, std::size_t count, std::uint32_t* bins) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < count) atomicAdd(&bins[pixels[i]], 1);
}

void histogram(const std::uint8_t* pixels, std::size_t count, std::uint32_t* bins,
               histeq::Launch launch) {
  HISTEQ_CHECK(cudaMemsetAsync(bins, 0, kLevels * sizeof(*bins), launch.stream));
  const unsigned blocks = histeq::blocks_for(count, launch.block_size);
  count_levels<<<blocks, launch.block_size, 0, launch.stream>>>(pixels, count, bins);
  HISTEQ_CHECK(cudaGetLastError());
}
