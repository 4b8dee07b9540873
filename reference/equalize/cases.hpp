/// @file
/// Inputs that expose the bugs of kernels which walk over an array of pixels.
#pragma once

#include "common/kind/jobs.hpp"

namespace histeq::kinds {

inline constexpr unsigned kVector = 16;  ///< Bytes in the widest load.
inline constexpr unsigned kWarp = 32;    ///< Lanes in a warp.

/// More than 2^24 pixels, which a float cannot count; at level 255 their sum passes 2^32.
inline constexpr Size kPastFloat{4201, 4099};

/// One pixel, and one either side of each multiple.
std::vector<Case> lengths_around(std::initializer_list<unsigned> multiples);

/// Adds the scenes with few levels, and a photograph.
void add_scenes(std::vector<Case>& cases, Size size);

/// Kind::cases for kernels that sum pixels up.
std::vector<Case> summing_cases(Coverage coverage);

/// Kind::cases for kernels that write a pixel for each that they read.
std::vector<Case> mapping_cases(Coverage coverage);

/// Kind::large_cases for both.
inline std::vector<Case> large_arrays() {
  return photographs({kPastSmallBlocks, kPastUsualBlocks, kPastVectors});
}

}  // namespace histeq::kinds
