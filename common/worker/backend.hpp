/// @file
/// All that differs between the two workers. Both call the CUDA runtime; one is linked with
/// NVIDIA's, and the other with the simulator, which can say more about what it saw.
#pragma once

#include <cuda_runtime_api.h>

#include "common/worker/protocol.hpp"

namespace histeq::backend {

/// Called once, before any CUDA call.
void start(const WorkerMode& mode);

/// Tells where a buffer lies inside its allocation, and what a stage may do with it.
void describe(const std::uint8_t* first, std::size_t bytes, const std::string& name, Role role);

/// Tells that an allocation is a Launch's scratch memory, and has just been zeroed.
void describe_scratch(const std::uint8_t* first);

/// Tells whether CUDA calls are now a stage's, or the worker's own.
void set_stages_turn(bool is_stages_turn);

/// Tells that the stages have returned, and that their caller would wait for these streams alone.
void expect_work_on(const std::vector<cudaStream_t>& streams);

/// In place of the stages: does again what the logbook says that they did in another process.
void replay(std::size_t journal_bytes);

/// Starts the counts and the findings afresh.
void begin_observing(const CallOptions& options);

/// Adds them to the reply.
void end_observing(const CallOptions& options, Reply& reply);

/// Says why a compiled stage could not be loaded, given the loader's words.
Reply explain_unloadable(const std::string& loader_message);

}  // namespace histeq::backend
