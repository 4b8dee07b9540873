/// @file
/// The state behind the stand-in for the CUDA runtime. The other files of this folder define the
/// runtime's functions on it, under NVIDIA's own names. They refuse what an H100 refuses, and
/// tests/hardware/runtime_rules.cu compares the two.
#pragma once

#include <cuda_runtime_api.h>

#include "common/simulator/device/device.hpp"
#include "common/simulator/runtime/call_site.hpp"
#include "common/simulator/runtime/resources.hpp"

struct CUgraph_st {
  // Each waits for the nodes with those indices.
  std::vector<std::pair<histeq::simulator::Work, histeq::simulator::Tickets>> nodes;
};

namespace histeq::simulator {

struct Capture {
  cudaStream_t origin = nullptr;
  bool is_relaxed = false;
  bool is_spoilt = false;
  bool has_ended = false;
  CUgraph_st graph = {};
};

// A point in a stream's work. During a capture, its tickets are indices of the graph's nodes.
struct Moment {
  Tickets last;
  std::shared_ptr<Capture> capture;
};

}  // namespace histeq::simulator

struct CUstream_st : histeq::simulator::Moment {
  bool is_blocking = true;
  histeq::simulator::Tickets before_capture;
};

namespace histeq::simulator {

// Makes the runtime call that is under way return this.
struct Refusal {
  cudaError_t error;
  std::string reason;  // A sentence for the student.
};

inline void require(bool holds, std::string_view reason,
                    cudaError_t error = cudaErrorInvalidValue) {
  if (!holds) throw Refusal{error, std::string(reason)};
}

inline std::uint64_t address_of(const void* pointer) {
  return reinterpret_cast<std::uint64_t>(pointer);
}

struct Runtime {
  Device device;
  Resources resources;
  CUstream_st default_stream;
  std::map<cudaStream_t, std::unique_ptr<CUstream_st>> streams;
  Tickets orphans;  // The last work of blocking streams that were destroyed.
  std::string unsupported;
  cudaError_t last_error = cudaSuccess;
  cudaError_t sticky_error = cudaSuccess;
  std::optional<Place> launch_site;  // Of the <<<...>>> that is under way.
  std::function<void()> on_failure = [] {};

  [[nodiscard]] Place here() const;
  void hold(Resource type, std::uint64_t handle) { resources.add(type, handle, here()); }

  CUstream_st& stream(cudaStream_t handle);
  // What new work on the stream has to wait for.
  Tickets frontier(CUstream_st& stream);
  void submit(cudaStream_t handle, Work work);
  void wait_for(cudaStream_t handle);
  void wait_for_all();

  // These spoil the captures that they refuse a call for. The first lets relaxed ones pass.
  void refuse_during_capture();
  void refuse_during_any_capture();
  static void refuse_in(Capture* capture, std::string_view reason, cudaError_t error);
  static void refuse_if_spoilt(const CUstream_st& stream);
};

Runtime& runtime();

// Runs the body of a runtime function, and turns what it throws into that function's result.
cudaError_t guarded(const std::function<void(Runtime&)>& body);

// The memory of a __device__ or __constant__ variable.
const Region& find_symbol(const void* symbol);

struct RegisteredKernel {
  std::size_t module = 0;
  const Kernel* kernel = nullptr;
  std::size_t most_dynamic_shared = 0;
};
RegisteredKernel& find_kernel(const void* host_function);

}  // namespace histeq::simulator
