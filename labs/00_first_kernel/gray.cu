// Convert a colour image to gray, one thread a pixel.
//
// The task is in README.md, beside this file. Check it with: ./histeq check 00/gray
#include <histeq/lab.cuh>

__global__ void convert(const std::uint8_t* rgb, std::size_t rgb_pitch, unsigned width,
                        unsigned height, std::uint8_t* out, std::size_t out_pitch) {
  // TODO: Find this thread's column and row, and return if they are outside the image.
  // TODO: Read that pixel's R, G and B, and write its gray level.
}

void gray(const std::uint8_t* rgb, std::size_t rgb_pitch, unsigned width, unsigned height,
          std::uint8_t* out, std::size_t out_pitch, histeq::Launch launch) {
  histeq::not_started();  // Delete this line when you begin.

  // A block is one warp wide, and as many rows high as launch.block_size allows.
  const dim3 block(histeq::kWarpSize, launch.block_size / histeq::kWarpSize);
  const dim3 grid(1, 1);  // TODO: Cover the whole image. histeq::blocks_for rounds up for you.
  convert<<<grid, block, 0, launch.stream>>>(rgb, rgb_pitch, width, height, out, out_pitch);
  HISTEQ_CHECK(cudaGetLastError());
}
