/// @file
/// The two functions of CLAHE. The rules for pointers are in lab.cuh.
#pragma once

#include "helpers.cuh"
#include "tiling.hpp"

/// The first half of CLAHE: 256 new levels for each of the `columns` x `rows` tiles that
/// histeq::make_tiling() gives, row after row of tiles, into `tables`. A tile's bins are cut at
/// `limit`. The formulas are in docs/arithmetic.md.
void clahe_tiles(const std::uint8_t* pixels, std::size_t pitch, unsigned width, unsigned height,
                 unsigned columns, unsigned rows, std::uint32_t limit, std::uint8_t* tables,
                 histeq::Launch launch);

/// The second half: each pixel becomes a blend of its levels in the `tables` of the four nearest
/// tiles. Leave the padding between the rows of `out` alone.
void clahe_blend(const std::uint8_t* pixels, std::size_t pitch, unsigned width, unsigned height,
                 unsigned columns, unsigned rows, const std::uint8_t* tables, std::uint8_t* out,
                 std::size_t out_pitch, histeq::Launch launch);
