/// @file
/// Equalization of 16-bit gray on the CPU.
#pragma once

#include "reference/equalize/plain.hpp"

namespace histeq::reference {

using DeepPixels = std::vector<std::uint16_t>;    ///< A 16-bit gray image, or a table for one.
using DeepView = std::span<const std::uint16_t>;  ///< One that belongs to the caller.

/// The levels that spread 65,536 running `sums` evenly over 0 to 65,535.
DeepPixels deep_table(std::span<const std::uint32_t> sums);

/// Histogram, cdf, table and apply, with 65,536 bins.
DeepPixels equalize_deep(DeepView pixels);

}  // namespace histeq::reference
