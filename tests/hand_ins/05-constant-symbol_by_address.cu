// 05/constant. Must name the failed call and its line, although nothing checks it.
//
// status: cuda_error
// says: cudaMemcpyToSymbolAsync fails with cudaErrorInvalidSymbol
// says: | cudaMemcpyToSymbolAsync(
#include <histeq/lab.cuh>

__constant__ std::uint8_t lut[256];

__global__ void look_up(const std::uint8_t* pixels, std::size_t count, std::uint8_t* out) {
  for (std::size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count;
       i += blockDim.x * gridDim.x)
    out[i] = lut[pixels[i]];
}

void apply(const std::uint8_t* pixels, std::size_t count, const std::uint8_t* levels,
           std::uint8_t* out, histeq::Launch launch) {
  cudaMemcpyToSymbolAsync((char*)&lut, levels, 256, 0, cudaMemcpyDeviceToDevice, launch.stream);
  look_up<<<histeq::resident_grid(look_up, count, launch), launch.block_size, 0, launch.stream>>>(
      pixels, count, out);
}
