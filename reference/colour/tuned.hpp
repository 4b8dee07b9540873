/// @file
/// Colour with vectors and threads, by the rules of reference/equalize/tuned.hpp.
#pragma once

#include "reference/equalize/tuned.hpp"

namespace histeq::tuned {

/// Writes the gray of `count` pixels with 2 to 4 channels. `out` is other memory.
template <class Sample>
void gray(const Sample* pixels, std::size_t count, unsigned channels, Sample* out,
          unsigned threads);

/// Writes the channel that is equalized: the Y of a colour, or the gray beside an alpha.
template <class Sample>
void brightness(const Sample* pixels, std::size_t count, unsigned channels, Sample* out,
                unsigned threads);

/// The reverse of brightness(): writes the same pixels with `levels` in place of their own.
template <class Sample>
void relight(const Sample* pixels, std::size_t count, unsigned channels, const Sample* levels,
             Sample* out, unsigned threads);

/// Equalizes the brightness() of `count` pixels with 2 to 4 channels.
/// @throws InputError as histogram() does.
template <class Sample>
void equalize_channels(const Sample* pixels, std::size_t count, unsigned channels, Sample* out,
                       unsigned threads);

}  // namespace histeq::tuned
