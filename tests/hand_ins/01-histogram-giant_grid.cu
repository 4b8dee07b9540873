// 01/histogram. Must pass, and quickly: most of its 65,535 blocks have nothing to do.
//
// status: passed
// says: launch.block_size is not used
#include <histeq/lab.cuh>

using histeq::kLevels;

__global__ void count_levels(const std::uint8_t* pixels, std::size_t count, std::uint32_t* bins) {
  for (std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < count;
       i += std::size_t{gridDim.x} * blockDim.x)
    atomicAdd(&bins[pixels[i]], 1);
}

void histogram(const std::uint8_t* pixels, std::size_t count, std::uint32_t* bins,
               histeq::Launch launch) {
  HISTEQ_CHECK(cudaMemsetAsync(bins, 0, kLevels * sizeof(*bins), launch.stream));
  const unsigned blocks = 65535;
  count_levels<<<blocks, 1024, 0, launch.stream>>>(pixels, count, bins);
  HISTEQ_CHECK(cudaGetLastError());
}
