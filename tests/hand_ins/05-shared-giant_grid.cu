// 05/shared. Each of 65,535 blocks copies the table, and nearly all then have no pixel.
//
// status: passed
#include <histeq/lab.cuh>

using histeq::kLevels;

__global__ void look_up(const std::uint8_t* __restrict__ pixels, std::size_t count,
                        const std::uint8_t* __restrict__ levels, std::uint8_t* __restrict__ out) {
  __shared__ std::uint8_t local[kLevels];
  for (unsigned i = threadIdx.x; i < kLevels; i += blockDim.x) local[i] = levels[i];
  __syncthreads();

  const std::size_t thread = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const std::size_t stride = std::size_t{gridDim.x} * blockDim.x;
  for (std::size_t i = thread; i < count; i += stride) out[i] = local[pixels[i]];
}

void apply(const std::uint8_t* pixels, std::size_t count, const std::uint8_t* levels,
           std::uint8_t* out, histeq::Launch launch) {
  const unsigned blocks = 65535;
  look_up<<<blocks, launch.block_size, 0, launch.stream>>>(pixels, count, levels, out);
  HISTEQ_CHECK(cudaGetLastError());
}
