/// @file
/// The CPU at its best, with vectors and threads. It gives the same bits as the plain reference,
/// and is what a GPU's speed-up is measured against.
///
/// `Sample` is `std::uint8_t` or `std::uint16_t`. An output is as large as its input, and may be
/// the same memory. `threads` is a limit: a small image uses fewer.
#pragma once

#include "common/image/image.hpp"
#include "reference/equalize/plain.hpp"
#include "reference/simd/rows.hpp"

namespace histeq::tuned {

template <class Sample>
inline constexpr std::size_t kLevelsOf = std::size_t{1} << 8 * sizeof(Sample);

/// How many pixels have each level. @throws InputError for more than kMostPixels.
template <class Sample>
reference::Counts histogram(Rows<const Sample> pixels, unsigned threads);

/// Writes each pixel's entry in `table`, which has one for every level.
template <class Sample>
void apply(std::span<const Sample> pixels, const Sample* table, Sample* out, unsigned threads);

/// As reference::equalize and reference::equalize_deep. @throws InputError as histogram() does.
template <class Sample>
void equalize(std::span<const Sample> pixels, Sample* out, unsigned threads);

}  // namespace histeq::tuned
