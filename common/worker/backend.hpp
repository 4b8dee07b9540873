/// @file
/// All that differs between the two workers. Both call the CUDA runtime; one is linked with
/// NVIDIA's, and the other with the simulator, which can say more about what it saw.
#pragma once

#include "common/worker/protocol.hpp"

namespace histeq::backend {

/// Tells where a buffer lies inside its allocation, and what a stage may do with it.
void describe(const std::uint8_t* first, std::size_t bytes, const std::string& name, Role role);

/// Tells that an allocation is a Launch's scratch memory, and has just been zeroed.
void describe_scratch(const std::uint8_t* first);

/// From here on, CUDA calls are the stage's.
void begin_observing();

/// From here on they are the worker's again.
Observations end_observing(bool count_by_line);

/// Says why a compiled stage could not be loaded, given the loader's words.
Reply explain_unloadable(const std::string& loader_message);

}  // namespace histeq::backend
