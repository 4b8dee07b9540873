// The programming guide's loop, which starts from a plain read. The kernel has the stage's name.
#include <histeq/lab.cuh>

__global__ void histogram(std::uint32_t* bins) { bins[threadIdx.x] = 0; }

__global__ void add(const std::uint8_t* pixels, std::size_t count, std::uint32_t* bins) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i >= count) return;
  std::uint32_t* bin = bins + pixels[i];
  if (i >= 2000) {
    atomicInc(bin, ~0u);
    return;
  }
  std::uint32_t old = *bin;
  for (std::uint32_t assumed = old + 1; assumed != old;) {
    assumed = old;
    old = atomicCAS(bin, assumed, assumed + 1);
  }
}

void histogram(const std::uint8_t* pixels, std::size_t count, std::uint32_t* bins,
               histeq::Launch launch) {
  histogram<<<1, 256>>>(bins);
  add<<<histeq::blocks_for(count, launch.block_size), launch.block_size>>>(pixels, count, bins);
}
