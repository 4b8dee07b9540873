// The table stays in global memory and is read through the read-only path. __restrict__ promises
// that the stores cannot change the inputs, so several loads can be under way at once.
#include <histeq/lab.cuh>

__global__ void look_up(const std::uint8_t* __restrict__ pixels, std::size_t count,
                        const std::uint8_t* __restrict__ levels, std::uint8_t* __restrict__ out) {
  const std::size_t thread = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const std::size_t stride = std::size_t{gridDim.x} * blockDim.x;
  for (std::size_t i = thread; i < count; i += stride) out[i] = __ldg(&levels[pixels[i]]);
}

void apply(const std::uint8_t* pixels, std::size_t count, const std::uint8_t* levels,
           std::uint8_t* out, histeq::Launch launch) {
  const unsigned blocks = histeq::resident_grid(look_up, count, launch);
  look_up<<<blocks, launch.block_size, 0, launch.stream>>>(pixels, count, levels, out);
  HISTEQ_CHECK(cudaGetLastError());
}
