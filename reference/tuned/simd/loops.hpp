/// @file
/// The inner loops. Highway compiles them once for each instruction set, and picks at run time.
#pragma once

#include <array>
#include <cstdint>

#include "reference/tuned/rows.hpp"

namespace histeq::tuned {

/// Which weights turn a colour into one number.
enum class Weights : std::uint8_t { gray, luma };

/// Loops over samples of one depth, each on the calling thread. Counts are of pixels.
template <class Sample>
struct Loops {
  /// Adds the pixels to `bins`, which has one for every level.
  void (*count)(Rows<const Sample> pixels, std::uint32_t* bins);
  /// Writes each pixel's entry in `table` to `out`, which may be `pixels`.
  void (*look_up)(const Sample* pixels, std::size_t count, const Sample* table, Sample* out);
  /// The same, past the caches, so that `out` is not fetched only to be overwritten. `out` is
  /// aligned to 64 bytes.
  void (*look_up_streamed)(const Sample* pixels, std::size_t count, const Sample* table,
                           Sample* out);
  /// Mixes the upper left, upper right, lower left and lower right `levels` of each pixel.
  void (*blend)(std::array<const Sample*, 4> levels, const float* across, float down,
                std::size_t count, Sample* out);
  /// Writes the brightness of pixels with 2 to 4 channels.
  void (*weigh)(const Sample* pixels, std::size_t count, unsigned channels, Weights weights,
                Sample* out);
  /// Gives pixels with 2 to 4 channels a new `brightness`, into `out`, which may be `pixels`.
  void (*relight)(const Sample* pixels, std::size_t count, unsigned channels,
                  const Sample* brightness, Sample* out);
};

/// The best that this processor can run.
template <class Sample>
Loops<Sample> loops();

}  // namespace histeq::tuned
