// The table in constant memory, which serves a warp one address at a time.
// It is fast where all lanes want the same level, and slowest of all where they do not.
#include <histeq/lab.cuh>

__constant__ std::uint8_t new_levels[histeq::kLevels];

__global__ void look_up(const std::uint8_t* __restrict__ pixels, std::size_t count,
                        std::uint8_t* __restrict__ out) {
  const std::size_t thread = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const std::size_t stride = std::size_t{gridDim.x} * blockDim.x;
  for (std::size_t i = thread; i < count; i += stride) out[i] = new_levels[pixels[i]];
}

void apply(const std::uint8_t* pixels, std::size_t count, const std::uint8_t* levels,
           std::uint8_t* out, histeq::Launch launch) {
  HISTEQ_CHECK(cudaMemcpyToSymbolAsync(new_levels, levels, sizeof(new_levels), 0,
                                       cudaMemcpyDeviceToDevice, launch.stream));
  const unsigned blocks = histeq::resident_grid(look_up, count, launch);
  look_up<<<blocks, launch.block_size, 0, launch.stream>>>(pixels, count, out);
  HISTEQ_CHECK(cudaGetLastError());
}
