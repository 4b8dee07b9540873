#include "reference/edges/overlay.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace histeq {
namespace {

using Colour = std::array<std::uint8_t, 3>;
constexpr Colour kYellow{255, 225, 60};
constexpr Colour kRed{255, 60, 60};
constexpr Colour kCyan{0, 230, 255};

// A line as the foot of the perpendicular from the image's middle, and the way that it runs.
struct Ray {
  Ray(const Line& line, Size size) {
    static const std::vector<Normal> normals = reference::normals();
    const Normal normal = normals.at(line.angle);
    const double middle_x = size.width / 2.0;
    const double middle_y = size.height / 2.0;
    const double distance = static_cast<double>(line.bin) - size.width - size.height -
                            middle_x * normal.x - middle_y * normal.y;
    x = middle_x + distance * normal.x;
    y = middle_y + distance * normal.y;
    right = -normal.y;
    down = normal.x;
  }

  double x, y, right, down;
};

// A square pen, which is wider on a larger image.
void dot(Image& image, double x, double y, Colour colour) {
  const auto [width, height] = image.size;
  const long reach = std::min(std::max(width, height) / 1200L, 8L);
  for (long row = std::lround(y) - reach; row <= std::lround(y) + reach; ++row) {
    for (long column = std::lround(x) - reach; column <= std::lround(x) + reach; ++column) {
      if (column >= 0 && column < width && row >= 0 && row < height)
        std::ranges::copy(colour, &image.bytes[3 * (row * width + column)]);
    }
  }
}

}  // namespace

std::vector<Line> distinct_lines(const std::vector<Line>& lines, Size size, std::size_t most) {
  const double near = 2 + (size.width + size.height) / 200.0;
  std::vector<Line> kept;
  for (const Line& line : lines) {
    const Ray own(line, size);
    const auto is_alike = [&](const Line& stronger) {
      const Ray other(stronger, size);
      const double sine = own.right * other.down - own.down * other.right;
      return std::abs(sine) < 0.06 && std::hypot(own.x - other.x, own.y - other.y) < near;
    };
    if (kept.size() < most && std::ranges::none_of(kept, is_alike)) kept.push_back(line);
  }
  return kept;
}

Image draw_overlay(Image rgb, reference::PixelView edges, const std::vector<Line>& lines,
                   const std::vector<Circle>& circles) {
  for (std::uint8_t& sample : rgb.bytes) sample = static_cast<std::uint8_t>(sample * 5 / 8);
  for (std::size_t i = 0; i < edges.size(); ++i) {
    if (edges[i] != 0) std::ranges::copy(kYellow, &rgb.bytes[3 * i]);
  }
  const int reach = static_cast<int>(rgb.size.width + rgb.size.height) / 2 + 1;
  for (const Line& line : lines) {
    const Ray ray(line, rgb.size);
    for (int step = -reach; step <= reach; ++step)
      dot(rgb, ray.x + step * ray.right, ray.y + step * ray.down, kRed);
  }
  for (const Circle& circle : circles) {
    dot(rgb, circle.x, circle.y, kCyan);
    const unsigned steps = 16 * circle.radius;
    for (unsigned step = 0; step < steps; ++step) {
      const double angle = 2 * std::numbers::pi * step / steps;
      dot(rgb, circle.x + circle.radius * std::cos(angle),
          circle.y + circle.radius * std::sin(angle), kCyan);
    }
  }
  return rgb;
}

}  // namespace histeq
