/// @file
/// The state behind the stand-in for the CUDA runtime. The other files of this folder define the
/// runtime's functions on it, under NVIDIA's own names. They refuse what an H100 refuses, and
/// tests/hardware/runtime_rules.cu compares the two.
#pragma once

#include <cuda_runtime_api.h>

#include <atomic>
#include <mutex>

#include "common/simulator/device/device.hpp"
#include "common/simulator/runtime/call_site.hpp"
#include "common/simulator/runtime/graph.hpp"
#include "common/simulator/runtime/resources.hpp"

namespace histeq::simulator {

// What CUDA keeps for each thread of the host.
struct HostThread {
  cudaError_t last_error = cudaSuccess;
  // <<<...>>> pushes these, and the kernel's stub pops them. The stub's own line is the kernel's.
  std::vector<std::pair<cudaLaunchConfig_t, Place>> configurations;
  std::optional<Place> launch_site;  // Of the <<<...>>> that is under way.
  cudaStream_t own_stream = nullptr;
  bool has_own_default_stream = false;  // In the call that is under way.
  cudaStreamCaptureMode capture_mode = cudaStreamCaptureModeGlobal;
};

HostThread& this_thread();

struct Capture {
  cudaStream_t origin = nullptr;
  cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
  const HostThread* thread = &this_thread();
  unsigned long long id = 0;
  bool is_spoilt = false;
  bool has_ended = false;
  std::shared_ptr<CUgraph_st> graph = std::make_shared<CUgraph_st>();
};

// A point in a stream's work. During a capture, its tickets are the numbers of the graph's nodes.
struct Moment {
  Tickets last;
  std::shared_ptr<Capture> capture;
};

}  // namespace histeq::simulator

struct CUstream_st : histeq::simulator::Moment {
  bool is_blocking = true;
  histeq::simulator::Tickets before_capture;
  unsigned long long id = 0;
  // Hints, which can be read back but change nothing.
  std::map<cudaStreamAttrID, cudaStreamAttrValue> attributes;
  std::vector<cudaGraphNode_t> last_nodes;  // Lent out by cudaStreamGetCaptureInfo.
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

inline void* pointer_to(std::uint64_t address) { return reinterpret_cast<void*>(address); }

template <class Value>
Value& result_at(Value* pointer) {
  require(pointer != nullptr, "The pointer for the result is null. Give a variable's address.");
  return *pointer;
}

// What a program can set, and a reset takes back.
struct DeviceSettings {
  unsigned flags = cudaDeviceMapHost;
  cudaFuncCache cache = cudaFuncCachePreferNone;
  // In the order of cudaLimit.
  std::array<std::size_t, 7> limits{1024, std::size_t{1} << 20, std::size_t{8} << 20, 2, 2048, 64,
                                    0};
};

struct Runtime {
  std::recursive_mutex mutex;  // guarded() holds it.
  Device device;
  Resources resources;
  CUstream_st default_stream;
  std::map<cudaStream_t, std::unique_ptr<CUstream_st>> streams;
  std::map<cudaGraph_t, std::shared_ptr<CUgraph_st>> graphs;  // Those that the program owns.
  DeviceSettings settings;
  Tickets orphans;  // The last work of blocking streams that were destroyed.
  std::string unsupported;
  std::atomic<cudaError_t> sticky_error = cudaSuccess;
  std::function<void()> on_failure = [] {};

  [[nodiscard]] bool is_whole_program() const { return device.world.simulation.is_whole_program; }
  [[nodiscard]] bool is_managed(const Region& region) const {
    return resources.has(Resource::managed_memory, region.base) ||
           (region.is_variable && region.on_host);
  }
  [[nodiscard]] Place here() const;
  void hold(Resource type, std::uint64_t handle) { resources.add(type, handle, here()); }

  cudaStream_t add_stream();
  CUstream_st& stream(cudaStream_t handle);
  // What new work on the stream has to wait for.
  Tickets frontier(CUstream_st& stream);
  void submit(cudaStream_t handle, Work work);
  // For a call that takes its turn on a stream, but has no work here.
  void take_turn(cudaStream_t handle);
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

void require_device(int device);
// The same as guarded(), for a function that is given a device's number.
cudaError_t on_device(int device, const std::function<void(Runtime&)>& body);

void begin_allocation(void** pointer, std::size_t bytes);
void allocate_device(Runtime& state, void** pointer, std::size_t bytes);
// Zeroed, on pages of its own. Both sides reach it at one address.
Region& allocate_mapped(Runtime& state, std::size_t bytes, const std::string& name);
// If it is not held as that type, the refusal says what does release it.
void require_held(Runtime& state, Resource type, const void* pointer,
                  cudaError_t if_unknown = cudaErrorInvalidValue);

#if CUDART_VERSION >= 13000
// Fails unless all these edges of a graph are of the ordinary kind.
cudaError_t accept_edges(const cudaGraphEdgeData* data, std::size_t count);
#endif

// The memory of a __device__, __constant__ or __managed__ variable.
const Region& find_symbol(const void* symbol);

struct RegisteredKernel {
  std::size_t module = 0;
  const Kernel* kernel = nullptr;
  std::size_t most_dynamic_shared = 0;
};
RegisteredKernel& find_kernel(const void* host_function);
const void* host_function_of(const KernelCall& call);

}  // namespace histeq::simulator
