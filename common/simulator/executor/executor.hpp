/// @file
/// Runs a launch, a warp at a time, in the order that the simulation's seed gives.
#pragma once

#include "common/simulator/executor/state.hpp"

namespace histeq::simulator {

// Throws Fault or Unsupported if the kernel cannot finish.
void run_kernel(const Kernel& kernel, const LaunchShape& shape,
                std::span<const std::uint8_t> parameters, World& world, Footprint& footprint);

// The numbers below `count`, in the order in which such blocks or warps are to run.
std::vector<std::uint32_t> order_of(Grid& grid, std::uint32_t count);

void start_block(Grid& grid, Block& block, std::uint32_t index);

// Returns whether it has finished. If not, some of its lanes are letting others run first.
bool run_block(Block& block);

// Runs a warp until each of its lanes has exited, yielded, or is waiting at a block barrier.
void run_warp(Warp& warp);

}  // namespace histeq::simulator
