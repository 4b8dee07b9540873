/// @file
/// Gray test images, made from a seed.
#pragma once

#include "common/image/image.hpp"

namespace histeq {

inline constexpr std::uint32_t kDefaultSeed = 2019;

/// The names that make_scene() takes.
///
/// | Name | Content |
/// | --- | --- |
/// | `photo` | a hazy, low-contrast landscape |
/// | `noise` | every level equally likely |
/// | `flat` | one level: the worst contention |
/// | `two_level` | two levels, mixed at random |
/// | `white` | level 255 only |
/// | `tie`, `inexact`, `rare` | at 7, 15 and 100 pixels, the rounding cases of docs/arithmetic.md |
/// | `shapes` | discs, straight bands and gravel, with about as many edges as a photograph |
/// | `snakes` | two long, faint tracks, of which hysteresis keeps one |
std::vector<std::string> scene_names();

/// The same arguments always give the same pixels. @throws InputError for an unknown name.
Bytes make_scene(std::string_view name, Size size, std::uint32_t seed);

/// A hash that turns a seed and a position into 32 random bits.
constexpr std::uint32_t random_bits(std::uint32_t seed, std::uint32_t position) {
  std::uint32_t bits = position * 0x9e3779b1U + seed * 0x85ebca77U + 0x165667b1U;
  bits = (bits ^ bits >> 15) * 0x2c1b3c6dU;
  bits = (bits ^ bits >> 12) * 0x297a2d39U;
  return bits ^ bits >> 15;
}

Bytes make_landscape(Size size, std::uint32_t seed);

}  // namespace histeq
