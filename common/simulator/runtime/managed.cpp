// Hints about managed memory. It never moves here, so they are checked and have no other effect.
#include "common/simulator/runtime/runtime.hpp"

namespace histeq::simulator {
namespace {

const Region& managed_range(const Runtime& state, const void* pointer, std::size_t bytes) {
  const Region* region = state.device.world.memory.find(address_of(pointer));
  require(region != nullptr && state.is_managed(*region),
          "That is not managed memory, which comes from cudaMallocManaged or __managed__.");
  require(bytes <= region->base + region->data.size() - address_of(pointer),
          "The range runs past the end of the allocation. Its size is in bytes.");
  return *region;
}

void require_processor(int device) {
  if (device != cudaCpuDeviceId) require_device(device);
}

void check_prefetch(Runtime& state, const void* pointer, std::size_t bytes, int device,
                    cudaStream_t stream) {
  require_processor(device);
  require(bytes > 0, "The size is 0.");
  managed_range(state, pointer, bytes);
  state.take_turn(stream);
}

bool names_processor(cudaMemoryAdvise advice) {
  return advice == cudaMemAdviseSetPreferredLocation || advice == cudaMemAdviseSetAccessedBy ||
         advice == cudaMemAdviseUnsetAccessedBy;
}

void check_advice(const Runtime& state, const void* pointer, std::size_t bytes,
                  cudaMemoryAdvise advice, int device) {
  require(advice >= cudaMemAdviseSetReadMostly && advice <= cudaMemAdviseUnsetAccessedBy,
          "That is not a cudaMemoryAdvise.");
  if (names_processor(advice)) require_processor(device);
  require(bytes > 0, "The size is 0.");
  managed_range(state, pointer, bytes);
}

#if CUDART_VERSION >= 12020
int processor_at(const cudaMemLocation& location) {
  require(location.type != cudaMemLocationTypeInvalid,
          "The location's type must be set, as to cudaMemLocationTypeDevice.");
  return location.type == cudaMemLocationTypeDevice ? location.id : cudaCpuDeviceId;
}
#endif

}  // namespace
}  // namespace histeq::simulator

using namespace histeq::simulator;
using std::size_t;

cudaError_t cudaStreamAttachMemAsync(cudaStream_t handle, void* pointer, size_t bytes,
                                     unsigned flags) {
  return guarded([&](Runtime& state) {
    const CUstream_st& stream = state.stream(handle);
    const Region& region = managed_range(state, pointer, bytes);
    require(region.base == address_of(pointer) && (bytes == 0 || bytes == region.data.size()),
            "Only a whole allocation can be attached.");
    require(std::has_single_bit(flags) && flags <= cudaMemAttachSingle,
            "The flags must be cudaMemAttachGlobal, cudaMemAttachHost or cudaMemAttachSingle.");
    require(flags != cudaMemAttachSingle || &stream != &state.default_stream,
            "Memory cannot be attached to the default stream alone.");
    state.take_turn(handle);
  });
}

// The forms that take a location came with CUDA 12.2, and took over the plain names in CUDA 13.
#if CUDART_VERSION >= 13000
#define HISTEQ_WITH_LOCATION(name) name
#else
#define HISTEQ_WITH_LOCATION(name) name##_v2

cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes, int device,
                                 cudaStream_t stream) {
  return guarded([&](Runtime& state) { check_prefetch(state, pointer, bytes, device, stream); });
}

cudaError_t cudaMemAdvise(const void* pointer, size_t bytes, cudaMemoryAdvise advice, int device) {
  return guarded([&](Runtime& state) { check_advice(state, pointer, bytes, advice, device); });
}
#endif

#if CUDART_VERSION >= 12020
cudaError_t HISTEQ_WITH_LOCATION(cudaMemPrefetchAsync)(const void* pointer, size_t bytes,
                                                       cudaMemLocation location, unsigned flags,
                                                       cudaStream_t stream) {
  return guarded([&](Runtime& state) {
    require(flags == 0, "The flags must be 0.");
    check_prefetch(state, pointer, bytes, processor_at(location), stream);
  });
}

cudaError_t HISTEQ_WITH_LOCATION(cudaMemAdvise)(const void* pointer, size_t bytes,
                                                cudaMemoryAdvise advice, cudaMemLocation location) {
  return guarded([&](Runtime& state) {
    check_advice(state, pointer, bytes, advice,
                 names_processor(advice) ? processor_at(location) : 0);
  });
}
#endif
#undef HISTEQ_WITH_LOCATION
