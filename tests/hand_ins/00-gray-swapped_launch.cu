// 00/gray. Must fail: grid and block are swapped, so it cannot launch at 640x480.
//
// status: cuda_error
// says: k<<<block, grid
// says: the grid comes first
#include <histeq/lab.cuh>
__global__ void k(const std::uint8_t* rgb, size_t rp, unsigned w, unsigned h, std::uint8_t* out,
                  size_t op) {
  unsigned x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= w || y >= h) return;
  const std::uint8_t* p = rgb + y * rp + 3 * x;
  out[y * op + x] = (9798 * p[0] + 19235 * p[1] + 3735 * p[2] + 16384) >> 15;
}
void gray(const std::uint8_t* rgb, std::size_t rp, unsigned w, unsigned h, std::uint8_t* out,
          std::size_t op, histeq::Launch l) {
  dim3 block(32, l.block_size / 32),
      grid(histeq::blocks_for(w, block.x), histeq::blocks_for(h, block.y));
  k<<<block, grid, 0, l.stream>>>(rgb, rp, w, h, out, op);
  HISTEQ_CHECK(cudaGetLastError());
}
