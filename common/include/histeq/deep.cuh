/// @file
/// The function of the 16-bit equalizer. The rules for pointers are in lab.cuh.
#pragma once

#include "helpers.cuh"
#include "statistics.hpp"

/// Equalizes `count` 16-bit pixels over 65,536 levels. With `darkest` and `rest` as in table(),
/// level v becomes `(2 * 65535 * (sums[v] - darkest) + rest) / (2 * rest)`, in 64-bit integers. If
/// `rest` is 0, every level stays what it is. The pixels may start at any even address.
void equalize_deep(const std::uint16_t* pixels, std::size_t count, std::uint16_t* out,
                   histeq::Launch launch);
