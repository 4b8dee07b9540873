/// @file
/// CUDA arrays, which are pitched memory here.
#pragma once

#include "common/simulator/runtime/runtime.hpp"

struct cudaArray {
  [[nodiscard]] std::size_t texel_bytes() const {
    return static_cast<std::size_t>(format.x + format.y + format.z + format.w) / 8;
  }
  [[nodiscard]] std::size_t row_bytes() const { return extent.width * texel_bytes(); }
  [[nodiscard]] std::size_t rows() const { return std::max<std::size_t>(extent.height, 1); }
  // Layers and a cube's faces count too.
  [[nodiscard]] std::size_t slices() const { return std::max<std::size_t>(extent.depth, 1); }

  void* memory;
  std::size_t pitch;
  cudaExtent extent;  // As it was given, with 0 for an axis that it lacks.
  cudaChannelFormatDesc format;
  unsigned flags = 0;
};

namespace histeq::simulator {

// Refuses a handle that is no array's.
const cudaArray& array_of(cudaArray_const_t handle);

// A texture with nothing but that format. Refuses one that no GPU has.
Texture with_format(const cudaChannelFormatDesc& format);

}  // namespace histeq::simulator
