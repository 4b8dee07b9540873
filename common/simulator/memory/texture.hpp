/// @file
/// A texture object, and how it turns coordinates into texels.
#pragma once

#include <array>
#include <cstdint>
#include <functional>

namespace histeq::simulator {

struct Texture {
  enum class Format : std::uint8_t { signed_integer, unsigned_integer, floating };
  enum class Edge : std::uint8_t { wrap, clamp, mirror, border };
  using Texel = std::array<std::uint32_t, 4>;  // The bits of four integers or floats.
  using Read = std::function<const std::uint8_t*(std::uint64_t address)>;

  [[nodiscard]] unsigned texel_bytes() const { return channels * channel_bytes; }

  // tex1Dfetch: zero outside.
  [[nodiscard]] Texel fetch(std::int64_t x, std::int64_t y, const Read& read) const;
  // tex1D and tex2D.
  [[nodiscard]] Texel sample(std::array<float, 2> at, const Read& read) const;

  std::uint64_t address = 0;
  std::array<std::int64_t, 2> sides{};
  std::size_t pitch = 0;
  unsigned channels = 0;
  unsigned channel_bytes = 0;
  Format format = Format::unsigned_integer;
  std::array<Edge, 2> edges{};
  bool scales_values = false;
  bool scales_coordinates = false;
  bool interpolates = false;
};

}  // namespace histeq::simulator
