// All pixels of a *cell*, the rectangle between four tile centres, blend the same four tables. A
// block stays inside one cell and packs those into one shared table of words, so a pixel costs one
// lookup. A thread walks down its columns, so their weights are worked out once.
#include <algorithm>
#include <histeq/lab.cuh>

using histeq::kLevels;
using histeq::kWarpSize;

constexpr unsigned kColumnsPerLane = 4;
constexpr unsigned kStripWidth = kColumnsPerLane * kWarpSize;
#ifndef T_ROWS
#define T_ROWS 4
#endif
#ifndef T_WARPROWS
#define T_WARPROWS 8
#endif
constexpr unsigned kRowsAtOnce = T_ROWS;

// One direction of the image. Cell c lies between the centres of tiles c - 1 and c.
struct Axis {
  unsigned length;
  unsigned tiles;
  unsigned tile_length;
  float per_pixel = 1.0f / static_cast<float>(tile_length);

  // The intrinsics keep nvcc from fusing a multiply with an add, which would round differently.
  __device__ float position(unsigned i) const {
    return __fadd_rn(__fmul_rn(static_cast<float>(i), per_pixel), -0.5f);
  }

  // Rounding can move a border off its exact place, and position() has the last word.
  __device__ unsigned start(unsigned cell) const {
    if (cell == 0) return 0;
    if (cell > tiles) return length;
    const auto border = static_cast<float>(cell - 1);
    unsigned i = cell * tile_length - tile_length / 2;
    while (position(i - 1) >= border) --i;
    while (position(i) < border) ++i;
    return min(i, length);
  }

  __device__ float weight(unsigned i, unsigned cell) const {
    return __fadd_rn(position(i), 1.0f - static_cast<float>(cell));
  }
  __device__ unsigned tile_before(unsigned cell) const { return max(cell, 1u) - 1; }
  __device__ unsigned tile_after(unsigned cell) const { return min(cell, tiles - 1); }
};

// Conversions are several times slower than additions. From 2^23 on, floats are whole numbers, and
// their low bits are that number: so adding 2^23 rounds and converts, and taking it off converts
// back.
constexpr float kWholeNumbers = 8388608.0f;

__device__ inline float mix(float first, float second, float weight) {
  return __fadd_rn(__fmul_rn(first, 1.0f - weight), __fmul_rn(second, weight));
}

__device__ inline std::uint8_t blend_four(std::uint32_t four, float across, float down) {
  const auto level = [&](unsigned byte) {
    const std::uint32_t bits = __byte_perm(four, __float_as_uint(kWholeNumbers), 0x7650 + byte);
    return __uint_as_float(bits) - kWholeNumbers;
  };
  const float mixed = mix(mix(level(0), level(1), across), mix(level(2), level(3), across), down);
  return static_cast<std::uint8_t>(__float_as_uint(__fadd_rn(mixed, kWholeNumbers)));
}

// The grid is (strips x bands of a cell) x cells across x cells down.
__global__ void __launch_bounds__(1024)
    blend_cells(const std::uint8_t* pixels, std::size_t pitch, Axis across, Axis down,
                unsigned strips, const std::uint8_t* tables, std::uint8_t* out,
                std::size_t out_pitch) {
  __shared__ std::uint32_t packed[kLevels];
  const unsigned warps = blockDim.x / kWarpSize;
  const unsigned left = across.start(blockIdx.y) + blockIdx.x % strips * kStripWidth;
  const unsigned right = across.start(blockIdx.y + 1);
  const unsigned top = down.start(blockIdx.z) + blockIdx.x / strips * warps * kRowsAtOnce;
  const unsigned bottom = down.start(blockIdx.z + 1);
  if (left >= right || top >= bottom) return;

  for (unsigned level = threadIdx.x; level < kLevels; level += blockDim.x) {
    const auto in_row = [&](unsigned row) {
      const std::uint8_t* levels = tables + row * across.tiles * kLevels + level;
      return levels[across.tile_before(blockIdx.y) * kLevels] |
             levels[across.tile_after(blockIdx.y) * kLevels] << 8;
    };
    packed[level] = in_row(down.tile_before(blockIdx.z)) | in_row(down.tile_after(blockIdx.z))
                                                               << 16;
  }
  __syncthreads();

  // Lanes take neighbouring bytes, so no width or offset is slower than another.
  for (unsigned x = left + threadIdx.x % kWarpSize; x < right; x += strips * kStripWidth) {
    float weights[kColumnsPerLane];
    for (unsigned k = 0; k < kColumnsPerLane; ++k) {
      weights[k] = across.weight(x + k * kWarpSize, blockIdx.y);
    }
    for (unsigned y = top + threadIdx.x / kWarpSize * kRowsAtOnce; y < bottom;
         y += gridDim.x / strips * warps * kRowsAtOnce) {
      unsigned levels[kRowsAtOnce][kColumnsPerLane] = {};
#pragma unroll
      for (unsigned row = 0; row < kRowsAtOnce; ++row) {
        const std::uint8_t* from = pixels + (y + row) * pitch + x;
        for (unsigned k = 0; k < kColumnsPerLane; ++k) {
          if (y + row < bottom && x + k * kWarpSize < right) levels[row][k] = from[k * kWarpSize];
        }
      }
#pragma unroll
      for (unsigned row = 0; row < kRowsAtOnce; ++row) {
        if (y + row >= bottom) break;
        const float weight = down.weight(y + row, blockIdx.z);
        std::uint8_t* to = out + (y + row) * out_pitch + x;
        for (unsigned k = 0; k < kColumnsPerLane; ++k) {
          const std::uint8_t level = blend_four(packed[levels[row][k]], weights[k], weight);
          if (x + k * kWarpSize < right) to[k * kWarpSize] = level;
        }
      }
    }
  }
}

void clahe_blend(const std::uint8_t* pixels, std::size_t pitch, unsigned width, unsigned height,
                 unsigned columns, unsigned rows, const std::uint8_t* tables, std::uint8_t* out,
                 std::size_t out_pitch, histeq::Launch launch) {
  constexpr unsigned kRowsPerWarp = T_WARPROWS;  // Enough to repay the table.
  const histeq::Tiling tiling = histeq::make_tiling(width, height, columns, rows);
  const unsigned strips = histeq::blocks_for(tiling.tile_width, kStripWidth);
  const unsigned bands =
      histeq::blocks_for(tiling.tile_height, launch.block_size / kWarpSize * kRowsPerWarp);
  const dim3 grid(strips * bands, columns + 1, rows + 1);
  blend_cells<<<grid, launch.block_size, 0, launch.stream>>>(
      pixels, pitch, Axis{width, columns, tiling.tile_width},
      Axis{height, rows, tiling.tile_height}, strips, tables, out, out_pitch);
  HISTEQ_CHECK(cudaGetLastError());
}
