/// @file
/// The measurements of the 2019 course report, made again.
#pragma once

#include "benchmarks/plan.hpp"

namespace histeq {

/// The sizes that it measured, which `bench` takes for every stage too.
inline constexpr std::array<Size, 9> kSizesOf2019{{{500, 413},
                                                   {576, 324},
                                                   {720, 480},
                                                   {800, 534},
                                                   {1920, 1080},
                                                   {1920, 1200},
                                                   {2560, 1600},
                                                   {3584, 2016},
                                                   {3840, 2160}}};

/// The design's kernels, in blocks of 16 by `block_size` / 16. With `transfers`, the image goes
/// from pageable host memory and back. The trial still needs its input.
Trial design_2019_trial(const Target& target, unsigned block_size, bool transfers);

/// Ten runs at each of that report's sizes: the plain CPU code and, on a GPU, the design alone,
/// with its transfers, and at other block sizes. Empty unless `stages` span several labs.
std::vector<Trial> design_2019_trials(const std::vector<Stage>& stages, const Machine& machine,
                                      const Sweep& sweep);

}  // namespace histeq
