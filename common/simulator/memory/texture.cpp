#include "common/simulator/memory/texture.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "common/simulator/small_float.hpp"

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

// A NaN keeps its sign and its payload.
std::uint32_t float_from_half(std::uint32_t half) {
  const auto value = static_cast<float>(kHalf.widen(static_cast<std::uint16_t>(half)));
  return std::isnan(value) ? (half & SmallFloat::kSign) << 16 | 0x7f800000 | half << 13
                           : std::bit_cast<std::uint32_t>(value);
}

// The first of the texels round a point, and the weight of the next along each axis.
struct Cell {
  Texture::Index first{};
  std::array<float, 3> weights{};
};

Cell cell_at(const Texture& texture, const Texture::Point& point, bool is_between_texels) {
  constexpr float kFar = 1e9F;
  constexpr double kSteps = 256;  // The hardware's weights have 8 bits.
  Cell cell{{0, 0, std::min(point.layer, texture.sides[2] - 1)}};
  for (unsigned axis = 0; axis < point.axes; ++axis) {
    const float scale = texture.scales_coordinates ? static_cast<float>(texture.sides[axis]) : 1;
    double position =
        std::isnan(point.at[axis]) ? 0 : std::clamp(point.at[axis] * scale, -kFar, kFar);
    if (is_between_texels) position = std::floor((position - 0.5) * kSteps + 0.5) / kSteps;
    cell.first[axis] = static_cast<std::int64_t>(std::floor(position));
    if (is_between_texels) cell.weights[axis] = static_cast<float>(position - std::floor(position));
  }
  return cell;
}

Texture::Texel texel_near(const Texture& texture, Texture::Index index, unsigned axes,
                          const Texture::Read& read) {
  for (unsigned axis = 0; axis < axes; ++axis)
    index[axis] = inside(index[axis], texture.sides[axis], texture.edges[axis]);
  return texture.fetch(index, read);
}

// Along `axis` and those after it. A texel with no weight is not read.
Texture::Texel mixed(const Texture& texture, Cell cell, unsigned axis, unsigned axes,
                     const Texture::Read& read) {
  if (axis == axes) return texel_near(texture, cell.first, axes, read);
  Texture::Texel texel = mixed(texture, cell, axis + 1, axes, read);
  if (cell.weights[axis] == 0) return texel;
  ++cell.first[axis];
  const Texture::Texel next = mixed(texture, cell, axis + 1, axes, read);
  for (unsigned channel = 0; channel < texture.channels; ++channel) {
    texel[channel] = std::bit_cast<std::uint32_t>(std::lerp(std::bit_cast<float>(texel[channel]),
                                                            std::bit_cast<float>(next[channel]),
                                                            cell.weights[axis]));
  }
  return texel;
}

}  // namespace

Texture::Texel Texture::fetch(const Index& index, const Read& read) const {
  for (std::size_t axis = 0; axis < index.size(); ++axis) {
    if (index[axis] < 0 || index[axis] >= sides[axis]) return border;
  }
  Texel texel{};
  const std::uint8_t* bytes = read(address_of_row(index[1], index[2]) + index[0] * texel_bytes());
  const unsigned spare_bits = 32 - 8 * channel_bytes;
  const bool is_signed = format == Format::signed_integer;
  for (std::size_t channel = 0; channel < channels; ++channel) {
    std::uint32_t& value = texel[channel];
    std::memcpy(&value, bytes + channel * channel_bytes, channel_bytes);
    if (is_signed) value = static_cast<std::int32_t>(value << spare_bits) >> spare_bits;
    if (format == Format::floating && channel_bytes == 2) value = float_from_half(value);
    if (!scales_values) continue;
    const auto largest = static_cast<float>(~0U >> (spare_bits + static_cast<unsigned>(is_signed)));
    value = std::bit_cast<std::uint32_t>(
        std::max(-1.0F, static_cast<float>(static_cast<std::int32_t>(value)) / largest));
  }
  return texel;
}

Texture::Texel Texture::sample(const Point& point, const Read& read) const {
  return mixed(*this, cell_at(*this, point, interpolates), 0, point.axes, read);
}

Texture::Texel Texture::gather(const Point& point, unsigned channel, const Read& read) const {
  const Index first = cell_at(*this, point, true).first;
  const auto corner = [&](int right, int down) {
    return texel_near(*this, {first[0] + right, first[1] + down, first[2]}, 2, read).at(channel);
  };
  return {corner(0, 1), corner(1, 1), corner(1, 0), corner(0, 0)};
}

Texture::Point Texture::on_cube(const std::array<float, 3>& direction, std::int64_t cube) const {
  constexpr std::int64_t kFaces = 6;
  const auto [x, y, z] = direction;
  const std::size_t axis = std::abs(z) >= std::max(std::abs(x), std::abs(y)) ? 2
                           : std::abs(y) >= std::abs(x)                      ? 1
                                                                             : 0;
  const std::size_t face = 2 * axis + (direction[axis] < 0 ? 1 : 0);
  const std::array<std::array<float, 2>, kFaces> seen{
      {{-z, -y}, {z, -y}, {x, z}, {x, -z}, {x, -y}, {-x, -y}}};
  Point point{
      .axes = 2,
      .layer = std::min(cube, sides[2] / kFaces - 1) * kFaces + static_cast<std::int64_t>(face)};
  for (unsigned i = 0; i < point.axes; ++i) {
    point.at[i] = (seen[face][i] / std::abs(direction[axis]) + 1) / 2 *
                  (scales_coordinates ? 1 : static_cast<float>(sides[i]));
  }
  return point;
}

}  // namespace histeq::simulator
