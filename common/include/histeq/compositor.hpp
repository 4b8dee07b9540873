/// @file
/// What the panorama stitcher is given. Shared with the CPU reference.
#pragma once

#include <cstdint>

namespace histeq {

/// A pixel: red in the lowest byte, then green, blue and alpha.
using Rgba = std::uint32_t;

inline constexpr Rgba kOpaqueBlack = 0xff000000;  ///< A panorama's pixel before any is added to it.

/// One source pixel's part in one pixel of a panorama.
struct MapEntry {
  std::uint32_t source;  ///< An index into one frame, which holds all the cameras' pictures.
  std::uint32_t target;  ///< An index into the panorama.
  float weight;          ///< From 0 to 1.
};

}  // namespace histeq
