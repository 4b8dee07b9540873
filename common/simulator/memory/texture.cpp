#include "common/simulator/memory/texture.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

namespace histeq::simulator {
namespace {

std::int64_t inside(std::int64_t index, std::int64_t size, Texture::Edge edge) {
  const auto modulo = [&](std::int64_t period) { return (index % period + period) % period; };
  switch (edge) {
    case Texture::Edge::wrap:
      return modulo(size);
    case Texture::Edge::mirror:
      return std::min(modulo(2 * size), 2 * size - 1 - modulo(2 * size));
    case Texture::Edge::clamp:
      return std::clamp<std::int64_t>(index, 0, size - 1);
    case Texture::Edge::border:
      break;
  }
  return index;
}

}  // namespace

Texture::Texel Texture::fetch(std::int64_t x, std::int64_t y, const Read& read) const {
  Texel texel{};
  if (x < 0 || y < 0 || x >= sides[0] || y >= sides[1]) return texel;
  const std::uint8_t* bytes = read(address + y * pitch + x * texel_bytes());
  const unsigned spare_bits = 32 - 8 * channel_bytes;
  const bool is_signed = format == Format::signed_integer;
  for (std::size_t channel = 0; channel < channels; ++channel) {
    std::uint32_t& value = texel[channel];
    std::memcpy(&value, bytes + channel * channel_bytes, channel_bytes);
    if (is_signed) value = static_cast<std::int32_t>(value << spare_bits) >> spare_bits;
    if (!scales_values) continue;
    const auto largest = static_cast<float>(~0U >> (spare_bits + static_cast<unsigned>(is_signed)));
    value = std::bit_cast<std::uint32_t>(
        std::max(-1.0F, static_cast<float>(static_cast<std::int32_t>(value)) / largest));
  }
  return texel;
}

Texture::Texel Texture::sample(std::array<float, 2> at, const Read& read) const {
  constexpr float kFar = 1e9F;
  std::array<std::int64_t, 2> first{};
  std::array<float, 2> weight{};
  for (std::size_t axis = 0; axis < 2; ++axis) {
    float position = std::isnan(at[axis])
                         ? 0
                         : at[axis] * (scales_coordinates ? static_cast<float>(sides[axis]) : 1);
    position = std::clamp(position - (interpolates ? 0.5F : 0), -kFar, kFar);
    first[axis] = static_cast<std::int64_t>(std::floor(position));
    weight[axis] =
        std::round((position - std::floor(position)) * 256) / 256;  // The hardware has 8 bits.
  }
  const auto neighbour = [&](int right, int down) {
    return fetch(inside(first[0] + right, sides[0], edges[0]),
                 inside(first[1] + down, sides[1], edges[1]), read);
  };
  if (!interpolates) return neighbour(0, 0);
  const std::array<Texel, 4> corners{neighbour(0, 0), neighbour(1, 0), neighbour(0, 1),
                                     neighbour(1, 1)};
  Texel texel{};
  for (std::size_t channel = 0; channel < channels; ++channel) {
    const auto corner = [&](std::size_t i) { return std::bit_cast<float>(corners[i][channel]); };
    texel[channel] = std::bit_cast<std::uint32_t>(
        std::lerp(std::lerp(corner(0), corner(1), weight[0]),
                  std::lerp(corner(2), corner(3), weight[0]), weight[1]));
  }
  return texel;
}

}  // namespace histeq::simulator
