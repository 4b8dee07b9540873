/// @file
/// Colour with vectors and threads, by the rules of reference/equalize/tuned.hpp.
#pragma once

#include "reference/equalize/tuned.hpp"
#include "reference/simd/loops.hpp"

namespace histeq::tuned {

/// Writes the gray or the Y of `count` pixels with 2 to 4 channels; with 2, that is the one beside
/// the alpha. `out` is other memory.
template <class Sample>
void weigh(const Sample* pixels, std::size_t count, unsigned channels, Weights weights, Sample* out,
           unsigned threads);

/// The reverse for Y: writes the same pixels with `levels` in place of their own.
template <class Sample>
void relight(const Sample* pixels, std::size_t count, unsigned channels, const Sample* levels,
             Sample* out, unsigned threads);

/// Equalizes the Y of `count` pixels with 2 to 4 channels.
/// @throws InputError as histogram() does.
template <class Sample>
void equalize_channels(const Sample* pixels, std::size_t count, unsigned channels, Sample* out,
                       unsigned threads);

}  // namespace histeq::tuned
