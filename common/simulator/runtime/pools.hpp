/// @file
/// Memory that is allocated and freed in the order of a stream or a graph.
#pragma once

#include "common/simulator/runtime/runtime.hpp"

namespace histeq::simulator {

void require_device_pool(const cudaMemPoolProps& properties);

// Puts memory at the address that an allocation node was given when it was made.
void allocate_for_graph(Runtime& state, const Rows& memory);

// The program has given it up, though queued work may still use it.
void disown_device_memory(Runtime& state, std::uint64_t address);

// For a reset of the device.
void forget_pools();

}  // namespace histeq::simulator
