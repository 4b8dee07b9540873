// Choosing the one device, its settings, and resetting it.
#include <algorithm>

#include "common/simulator/runtime/pools.hpp"
#include "common/simulator/runtime/runtime.hpp"

namespace histeq::simulator {
namespace {

// For the calls that succeed even after a kernel has failed.
cudaError_t answer(int* result, int value) {
  if (result == nullptr) return guarded([&](Runtime&) { result_at(result); });
  *result = value;
  return cudaSuccess;
}

void set_device_flags(Runtime& state, unsigned flags) {
  require((flags & ~cudaDeviceMask) == 0 && std::popcount(flags & cudaDeviceScheduleMask) <= 1,
          "The flags are not those of a device, or name two ways to wait.");
  state.settings.flags = flags | cudaDeviceMapHost;
}

std::size_t& limit_named(Runtime& state, cudaLimit name) {
  require(name < state.settings.limits.size(), "That is not a cudaLimit.");
  return state.settings.limits.at(name);
}

template <class Handle>
void release_all(const Runtime& state, Resource type, cudaError_t (*release)(Handle)) {
  for (const std::uint64_t handle : state.resources.handles(type))
    release(std::bit_cast<Handle>(handle));
}

void reset_device(Runtime& state) {
  // It would take the worker's buffers with it.
  if (!state.is_whole_program()) throw Unsupported("`cudaDeviceReset` in a stage");
  state.wait_for_all();
  for (const auto& [handle, stream] : state.streams) stream->capture = nullptr;
  release_all(state, Resource::texture, cudaDestroyTextureObject);
  release_all(state, Resource::surface, cudaDestroySurfaceObject);
  release_all(state, Resource::executable_graph, cudaGraphExecDestroy);
  release_all(state, Resource::graph, cudaGraphDestroy);
  release_all(state, Resource::event, cudaEventDestroy);
  release_all(state, Resource::stream, cudaStreamDestroy);
  release_all(state, Resource::device_memory, cudaFree);
  release_all(state, Resource::managed_memory, cudaFree);
  release_all(state, Resource::pinned_memory, cudaFreeHost);
  release_all(state, Resource::registration, cudaHostUnregister);
  forget_pools();
  state.device.world.heap.reset(state.device.world.memory);
  state.device.reset_variables();
  state.settings = {};
}

cudaError_t refuse_peer(cudaError_t error) {
  return guarded(
      [&](Runtime&) { require(false, "There is one device, so it has no peer.", error); });
}

}  // namespace

void require_device(int device) {
  require(device == 0, "There is one device, and its number is 0.", cudaErrorInvalidDevice);
}

cudaError_t on_device(int device, const std::function<void(Runtime&)>& body) {
  return guarded([&](Runtime& state) {
    require_device(device);
    body(state);
  });
}

}  // namespace histeq::simulator

using namespace histeq::simulator;

cudaError_t cudaGetDevice(int* device) { return answer(device, 0); }
cudaError_t cudaGetDeviceCount(int* count) { return answer(count, 1); }
cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* /*wishes*/) {
  return answer(device, 0);
}
cudaError_t cudaDriverGetVersion(int* version) { return answer(version, CUDART_VERSION); }
cudaError_t cudaRuntimeGetVersion(int* version) { return answer(version, CUDART_VERSION); }

cudaError_t cudaSetDevice(int device) {
  return on_device(device, [](Runtime&) {});
}

cudaError_t cudaInitDevice(int device, unsigned device_flags, unsigned flags) {
  return on_device(device, [&](Runtime& state) {
    if ((flags & cudaInitDeviceFlagsAreValid) != 0) set_device_flags(state, device_flags);
  });
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return guarded([&](Runtime& state) { set_device_flags(state, flags); });
}

cudaError_t cudaGetDeviceFlags(unsigned* flags) {
  return guarded([&](Runtime& state) { result_at(flags) = state.settings.flags; });
}

cudaError_t cudaDeviceSetLimit(cudaLimit name, std::size_t value) {
  return guarded([&](Runtime& state) {
    require(name != cudaLimitPersistingL2CacheSize || value <= Limits::kPersistingL2Bytes,
            "That is more than persistingL2CacheMaxSize.");
    require(name != cudaLimitMaxL2FetchGranularity || value <= 128, "It is at most 128 bytes.");
    require(name != cudaLimitStackSize || value <= std::size_t{512} << 10,
            "A thread's stack has at most 512 KB.");
    limit_named(state, name) = value;
    if (name == cudaLimitMallocHeapSize) state.device.limit_heap(value);
  });
}

cudaError_t cudaDeviceGetLimit(std::size_t* value, cudaLimit name) {
  return guarded([&](Runtime& state) { result_at(value) = limit_named(state, name); });
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache preference) {
  return guarded([&](Runtime& state) {
    require(preference <= cudaFuncCachePreferEqual, "That is not a cudaFuncCache.");
    state.settings.cache = preference;
  });
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* preference) {
  return guarded([&](Runtime& state) { result_at(preference) = state.settings.cache; });
}

// Banks have been four bytes wide, whatever is asked for, on every GPU after Kepler.
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig /*width*/) {
  return guarded([](Runtime&) {});
}

cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* width) {
  return guarded([&](Runtime&) { result_at(width) = cudaSharedMemBankSizeFourByte; });
}

// No cache is modelled, so none holds anything.
cudaError_t cudaCtxResetPersistingL2Cache() {
  return guarded([](Runtime&) {});
}

// With no profiler attached, these do nothing on a GPU either. Not every toolkit has their header.
extern "C" cudaError_t cudaProfilerStart() { return cudaSuccess; }
extern "C" cudaError_t cudaProfilerStop() { return cudaSuccess; }

// A device is not its own peer.
cudaError_t cudaDeviceCanAccessPeer(int* can, int device, int peer) {
  return on_device(device, [&](Runtime&) {
    require_device(peer);
    result_at(can) = 0;
  });
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned /*flags*/) {
  return refuse_peer(peer == 0 ? cudaErrorPeerAccessUnsupported : cudaErrorInvalidDevice);
}

cudaError_t cudaDeviceDisablePeerAccess(int peer) {
  return on_device(peer, [](Runtime&) {
    require(false, "There is one device, so it has no peer.", cudaErrorPeerAccessNotEnabled);
  });
}

cudaError_t cudaDeviceGetP2PAttribute(int* /*value*/, cudaDeviceP2PAttr /*name*/, int /*from*/,
                                      int /*to*/) {
  return refuse_peer(cudaErrorInvalidDevice);
}

cudaError_t cudaDeviceSynchronize() {
  return guarded([](Runtime& state) {
    state.refuse_during_any_capture();
    state.wait_for_all();
  });
}

cudaError_t cudaDeviceReset() { return guarded(reset_device); }

#if CUDART_VERSION < 13000
cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }
cudaError_t cudaThreadExit() { return cudaDeviceReset(); }
#endif
