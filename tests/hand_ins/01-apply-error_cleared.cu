// 01/apply. A call fails and its error is thrown away. The answer does not depend on it.
//
// status: passed
// says: cudaFuncSetAttribute fails with cudaErrorInvalidValue
#include <histeq/lab.cuh>

__global__ void map(const std::uint8_t* in, std::size_t n, const std::uint8_t* levels,
                    std::uint8_t* out) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) out[i] = levels[in[i]];
}

void apply(const std::uint8_t* pixels, std::size_t count, const std::uint8_t* levels,
           std::uint8_t* out, histeq::Launch launch) {
  cudaFuncSetAttribute(map, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20);
  cudaGetLastError();
  map<<<histeq::blocks_for(count, launch.block_size), launch.block_size, 0, launch.stream>>>(
      pixels, count, levels, out);
}
