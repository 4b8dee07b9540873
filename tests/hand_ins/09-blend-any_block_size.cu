// 09/blend. Must not claim that it is right at block sizes where it is wrong.
//
// status: wrong_answer
// says: border of a cell
// never says: It is right
#include <stdio.h>
#include <stdlib.h>
#include <histeq/lab.cuh>
#define gpuErrchk(ans)                    \
  {                                       \
    gpuAssert((ans), __FILE__, __LINE__); \
  }
inline void gpuAssert(cudaError_t code, const char* file, int line) {
  if (code != cudaSuccess) {
    fprintf(stderr, "GPUassert: %s %s %d\n", cudaGetErrorString(code), file, line);
    exit(code);
  }
}
__device__ float coord(int x, unsigned tw) { return __fadd_rn(__fmul_rn(x, 1.0f / tw), -0.5f); }
__global__ void bl(const unsigned char* p, size_t pitch, histeq::Tiling t, const unsigned char* T,
                   unsigned char* o, size_t op) {
  __shared__ uchar4 s[256];
  int cx = (int)blockIdx.x - 1, cy = (int)blockIdx.y - 1, tw = t.tile_width, th = t.tile_height;
  int x0 = max(cx, 0), x1 = min(cx + 1, (int)t.columns - 1), y0 = max(cy, 0),
      y1 = min(cy + 1, (int)t.rows - 1);
  for (int l = threadIdx.y * 32 + threadIdx.x; l < 256; l += 32 * blockDim.y)
    s[l] = make_uchar4(T[(y0 * t.columns + x0) * 256 + l], T[(y0 * t.columns + x1) * 256 + l],
                       T[(y1 * t.columns + x0) * 256 + l], T[(y1 * t.columns + x1) * 256 + l]);
  __syncthreads();
  int xs = cx * tw + (tw + 1) / 2, ys = cy * th + (th + 1) / 2;
  const int M = 0;
  for (int y = max(ys - M, 0) + threadIdx.y; y < min(ys + th + M, (int)t.height); y += blockDim.y)
    for (int x = max(xs - M, 0) + threadIdx.x; x < min(xs + tw + M, (int)t.width); x += 32) {
      float u = coord(x, tw), v = coord(y, th);
      float a = u - floorf(u), b = v - floorf(v);
      uchar4 L = s[p[y * pitch + x]];
      float top = __fadd_rn(__fmul_rn(L.x, 1 - a), __fmul_rn(L.y, a)),
            bot = __fadd_rn(__fmul_rn(L.z, 1 - a), __fmul_rn(L.w, a));
      o[y * op + x] = __float2uint_rn(__fadd_rn(__fmul_rn(top, 1 - b), __fmul_rn(bot, b)));
    }
}
void clahe_blend(const std::uint8_t* pixels, std::size_t pitch, unsigned width, unsigned height,
                 unsigned columns, unsigned rows, const std::uint8_t* tables, std::uint8_t* out,
                 std::size_t out_pitch, histeq::Launch launch) {
  bl<<<dim3(columns + 1, rows + 1), dim3(32, launch.block_size / 32)>>>(
      pixels, pitch, histeq::make_tiling(width, height, columns, rows), tables, out, out_pitch);
}
