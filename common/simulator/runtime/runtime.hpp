/// @file
/// The state behind the stand-in for the CUDA runtime. The other files of this folder define the
/// runtime's functions on it, under NVIDIA's own names.
#pragma once

#include <cuda_runtime_api.h>

#include "common/simulator/executor/state.hpp"
#include "common/simulator/runtime/limits.hpp"
#include "common/simulator/runtime/queue.hpp"

/// @cond
// While a stream is captured, its tickets are indices of the graph's nodes.
struct CUgraph_st {
  std::vector<std::pair<histeq::simulator::Work, histeq::simulator::Tickets>> nodes;
  cudaStream_t origin = nullptr;
};

struct CUevent_st {
  histeq::simulator::Tickets last;
  CUgraph_st* capture = nullptr;
};

struct CUstream_st : CUevent_st {
  bool is_blocking = true;
  histeq::simulator::Tickets before_capture;
};

namespace histeq::simulator {

// Makes the runtime call that is under way return this.
struct Refusal {
  cudaError_t error;
};

inline void require(bool holds, cudaError_t error = cudaErrorInvalidValue) {
  if (!holds) throw Refusal{error};
}

struct Runtime {
  World world;
  Queue queue;
  CUstream_st default_stream;
  std::map<cudaStream_t, std::unique_ptr<CUstream_st>> streams;
  Tickets orphans;            // The last work of blocking streams that were destroyed.
  bool is_observing = false;  // The calls are a stage's, and not the worker's.
  std::size_t described_bytes = 0;
  std::string unsupported;
  cudaError_t last_error = cudaSuccess;
  cudaError_t sticky_error = cudaSuccess;

  CUstream_st& stream(cudaStream_t handle);
  // What new work on the stream has to wait for.
  Tickets frontier(CUstream_st& stream);
  void submit(cudaStream_t handle, Work work);
  std::size_t enqueue(Work work, Tickets after);
  void wait(const Tickets& tickets);
  void wait_for(cudaStream_t handle);
  void wait_for_all();
  void count(Counter counter, std::uint64_t amount = 1) {
    world.counts[Place{}][counter] += amount;
  }
};

Runtime& runtime();

// Runs the body of a runtime function, and turns what it throws into that function's result.
cudaError_t guarded(const std::function<void(Runtime&)>& body);

// The address of a __device__ or __constant__ variable, and its size.
std::pair<std::uint8_t*, std::size_t> find_symbol(const void* symbol);

struct RegisteredKernel {
  Kernel kernel;
  std::size_t most_dynamic_shared = 0;
};
RegisteredKernel& find_kernel(const void* host_function);

inline std::uint64_t address_of(const void* pointer) {
  return reinterpret_cast<std::uint64_t>(pointer);
}
inline std::uint8_t* pointer_to(const Region& region) {
  return reinterpret_cast<std::uint8_t*>(region.base);
}

}  // namespace histeq::simulator
/// @endcond
