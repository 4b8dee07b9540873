/// @file
/// The lab header: all that a stage includes. Each algorithm declares its functions in a header of
/// its own, beside this one.
///
/// | Header | Declares |
/// | --- | --- |
/// | equalize.cuh | `gray`, `histogram`, `statistics`, `cdf`, `table`, `apply`, `equalize` |
/// | equalize.cuh | `equalize_frames`, `equalize_batch` |
/// | colour.cuh, deep.cuh | `equalize_colour`, `equalize_deep` |
/// | clahe.cuh | `clahe_tiles`, `clahe_blend` |
/// | edges.cuh | `blur`, `canny`, `hough_lines`, `hough_circles` |
/// | compositor.cuh | `composite` |
/// | helpers.cuh | `blocks_for`, `resident_grid`, `keep` and the other helpers |
/// | tuning.cuh | The helpers that only the fastest kernels need |
///
/// Pointers are device pointers unless a comment says otherwise. Pixels may start at any address,
/// outputs arrive holding garbage, inputs must not change, and an image has 1 to 2^31 - 1 pixels.
#pragma once

#include "clahe.cuh"
#include "colour.cuh"
#include "compositor.cuh"
#include "deep.cuh"
#include "edges.cuh"
#include "equalize.cuh"
#include "helpers.cuh"
#include "tuning.cuh"
