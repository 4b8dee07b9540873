/// @file
/// Edge finding on the CPU, one function per operator. The stages are checked against these.
#pragma once

#include <histeq/edges.hpp>

#include "common/image/image.hpp"
#include "reference/equalize/plain.hpp"

namespace histeq::reference {

/// A gray image that belongs to the caller.
struct Plane {
  PixelView pixels;  ///< Rows without padding.
  int width;         ///< In pixels.
  int height;        ///< In pixels.

  /// Views `size.pixels()` pixels.
  Plane(PixelView pixels, Size size)
      : pixels(pixels),
        width(static_cast<int>(size.width)),
        height(static_cast<int>(size.height)) {}

  /// Whether a position is inside.
  [[nodiscard]] bool has(int x, int y) const { return x >= 0 && x < width && y >= 0 && y < height; }
  /// The index of a position that is.
  [[nodiscard]] int index(int x, int y) const { return y * width + x; }
  /// The level there.
  [[nodiscard]] int at(int x, int y) const { return pixels[index(x, y)]; }
};

/// The 3 x 3 Gaussian blur, with a mirrored border.
Pixels blur(Plane image);

/// Sobel's gradient at one pixel, with a repeated border.
Gradient gradient(Plane image, int x, int y);

inline constexpr std::uint8_t kWeak = 1;    ///< From ridges(): an edge only if it is linked to one.
inline constexpr std::uint8_t kEdge = 255;  ///< An edge.

/// Canny before its hysteresis: each pixel is 0, kWeak or kEdge.
Pixels ridges(Plane image);

/// Canny's edges: each pixel is 0 or kEdge.
Pixels canny(Plane image);

/// One normal for each of the 180 angles, with OpenCV's rounding.
std::vector<Normal> normals();

/// All lines with more than `threshold` votes, in the order of comes_before().
std::vector<Line> hough_lines(Plane edges, unsigned threshold);

/// The circles around the 1,024 best centres, in the order of comes_before().
std::vector<Circle> hough_circles(Plane image, Plane edges, unsigned least_radius,
                                  unsigned most_radius);

}  // namespace histeq::reference
