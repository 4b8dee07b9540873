/// @file
/// Runs a launch, a warp at a time, always in the same order.
#pragma once

#include "common/simulator/executor/state.hpp"

/// @cond
namespace histeq::simulator {

// Throws Fault or Unsupported if the kernel cannot finish.
void run_kernel(const Kernel& kernel, const LaunchShape& shape,
                std::span<const std::uint8_t> parameters, World& world, Footprint& footprint);

// Runs a warp until each of its lanes has exited, yielded, or is waiting at a block barrier.
void run_warp(Warp& warp);

}  // namespace histeq::simulator
/// @endcond
