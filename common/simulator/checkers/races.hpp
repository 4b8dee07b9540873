/// @file
/// The happens-before order inside a launch, and the accesses that it leaves unordered.
#pragma once

#include "common/simulator/executor/state.hpp"

/// @cond
namespace histeq::simulator {

// Records one lane's access. `is_silent` says that a write leaves the memory as it is.
void check_race(Warp& warp, unsigned lane, const Instruction& instruction, Region& region,
                std::size_t offset, bool is_silent);

void order_block(Block& block);
void order_lanes(Warp& warp, Mask lanes);
void order_by_fence(Warp& warp, Scope scope);

// A strong write publishes what its warp has fenced, and a strong read takes that in.
void publish(Warp& warp, const std::uint8_t* flag);
void acquire(Warp& warp, const std::uint8_t* flag);

}  // namespace histeq::simulator
/// @endcond
