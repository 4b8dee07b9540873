/// @file
/// What the operators that find edges and shapes are given and give back. Shared with the CPU
/// reference.
#pragma once

#include <cstdint>

namespace histeq {

/// The longest side of an image, so that a position fits in two 16-bit halves.
inline constexpr unsigned kMostEdgeSide = 65535;

inline constexpr int kWeakEdge = 50;     ///< Canny keeps no magnitude at or below this.
inline constexpr int kStrongEdge = 100;  ///< A magnitude above this needs no neighbour's help.

/// How fast the level rises to the right, and downwards.
struct Gradient {
  int dx;  ///< To the right, from -1,020 to 1,020.
  int dy;  ///< Downwards, in the same range.
};

inline constexpr unsigned kAngles = 180;  ///< Lines are looked for at each whole degree.

/// The unit vector at right angles to a line.
struct Normal {
  float x;  ///< The cosine of its angle.
  float y;  ///< The sine.
};

/// The points whose `x * normal.x + y * normal.y` rounds to `bin - (width + height)`.
struct Line {
  std::uint32_t votes;  ///< How many edge pixels lie on it.
  std::uint32_t angle;  ///< That of its normal, in degrees.
  std::uint32_t bin;    ///< Its distance from the origin, plus the image's width and height.
};

inline constexpr unsigned kMostRadius = 1022;   ///< With a bin on each side, 1,024 bins hold all.
inline constexpr unsigned kCentreVotes = 5000;  ///< A centre's score must be above this.
inline constexpr int kCentreSpacing = 6;        ///< It must be the best this far each way.

/// A circle, or a centre that has no radius yet.
struct Circle {
  std::uint32_t votes;   ///< The edge pixels on its rim, or a centre's score.
  std::uint32_t y;       ///< The centre's row.
  std::uint32_t x;       ///< Its column.
  std::uint32_t radius;  ///< In pixels.
};

/// The order of lines: most votes first, then by angle, then by bin.
constexpr bool comes_before(const Line& a, const Line& b) {
  if (a.votes != b.votes) return a.votes > b.votes;
  return a.angle != b.angle ? a.angle < b.angle : a.bin < b.bin;
}

/// The order of circles: most votes first, then from the top, then from the left.
constexpr bool comes_before(const Circle& a, const Circle& b) {
  if (a.votes != b.votes) return a.votes > b.votes;
  return a.y != b.y ? a.y < b.y : a.x < b.x;
}

inline constexpr unsigned kMostRanked = 1024;  ///< How many shapes a Ranking lists.

/// The strongest of the shapes that were found.
template <class Shape>
struct Ranking {
  std::uint32_t count;           ///< How many were found, which may be more than are listed.
  Shape strongest[kMostRanked];  ///< In the order of comes_before(), and then zeros.
};

}  // namespace histeq
