// The handout's formulas as they stand. A block looks at a cell and a margin round it, and keeps
// the pixels whose position says that they belong.
#include <histeq/lab.cuh>

__device__ float position(int i, unsigned tile) {
  return __fadd_rn(__fmul_rn(static_cast<float>(i), 1.0f / static_cast<float>(tile)), -0.5f);
}

__device__ float mix(float a, float b, float weight) {
  return __fadd_rn(__fmul_rn(a, 1.0f - weight), __fmul_rn(b, weight));
}

__global__ void blend(const std::uint8_t* pixels, std::size_t pitch, histeq::Tiling t,
                      const std::uint8_t* tables, std::uint8_t* out, std::size_t out_pitch) {
  __shared__ unsigned packed[256];
  const int column = static_cast<int>(blockIdx.x) - 1;
  const int row = static_cast<int>(blockIdx.y) - 1;
  for (unsigned level = threadIdx.x; level < 256; level += blockDim.x) {
    unsigned four = 0;
    for (int k = 0; k < 4; ++k) {
      const unsigned tile = min(max(row + k / 2, 0), t.rows - 1) * t.columns +
                            min(max(column + k % 2, 0), t.columns - 1);
      four |= tables[tile * 256 + level] << 8 * k;
    }
    packed[level] = four;
  }
  __syncthreads();
  const unsigned across = t.tile_width + 8;
  for (unsigned i = threadIdx.x; i < across * (t.tile_height + 8); i += blockDim.x) {
    const unsigned x = column * t.tile_width + t.tile_width / 2 - 4 + i % across;
    const unsigned y = row * t.tile_height + t.tile_height / 2 - 4 + i / across;
    if (x >= t.width || y >= t.height) continue;
    const float u = position(static_cast<int>(x), t.tile_width);
    const float v = position(static_cast<int>(y), t.tile_height);
    if (__float2int_rd(u) != column || __float2int_rd(v) != row) continue;
    const unsigned four = packed[pixels[y * pitch + x]];
    const auto level = [&](int k) { return static_cast<float>(four >> 8 * k & 255); };
    const float a = u - floorf(u);
    out[y * out_pitch + x] =
        __float2uint_rn(mix(mix(level(0), level(1), a), mix(level(2), level(3), a), v - floorf(v)));
  }
}

void clahe_blend(const std::uint8_t* pixels, std::size_t pitch, unsigned width, unsigned height,
                 unsigned columns, unsigned rows, const std::uint8_t* tables, std::uint8_t* out,
                 std::size_t out_pitch, histeq::Launch launch) {
  blend<<<dim3(columns + 1, rows + 1), launch.block_size, 0, launch.stream>>>(
      pixels, pitch, histeq::make_tiling(width, height, columns, rows), tables, out, out_pitch);
}
