// 01/histogram. The cause must be the clearing inside the kernel. It does use atomics.
//
// status: unsafe
// says: clears or sets this word inside the kernel
// never says: use an atomic
#include <histeq/lab.cuh>

__global__ void tally(const std::uint8_t* pixels, std::size_t count, std::uint32_t* bins) {
  const std::size_t me = blockIdx.x * blockDim.x + threadIdx.x;
  for (std::size_t b = me; b < 256; b += blockDim.x * gridDim.x) bins[b] = 0;
  __syncthreads();
  if (me < count) atomicAdd(&bins[pixels[me]], 1);
}

void histogram(const std::uint8_t* pixels, std::size_t count, std::uint32_t* bins,
               histeq::Launch launch) {
  tally<<<histeq::blocks_for(count, launch.block_size), launch.block_size, 0, launch.stream>>>(
      pixels, count, bins);
  HISTEQ_CHECK(cudaGetLastError());
}
