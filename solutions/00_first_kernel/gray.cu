// One thread a pixel on a 2-D grid. A warp lies along a row, so that its accesses are neighbours.
#include <histeq/lab.cuh>

__global__ void convert(const std::uint8_t* rgb, std::size_t rgb_pitch, unsigned width,
                        unsigned height, std::uint8_t* out, std::size_t out_pitch) {
  const unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;  // The grid overhangs the right and bottom edges.

  const std::uint8_t* pixel = rgb + y * rgb_pitch + 3 * x;
  out[y * out_pitch + x] = (9798 * pixel[0] + 19235 * pixel[1] + 3735 * pixel[2] + 16384) >> 15;
}

void gray(const std::uint8_t* rgb, std::size_t rgb_pitch, unsigned width, unsigned height,
          std::uint8_t* out, std::size_t out_pitch, histeq::Launch launch) {
  const dim3 block(histeq::kWarpSize, launch.block_size / histeq::kWarpSize);
  const dim3 grid(histeq::blocks_for(width, block.x), histeq::blocks_for(height, block.y));
  convert<<<grid, block, 0, launch.stream>>>(rgb, rgb_pitch, width, height, out, out_pitch);
  HISTEQ_CHECK(cudaGetLastError());
}
