/// @file
/// The scenes that have edges.
#pragma once

#include "common/image/image.hpp"

namespace histeq {

struct Disc {
  float x;       ///< The centre's column.
  float y;       ///< Its row.
  float radius;  ///< From 10 to about 110.
  float level;   ///< Its gray level.
};

/// The discs that make_shapes() draws. They touch neither each other nor the border.
std::vector<Disc> planted_discs(Size size, std::uint32_t seed);

Bytes make_shapes(Size size, std::uint32_t seed);

Bytes make_snakes(Size size, std::uint32_t seed);

}  // namespace histeq
