// The operators that turn an image into an image.
#include "reference/edges/plain.hpp"

#include <algorithm>
#include <cstdlib>

namespace histeq::reference {
namespace {

// For -1 to `count`: the border is not repeated, unless it is all there is.
int mirrored(int i, int count) {
  if (count == 1) return 0;
  return i == count ? count - 2 : std::abs(i);
}

// Whether a pixel's magnitude is a maximum along its gradient, which is rounded to one of four
// directions. 13573 and 79109 are the tangents of 22.5 and 67.5 degrees, times 2^15.
template <class MagnitudeAt>
bool is_ridge(Gradient slope, const MagnitudeAt& at) {
  const int across = std::abs(slope.dx);
  const int down = std::abs(slope.dy) << 15;
  const int own = at(0, 0);
  if (down < 13573 * across) return own > at(-1, 0) && own >= at(1, 0);
  if (down > 79109 * across) return own > at(0, -1) && own >= at(0, 1);
  const int side = (slope.dx < 0) == (slope.dy < 0) ? 1 : -1;
  return own > at(-side, -1) && own > at(side, 1);
}

}  // namespace

Pixels blur(Plane image) {
  Pixels out(image.pixels.size());
  for (int y = 0; y < image.height; ++y) {
    const int above = mirrored(y - 1, image.height);
    const int below = mirrored(y + 1, image.height);
    const auto column = [&](int x) {
      return image.at(x, above) + 2 * image.at(x, y) + image.at(x, below);
    };
    for (int x = 0; x < image.width; ++x) {
      const int sum = column(mirrored(x - 1, image.width)) + 2 * column(x) +
                      column(mirrored(x + 1, image.width));
      out[image.index(x, y)] = static_cast<std::uint8_t>((sum + 8) >> 4);
    }
  }
  return out;
}

Gradient gradient(Plane image, int x, int y) {
  const int left = std::max(x - 1, 0);
  const int right = std::min(x + 1, image.width - 1);
  const int above = std::max(y - 1, 0);
  const int below = std::min(y + 1, image.height - 1);
  const auto column = [&](int at) {
    return image.at(at, above) + 2 * image.at(at, y) + image.at(at, below);
  };
  const auto row = [&](int at) {
    return image.at(left, at) + 2 * image.at(x, at) + image.at(right, at);
  };
  return {column(right) - column(left), row(below) - row(above)};
}

Pixels ridges(Plane image) {
  std::vector<std::int16_t> magnitudes(image.pixels.size());
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) {
      const auto [dx, dy] = gradient(image, x, y);
      magnitudes[image.index(x, y)] = static_cast<std::int16_t>(std::abs(dx) + std::abs(dy));
    }
  }
  Pixels out(image.pixels.size());
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) {
      const auto at = [&](int right, int down) {
        return image.has(x + right, y + down) ? magnitudes[image.index(x + right, y + down)] : 0;
      };
      if (at(0, 0) > kWeakEdge && is_ridge(gradient(image, x, y), at))
        out[image.index(x, y)] = at(0, 0) > kStrongEdge ? kEdge : kWeak;
    }
  }
  return out;
}

Pixels canny(Plane image) {
  Pixels edges = ridges(image);
  std::vector<int> to_visit;
  for (int i = 0; i < std::ssize(edges); ++i) {
    if (edges[i] == kEdge) to_visit.push_back(i);
  }
  while (!to_visit.empty()) {
    const auto [row, column] = std::div(to_visit.back(), image.width);
    to_visit.pop_back();
    for (int y = row - 1; y <= row + 1; ++y) {
      for (int x = column - 1; x <= column + 1; ++x) {
        if (!image.has(x, y) || edges[image.index(x, y)] != kWeak) continue;
        edges[image.index(x, y)] = kEdge;
        to_visit.push_back(image.index(x, y));
      }
    }
  }
  std::ranges::replace(edges, kWeak, 0);
  return edges;
}

}  // namespace histeq::reference
