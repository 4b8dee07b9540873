/// @file
/// Histogram equalization on the CPU, one function a step. Every stage is checked against these.
#pragma once

#include <array>
#include <cstdint>
#include <histeq/statistics.hpp>
#include <span>
#include <vector>

namespace histeq::reference {

using Pixels = std::vector<std::uint8_t>;         ///< A gray image.
using PixelView = std::span<const std::uint8_t>;  ///< One that belongs to the caller.
using Counts = std::vector<std::uint32_t>;        ///< Bins, or their running sums.
using Table = std::array<std::uint8_t, kLevels>;  ///< The new level for each old one.

/// The gray level of one colour, at 8 or 16 bits.
std::uint32_t gray(std::uint32_t red, std::uint32_t green, std::uint32_t blue);

Counts histogram(PixelView pixels);

Statistics statistics(PixelView pixels);

/// The running sums of `bins`, each including its own bin.
Counts cdf(std::span<const std::uint32_t> bins);

/// The levels that spread the 256 running `sums` evenly over 0 to 255.
Table table(std::span<const std::uint32_t> sums);

/// Writes each pixel's new level to `out`, which is as large as `pixels`.
void apply(PixelView pixels, const Table& levels, std::span<std::uint8_t> out);

/// All the steps in a row, into `out`, which is as large as `pixels`.
void equalize_into(PixelView pixels, std::span<std::uint8_t> out);

/// The same, into a new image.
Pixels equalize(PixelView pixels);

}  // namespace histeq::reference
