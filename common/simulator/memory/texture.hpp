/// @file
/// A texture or surface object, and how it turns coordinates into texels.
#pragma once

#include <array>
#include <cstdint>
#include <functional>

namespace histeq::simulator {

struct Texture {
  enum class Format : std::uint8_t { signed_integer, unsigned_integer, floating };
  enum class Edge : std::uint8_t { wrap, clamp, mirror, border };
  using Texel = std::array<std::uint32_t, 4>;  // The bits of four integers or floats.
  using Index = std::array<std::int64_t, 3>;   // A column, a row, and a slice or layer.
  using Read = std::function<const std::uint8_t*(std::uint64_t address)>;

  struct Point {
    std::array<float, 3> at{};
    unsigned axes = 0;  // How many of those count.
    std::int64_t layer = 0;
  };

  [[nodiscard]] unsigned texel_bytes() const { return channels * channel_bytes; }
  [[nodiscard]] std::uint64_t address_of_row(std::int64_t row, std::int64_t slice) const {
    return address + (slice * sides[1] + row) * pitch;
  }

  // The border's value if it is outside.
  [[nodiscard]] Texel fetch(const Index& index, const Read& read) const;
  [[nodiscard]] Texel sample(const Point& point, const Read& read) const;
  // One channel of each of the four texels that a filter would mix.
  [[nodiscard]] Texel gather(const Point& point, unsigned channel, const Read& read) const;
  // Where a direction from the middle of a cube meets one of its faces, which are six layers.
  [[nodiscard]] Point on_cube(const std::array<float, 3>& direction, std::int64_t cube) const;

  std::uint64_t address = 0;
  Index sides{};
  std::size_t pitch = 0;
  unsigned channels = 0;
  unsigned channel_bytes = 0;
  Format format = Format::unsigned_integer;
  std::array<Edge, 3> edges{};
  Texel border{};
  bool scales_values = false;
  bool scales_coordinates = false;
  bool interpolates = false;
  bool is_surface = false;
};

}  // namespace histeq::simulator
