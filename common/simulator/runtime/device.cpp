// The device's properties.
#include <algorithm>

#include "common/simulator/runtime/runtime.hpp"

namespace histeq::simulator {

namespace {

std::size_t attribute(cudaDeviceAttr name) {
  switch (name) {
    case cudaDevAttrMaxThreadsPerBlock:
    case cudaDevAttrMaxBlockDimX:
    case cudaDevAttrMaxBlockDimY:
      return Limits::kThreadsPerBlock;
    case cudaDevAttrMaxBlockDimZ:
      return 64;
    case cudaDevAttrMaxGridDimX:
      return 0x7fffffff;
    case cudaDevAttrMaxGridDimY:
    case cudaDevAttrMaxGridDimZ:
      return 65535;
    case cudaDevAttrWarpSize:
      return kLanes;
    case cudaDevAttrMultiProcessorCount:
      return limits().multiprocessors;
    case cudaDevAttrMaxThreadsPerMultiProcessor:
      return limits().threads_per_multiprocessor;
    case cudaDevAttrMaxBlocksPerMultiprocessor:
      return limits().blocks_per_multiprocessor;
    case cudaDevAttrMaxSharedMemoryPerBlock:
      return Limits::kDefaultSharedBytes;
    case cudaDevAttrMaxSharedMemoryPerBlockOptin:
      return limits().shared_per_block;
    case cudaDevAttrMaxSharedMemoryPerMultiprocessor:
      return limits().shared_per_multiprocessor();
    case cudaDevAttrReservedSharedMemoryPerBlock:
      return limits().shared_reserved_per_block;
    case cudaDevAttrMaxRegistersPerBlock:
    case cudaDevAttrMaxRegistersPerMultiprocessor:
    case cudaDevAttrTotalConstantMemory:
      return 65536;
    case cudaDevAttrL2CacheSize:
      return std::size_t{50} << 20;
    case cudaDevAttrTextureAlignment:
      return Limits::kTextureAlignment;
    case cudaDevAttrTexturePitchAlignment:
      return Limits::kTexturePitchAlignment;
    case cudaDevAttrComputeCapabilityMajor:
      return Limits::kArchitecture / 10;
    case cudaDevAttrComputeCapabilityMinor:
      return Limits::kArchitecture % 10;
    case cudaDevAttrComputeMode:
      return cudaComputeModeDefault;
    case cudaDevAttrAsyncEngineCount:
      return 2;
    case cudaDevAttrCooperativeLaunch:
    case cudaDevAttrConcurrentKernels:
    case cudaDevAttrCanMapHostMemory:
    case cudaDevAttrHostRegisterSupported:
    case cudaDevAttrManagedMemory:
    case cudaDevAttrMemoryPoolsSupported:
    case cudaDevAttrUnifiedAddressing:
      return 1;
    default:
      throw Unsupported("device attribute {}", static_cast<int>(name));
  }
}

cudaDeviceProp properties() {
  const auto get = [](cudaDeviceAttr name) { return static_cast<int>(attribute(name)); };
  cudaDeviceProp device{};
  fmt::format_to_n(device.name, sizeof(device.name) - 1, "histeq simulator ({})", limits().name);
  device.totalGlobalMem = Limits::kMemoryBytes;
  device.major = get(cudaDevAttrComputeCapabilityMajor);
  device.minor = get(cudaDevAttrComputeCapabilityMinor);
  device.warpSize = get(cudaDevAttrWarpSize);
  device.multiProcessorCount = get(cudaDevAttrMultiProcessorCount);
  device.maxThreadsPerBlock = get(cudaDevAttrMaxThreadsPerBlock);
  device.maxThreadsPerMultiProcessor = get(cudaDevAttrMaxThreadsPerMultiProcessor);
  device.maxBlocksPerMultiProcessor = get(cudaDevAttrMaxBlocksPerMultiprocessor);
  device.regsPerBlock = device.regsPerMultiprocessor = get(cudaDevAttrMaxRegistersPerBlock);
  device.l2CacheSize = get(cudaDevAttrL2CacheSize);
  device.asyncEngineCount = get(cudaDevAttrAsyncEngineCount);
  device.cooperativeLaunch = device.concurrentKernels = device.canMapHostMemory =
      device.unifiedAddressing = 1;
  device.sharedMemPerBlock = attribute(cudaDevAttrMaxSharedMemoryPerBlock);
  device.sharedMemPerBlockOptin = attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
  device.sharedMemPerMultiprocessor = attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor);
  device.reservedSharedMemPerBlock = attribute(cudaDevAttrReservedSharedMemoryPerBlock);
  device.totalConstMem = attribute(cudaDevAttrTotalConstantMemory);
  device.textureAlignment = attribute(cudaDevAttrTextureAlignment);
  device.texturePitchAlignment = attribute(cudaDevAttrTexturePitchAlignment);
  for (int axis = 0; axis < 3; ++axis) {
    device.maxThreadsDim[axis] = get(static_cast<cudaDeviceAttr>(cudaDevAttrMaxBlockDimX + axis));
    device.maxGridSize[axis] = get(static_cast<cudaDeviceAttr>(cudaDevAttrMaxGridDimX + axis));
  }
  return device;
}

void require_device(int device) {
  require(device == 0, "There is one device, and its number is 0.", cudaErrorInvalidDevice);
}

template <class Value>
cudaError_t answer(Value* result, Value value) {
  *result = value;
  return cudaSuccess;
}

}  // namespace
}  // namespace histeq::simulator

using namespace histeq::simulator;

cudaError_t cudaGetDevice(int* device) { return answer(device, 0); }
cudaError_t cudaGetDeviceCount(int* count) { return answer(count, 1); }
cudaError_t cudaDriverGetVersion(int* version) { return answer(version, CUDART_VERSION); }
cudaError_t cudaRuntimeGetVersion(int* version) { return answer(version, CUDART_VERSION); }
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* result, int device) {
  return guarded([&](Runtime&) {
    require_device(device);
    *result = properties();
  });
}

cudaError_t cudaSetDevice(int device) {
  return guarded([&](Runtime&) { require_device(device); });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr name, int device) {
  return guarded([&](Runtime&) {
    require_device(device);
    *value = static_cast<int>(attribute(name));
  });
}

cudaError_t cudaDeviceSynchronize() {
  return guarded([](Runtime& state) {
    state.refuse_during_any_capture();
    state.wait_for_all();
  });
}
