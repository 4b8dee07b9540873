// One thread a pixel, looking its level up in global memory.
// Flaw: a thread is started, and waits for memory twice, to move a single byte.
#include <histeq/lab.cuh>

__global__ void look_up(const std::uint8_t* pixels, std::size_t count, const std::uint8_t* levels,
                        std::uint8_t* out) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < count) out[i] = levels[pixels[i]];
}

void apply(const std::uint8_t* pixels, std::size_t count, const std::uint8_t* levels,
           std::uint8_t* out, histeq::Launch launch) {
  const unsigned blocks = histeq::blocks_for(count, launch.block_size);
  look_up<<<blocks, launch.block_size, 0, launch.stream>>>(pixels, count, levels, out);
  HISTEQ_CHECK(cudaGetLastError());
}
