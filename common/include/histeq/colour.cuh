/// @file
/// The function of the colour equalizer. The rules for pointers are in lab.cuh.
#pragma once

#include "helpers.cuh"

/// Equalizes `count` pixels of R, G, B bytes on their Y, and keeps their Cr and Cb. The formulas
/// are in docs/arithmetic.md. `rgb` and `out` need not be aligned alike.
void equalize_colour(const std::uint8_t* rgb, std::size_t count, std::uint8_t* out,
                     histeq::Launch launch);
