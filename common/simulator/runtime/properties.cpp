// What the device says of itself. Its attributes and its properties come from one list.
#include "common/simulator/runtime/runtime.hpp"

namespace histeq::simulator {
namespace {

constexpr const char* kBusId = "0000:01:00.0";

class Description {
 public:
  Description() {
    describe_grids();
    describe_memory();
    describe_textures();
    describe_features();
    describe_board();
  }

  [[nodiscard]] const cudaDeviceProp& properties() const { return device_; }

  // What is not listed is a feature that the device lacks, and 0 says so.
  [[nodiscard]] int attribute(cudaDeviceAttr name) const {
    require(name > 0 && name < cudaDevAttrMax, "That is not a cudaDeviceAttr.");
    const auto found = attributes_.find(name);
    return found != attributes_.end() ? found->second : 0;
  }

 private:
  template <class Field>
  void set(cudaDeviceAttr name, Field& field, std::int64_t value) {
    field = static_cast<Field>(value);
    attributes_[name] = static_cast<int>(value);
  }

  // The attributes of an array's entries have consecutive numbers.
  template <std::size_t kCount>
  void set(cudaDeviceAttr first, int (&fields)[kCount], const int (&values)[kCount]) {
    for (std::size_t i = 0; i < kCount; ++i)
      set(static_cast<cudaDeviceAttr>(first + i), fields[i], values[i]);
  }

// CUDA 13 has these as attributes only.
#if CUDART_VERSION >= 13000
#define HISTEQ_SET_OLD(name, field, value) attributes_[name] = value
#else
#define HISTEQ_SET_OLD(name, field, value) set(name, device_.field, value)
#endif

  void describe_grids() {
    constexpr int kThreads = Limits::kThreadsPerBlock;
    set(cudaDevAttrComputeCapabilityMajor, device_.major, Limits::kArchitecture / 10);
    set(cudaDevAttrComputeCapabilityMinor, device_.minor, Limits::kArchitecture % 10);
    set(cudaDevAttrWarpSize, device_.warpSize, kLanes);
    set(cudaDevAttrMaxThreadsPerBlock, device_.maxThreadsPerBlock, kThreads);
    set(cudaDevAttrMaxBlockDimX, device_.maxThreadsDim, {kThreads, kThreads, 64});
    set(cudaDevAttrMaxGridDimX, device_.maxGridSize, {0x7fffffff, 65535, 65535});
    set(cudaDevAttrMultiProcessorCount, device_.multiProcessorCount, limits_.multiprocessors);
    set(cudaDevAttrMaxThreadsPerMultiProcessor, device_.maxThreadsPerMultiProcessor,
        limits_.threads_per_multiprocessor);
    set(cudaDevAttrMaxBlocksPerMultiprocessor, device_.maxBlocksPerMultiProcessor,
        limits_.blocks_per_multiprocessor);
    set(cudaDevAttrMaxRegistersPerBlock, device_.regsPerBlock, 65536);
    set(cudaDevAttrMaxRegistersPerMultiprocessor, device_.regsPerMultiprocessor, 65536);
  }

  void describe_memory() {
    device_.totalGlobalMem = Limits::kMemoryBytes;
    set(cudaDevAttrMaxSharedMemoryPerBlock, device_.sharedMemPerBlock, Limits::kDefaultSharedBytes);
    set(cudaDevAttrMaxSharedMemoryPerBlockOptin, device_.sharedMemPerBlockOptin,
        limits_.shared_per_block);
    set(cudaDevAttrMaxSharedMemoryPerMultiprocessor, device_.sharedMemPerMultiprocessor,
        limits_.shared_per_multiprocessor());
    set(cudaDevAttrReservedSharedMemoryPerBlock, device_.reservedSharedMemPerBlock,
        limits_.shared_reserved_per_block);
    set(cudaDevAttrTotalConstantMemory, device_.totalConstMem, 65536);
    set(cudaDevAttrMaxPitch, device_.memPitch, 0x7fffffff);
    set(cudaDevAttrL2CacheSize, device_.l2CacheSize, Limits::kL2Bytes);
    set(cudaDevAttrMaxPersistingL2CacheSize, device_.persistingL2CacheMaxSize,
        Limits::kPersistingL2Bytes);
    set(cudaDevAttrMaxAccessPolicyWindowSize, device_.accessPolicyMaxWindowSize,
        Limits::kAccessWindowBytes);
  }

  void describe_textures() {
    set(cudaDevAttrTextureAlignment, device_.textureAlignment, Limits::kTextureAlignment);
    set(cudaDevAttrTexturePitchAlignment, device_.texturePitchAlignment,
        Limits::kTexturePitchAlignment);
    set(cudaDevAttrSurfaceAlignment, device_.surfaceAlignment, Limits::kTextureAlignment);
    set(cudaDevAttrMaxTexture1DWidth, device_.maxTexture1D, 131072);
    set(cudaDevAttrMaxTexture1DMipmappedWidth, device_.maxTexture1DMipmap, 32768);
    HISTEQ_SET_OLD(cudaDevAttrMaxTexture1DLinearWidth, maxTexture1DLinear, 1 << 28);
    set(cudaDevAttrMaxTexture1DLayeredWidth, device_.maxTexture1DLayered, {32768, 2048});
    set(cudaDevAttrMaxTexture2DWidth, device_.maxTexture2D, {131072, 65536});
    set(cudaDevAttrMaxTexture2DMipmappedWidth, device_.maxTexture2DMipmap, {32768, 32768});
    set(cudaDevAttrMaxTexture2DLinearWidth, device_.maxTexture2DLinear, {131072, 65000, 2097120});
    set(cudaDevAttrMaxTexture2DGatherWidth, device_.maxTexture2DGather, {32768, 32768});
    set(cudaDevAttrMaxTexture2DLayeredWidth, device_.maxTexture2DLayered, {32768, 32768, 2048});
    set(cudaDevAttrMaxTexture3DWidth, device_.maxTexture3D, {16384, 16384, 16384});
    set(cudaDevAttrMaxTexture3DWidthAlt, device_.maxTexture3DAlt, {8192, 8192, 32768});
    set(cudaDevAttrMaxTextureCubemapWidth, device_.maxTextureCubemap, 32768);
    set(cudaDevAttrMaxTextureCubemapLayeredWidth, device_.maxTextureCubemapLayered, {32768, 2046});
    set(cudaDevAttrMaxSurface1DWidth, device_.maxSurface1D, 32768);
    set(cudaDevAttrMaxSurface1DLayeredWidth, device_.maxSurface1DLayered, {32768, 2048});
    set(cudaDevAttrMaxSurface2DWidth, device_.maxSurface2D, {131072, 65536});
    set(cudaDevAttrMaxSurface2DLayeredWidth, device_.maxSurface2DLayered, {32768, 32768, 2048});
    set(cudaDevAttrMaxSurface3DWidth, device_.maxSurface3D, {16384, 16384, 16384});
    set(cudaDevAttrMaxSurfaceCubemapWidth, device_.maxSurfaceCubemap, 32768);
    set(cudaDevAttrMaxSurfaceCubemapLayeredWidth, device_.maxSurfaceCubemapLayered, {32768, 2046});
  }

  void describe_features() {
    set(cudaDevAttrAsyncEngineCount, device_.asyncEngineCount, 2);
    HISTEQ_SET_OLD(cudaDevAttrGpuOverlap, deviceOverlap, 1);
    set(cudaDevAttrConcurrentKernels, device_.concurrentKernels, 1);
    set(cudaDevAttrCooperativeLaunch, device_.cooperativeLaunch, 1);
    set(cudaDevAttrStreamPrioritiesSupported, device_.streamPrioritiesSupported, 1);
    set(cudaDevAttrComputePreemptionSupported, device_.computePreemptionSupported, 1);
    set(cudaDevAttrGlobalL1CacheSupported, device_.globalL1CacheSupported, 1);
    set(cudaDevAttrLocalL1CacheSupported, device_.localL1CacheSupported, 1);
    set(cudaDevAttrUnifiedAddressing, device_.unifiedAddressing, 1);
    set(cudaDevAttrCanMapHostMemory, device_.canMapHostMemory, 1);
    set(cudaDevAttrHostRegisterSupported, device_.hostRegisterSupported, 1);
    set(cudaDevAttrHostRegisterReadOnlySupported, device_.hostRegisterReadOnlySupported, 1);
    set(cudaDevAttrCanUseHostPointerForRegisteredMem, device_.canUseHostPointerForRegisteredMem, 1);
    set(cudaDevAttrManagedMemory, device_.managedMemory, 1);
    set(cudaDevAttrConcurrentManagedAccess, device_.concurrentManagedAccess, 1);
    set(cudaDevAttrMemoryPoolsSupported, device_.memoryPoolsSupported, 1);
    attributes_[cudaDevAttrMemSyncDomainCount] = 1;
  }

  void describe_board() {
    fmt::format_to_n(device_.name, sizeof(device_.name) - 1, "histeq simulator ({})", limits_.name);
    fmt::format_to_n(device_.uuid.bytes, sizeof(device_.uuid.bytes), "histeq {}", limits_.name);
    set(cudaDevAttrPciBusId, device_.pciBusID, 1);
    set(cudaDevAttrGlobalMemoryBusWidth, device_.memoryBusWidth, limits_.memory_bus_bits);
    HISTEQ_SET_OLD(cudaDevAttrClockRate, clockRate, limits_.clock_kilohertz);
    HISTEQ_SET_OLD(cudaDevAttrMemoryClockRate, memoryClockRate, limits_.memory_clock_kilohertz);
    HISTEQ_SET_OLD(cudaDevAttrSingleToDoublePrecisionPerfRatio, singleToDoublePrecisionPerfRatio,
                   limits_.floats_per_double);
    // It belongs to no NUMA node.
#if CUDART_VERSION >= 13000
    set(cudaDevAttrNumaId, device_.deviceNumaId, -1);
    set(cudaDevAttrHostNumaId, device_.hostNumaId, -1);
#elif CUDART_VERSION >= 12020
    attributes_[cudaDevAttrNumaId] = attributes_[cudaDevAttrHostNumaId] = -1;
#endif
  }
#undef HISTEQ_SET_OLD

  const Limits& limits_ = limits();
  cudaDeviceProp device_{};
  std::map<cudaDeviceAttr, int> attributes_;
};

const Description& description() {
  static const auto* const instance = new Description;
  return *instance;
}

}  // namespace
}  // namespace histeq::simulator

using namespace histeq::simulator;

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* result, int device) {
  return on_device(device, [&](Runtime&) { result_at(result) = description().properties(); });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr name, int device) {
  return on_device(device, [&](Runtime&) { result_at(value) = description().attribute(name); });
}

cudaError_t cudaDeviceGetPCIBusId(char* text, int room, int device) {
  return on_device(device, [&](Runtime&) {
    require(text != nullptr && room > 0, "There is no room for the text.");
    *fmt::format_to_n(text, room - 1, "{}", kBusId).out = '\0';
  });
}

cudaError_t cudaDeviceGetByPCIBusId(int* device, const char* text) {
  return guarded([&](Runtime&) {
    require(text != nullptr, "The text is null.");
    require(std::string_view(text) == kBusId, "No device has that address.",
            cudaErrorInvalidDevice);
    result_at(device) = 0;
  });
}
