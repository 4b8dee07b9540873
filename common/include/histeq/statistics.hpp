/// @file
/// What the reductions compute. Shared by the stages and the CPU reference.
#pragma once

#include <cstddef>
#include <cstdint>

namespace histeq {

/// The number of gray levels in an 8-bit image, and so of bins in its histogram.
inline constexpr unsigned kLevels = 256;

/// The same for a 16-bit image.
inline constexpr unsigned kDeepLevels = 65536;

/// Four exact integers, from which the mean and the variance follow. It has no constructor, so
/// that it can live in shared memory.
struct Statistics {
  std::uint64_t sum;             ///< Of all pixels.
  std::uint64_t sum_of_squares;  ///< Of all pixels.
  std::uint32_t minimum;         ///< The darkest level present.
  std::uint32_t maximum;         ///< The brightest level present.
};

/// The mean level of an image of `count` pixels.
inline double mean(const Statistics& statistics, std::size_t count) {
  return static_cast<double>(statistics.sum) / static_cast<double>(count);
}

/// The population variance of an image of `count` pixels.
inline double variance(const Statistics& statistics, std::size_t count) {
  const double average = mean(statistics, count);
  return static_cast<double>(statistics.sum_of_squares) / static_cast<double>(count) -
         average * average;
}

}  // namespace histeq
