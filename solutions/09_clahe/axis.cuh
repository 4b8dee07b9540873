// Where a pixel stands among the centres of the tiles.
#pragma once

#include <histeq/lab.cuh>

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
