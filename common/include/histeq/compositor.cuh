/// @file
/// The function of the panorama stitcher.
#pragma once

#include "compositor.hpp"
#include "helpers.cuh"

/// Stitches each of `frame_count` frames of `frame_pixels` into a panorama of `panorama_pixels`.
///
/// A channel of a panorama is the sum over its pixel's entries of `trunc(channel * weight)`, or 255
/// if that is more. Alpha is 255. A pixel may have any number of entries, or none, in any order.
///
/// All three pointers are to ordinary **host** memory, and the results must be there when it
/// returns. The map stays the same for a whole session.
void composite(const histeq::Rgba* frames, std::size_t frame_pixels, unsigned frame_count,
               const histeq::MapEntry* map, std::size_t map_entries, histeq::Rgba* panoramas,
               std::size_t panorama_pixels, histeq::Launch launch);
