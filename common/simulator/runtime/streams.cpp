// Streams, and the host functions that are queued on them.
#include <algorithm>

#include "common/simulator/runtime/runtime.hpp"

namespace histeq::simulator {
namespace {

// A priority promises no order, so it changes nothing here.
constexpr int kLeastPriority = 0;
constexpr int kGreatestPriority = -5;

void set_priority(CUstream_st& stream, int priority) {
  stream.attributes[cudaLaunchAttributePriority].priority =
      std::clamp(priority, kGreatestPriority, kLeastPriority);
}

cudaStreamAttrValue& attribute_of(CUstream_st& stream, cudaStreamAttrID name) {
  require(name == cudaLaunchAttributeAccessPolicyWindow ||
              name == cudaLaunchAttributeSynchronizationPolicy ||
              name == cudaLaunchAttributePriority || name == cudaLaunchAttributeMemSyncDomain ||
              name == cudaLaunchAttributeMemSyncDomainMap,
          "That is not an attribute of a stream.");
  return stream.attributes[name];
}

void check_window(const cudaAccessPolicyWindow& window) {
  require(window.num_bytes <= Limits::kAccessWindowBytes,
          "The window is larger than accessPolicyMaxWindowSize.");
  require(window.hitRatio >= 0 && window.hitRatio <= 1, "The hit ratio lies between 0 and 1.");
}

}  // namespace
}  // namespace histeq::simulator

using namespace histeq::simulator;

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* handle, unsigned flags, int priority) {
  return guarded([&](Runtime& state) {
    require(handle != nullptr && flags <= cudaStreamNonBlocking,
            "It takes the address of a cudaStream_t, and no flag but cudaStreamNonBlocking.");
    cudaStream_t stream = state.add_stream();
    stream->is_blocking = (flags & cudaStreamNonBlocking) == 0;
    set_priority(*stream, priority);
    state.hold(Resource::stream, address_of(stream));
    *handle = stream;
  });
}

cudaError_t cudaStreamCreate(cudaStream_t* handle) { return cudaStreamCreateWithFlags(handle, 0); }
cudaError_t cudaStreamCreateWithFlags(cudaStream_t* handle, unsigned flags) {
  return cudaStreamCreateWithPriority(handle, flags, kLeastPriority);
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  if (least != nullptr) *least = kLeastPriority;
  if (greatest != nullptr) *greatest = kGreatestPriority;
  return cudaSuccess;
}

cudaError_t cudaStreamGetPriority(cudaStream_t handle, int* priority) {
  return guarded([&](Runtime& state) {
    result_at(priority) = state.stream(handle).attributes[cudaLaunchAttributePriority].priority;
  });
}

cudaError_t cudaStreamGetFlags(cudaStream_t handle, unsigned* flags) {
  return guarded([&](Runtime& state) {
    result_at(flags) = state.stream(handle).is_blocking ? cudaStreamDefault : cudaStreamNonBlocking;
  });
}

cudaError_t cudaStreamGetId(cudaStream_t handle, unsigned long long* id) {
  return guarded([&](Runtime& state) { result_at(id) = state.stream(handle).id; });
}

cudaError_t cudaStreamSetAttribute(cudaStream_t handle, cudaStreamAttrID name,
                                   const cudaStreamAttrValue* value) {
  return guarded([&](Runtime& state) {
    CUstream_st& stream = state.stream(handle);
    require(value != nullptr, "The pointer to the value is null.");
    if (name == cudaLaunchAttributeAccessPolicyWindow) check_window(value->accessPolicyWindow);
    attribute_of(stream, name) = *value;
    if (name == cudaLaunchAttributePriority) set_priority(stream, value->priority);
  });
}

cudaError_t cudaStreamGetAttribute(cudaStream_t handle, cudaStreamAttrID name,
                                   cudaStreamAttrValue* value) {
  return guarded(
      [&](Runtime& state) { result_at(value) = attribute_of(state.stream(handle), name); });
}

cudaError_t cudaStreamCopyAttributes(cudaStream_t to, cudaStream_t from) {
  return guarded(
      [&](Runtime& state) { state.stream(to).attributes = state.stream(from).attributes; });
}

// Its work stays queued, and the default stream must still wait for it.
cudaError_t cudaStreamDestroy(cudaStream_t handle) {
  return guarded([&](Runtime& state) {
    const CUstream_st& stream = state.stream(handle);
    require(state.resources.has(Resource::stream, address_of(handle)),
            "The default stream cannot be destroyed.", cudaErrorInvalidResourceHandle);
    if (stream.is_blocking && !stream.capture)
      state.orphans.insert(stream.last.begin(), stream.last.end());
    state.streams.erase(handle);
    state.resources.remove(Resource::stream, address_of(handle));
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t handle) {
  return guarded([&](Runtime& state) {
    state.frontier(state.stream(handle));  // Its refusal of the default stream comes first.
    state.refuse_during_capture();
    state.wait_for(handle);
  });
}

cudaError_t cudaStreamQuery(cudaStream_t handle) { return cudaStreamSynchronize(handle); }

cudaError_t cudaLaunchHostFunc(cudaStream_t handle, cudaHostFn_t function, void* argument) {
  return guarded([&](Runtime& state) {
    require(function != nullptr, "The function is null.");
    state.submit(handle, {.type = Work::Type::host_function,
                          .host_function = HostCall{{function, argument}}});
  });
}

cudaError_t cudaStreamAddCallback(cudaStream_t handle, cudaStreamCallback_t callback,
                                  void* argument, unsigned flags) {
  return guarded([&](Runtime& state) {
    require(callback != nullptr && flags == 0, "The function is null, or the flags are not 0.");
    Runtime::refuse_in(state.stream(handle).capture.get(),
                       "A callback cannot be captured. Use cudaLaunchHostFunc.",
                       cudaErrorStreamCaptureUnsupported);
    state.submit(handle, {.type = Work::Type::host_function,
                          .host_function = [=] { callback(handle, cudaSuccess, argument); }});
  });
}
