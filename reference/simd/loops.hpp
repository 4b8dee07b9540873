/// @file
/// The inner loops. Highway compiles them once for each instruction set.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "reference/simd/rows.hpp"

namespace histeq::tuned {

/// The most pixels that are blended at once, so that their levels stay in the first cache.
inline constexpr unsigned kStripWidth = 2048;

/// Which weights turn a colour into one number.
enum class Weights : std::uint8_t { gray, luma };

/// Those that the loops are compiled for. AVX-512 is as of Ice Lake, and Arm's baseline is NEON.
enum class InstructionSet : std::uint8_t { baseline, avx2, avx512 };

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
  /// Turns a tile's `bins`, which it spoils, into the first entries of its `table`. The bins that
  /// are left out must be empty.
  void (*fill_table)(std::span<std::uint32_t> bins, std::uint32_t area, std::uint32_t limit,
                     Sample* table);
  /// Mixes the upper left, upper right, lower left and lower right `levels` of each pixel.
  void (*blend)(std::array<const Sample*, 4> levels, const float* across, float down,
                std::size_t count, Sample* out);
  /// Lays four `tables` of bytes side by side, so that one word holds a level's four entries.
  void (*interleave)(std::array<const std::uint8_t*, 4> tables, std::uint32_t* corners);
  /// As `blend`, with a pixel's levels in the word of `corners` at its offset plus its own level.
  void (*blend_corners)(const std::uint8_t* pixels, const std::uint32_t* offsets,
                        const std::uint32_t* corners, const float* across, float down,
                        std::size_t count, std::uint8_t* out);
  /// Writes the brightness of pixels with 2 to 4 channels.
  void (*weigh)(const Sample* pixels, std::size_t count, unsigned channels, Weights weights,
                Sample* out);
  /// Gives pixels with 2 to 4 channels a new `brightness`, into `out`, which may be `pixels`.
  void (*relight)(const Sample* pixels, std::size_t count, unsigned channels,
                  const Sample* brightness, Sample* out);
  InstructionSet instruction_set;
};

/// The loops for the best instruction set that this processor has.
template <class Sample>
Loops<Sample> loops();
template <>
Loops<std::uint8_t> loops();
template <>
Loops<std::uint16_t> loops();

/// Makes loops() pass over all that are better than `most`, for a test or a timing.
void limit_instruction_set(InstructionSet most);

}  // namespace histeq::tuned
