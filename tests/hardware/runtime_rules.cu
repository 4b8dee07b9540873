// What the runtime refuses, and with which error: as an H100 with CUDA 13.0 answered. This stage
// prints each rule that does not hold, and then how many it tried.
#include <array>
#include <cstdlib>
#include <cstring>
#include <histeq/lab.cuh>
#include <initializer_list>

namespace {

constexpr std::size_t kBytes = 4096;

__constant__ std::uint8_t symbol[64];
__global__ void nothing() {}
__global__ void __launch_bounds__(64) bounded() {}

std::uint8_t *device, *pinned, *registered, *managed, *pageable;
void* made;
cudaStream_t stream, other, spare;
cudaEvent_t event, untimed;
cudaGraph_t graph;
cudaGraphExec_t executable;
cudaDeviceProp properties;
cudaGraphNode_t node, second;
cudaGraphExecUpdateResultInfo update;
cudaMemPool_t pool;
cudaPitchedPtr volume;
cudaArray_t array;
cudaStreamAttrValue attribute;
std::size_t size;
unsigned flags;
int number;
float milliseconds;
unsigned tried = 0;

// A rule may free or spoil any of these, so each gets its own.
void begin_rule(unsigned stream_flags = cudaStreamDefault) {
  cudaDeviceSynchronize();
  cudaGetLastError();
  registered = static_cast<std::uint8_t*>(std::aligned_alloc(kBytes, 2 * kBytes));
  pageable = registered + kBytes;
  HISTEQ_CHECK(cudaMalloc(&device, kBytes));
  HISTEQ_CHECK(cudaMallocHost(&pinned, kBytes));
  HISTEQ_CHECK(cudaMallocManaged(&managed, kBytes));
  HISTEQ_CHECK(cudaHostRegister(registered, kBytes, 0));
  HISTEQ_CHECK(cudaStreamCreateWithFlags(&stream, stream_flags));
  HISTEQ_CHECK(cudaStreamCreate(&other));
  HISTEQ_CHECK(cudaEventCreate(&event));
  HISTEQ_CHECK(cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming));
}

void compare(cudaError_t expected, cudaError_t actual, const char* calls) {
  ++tried;
  // CUDA 13 gives the second for a launch's shape, and the versions before it the first.
  if (actual == cudaErrorInvalidConfiguration) actual = cudaErrorInvalidValue;
  if (actual != expected)
    std::printf("%s: %s, and not %s\n", calls, cudaGetErrorName(actual),
                cudaGetErrorName(expected));
}

cudaError_t texture(void* memory, int bits, cudaTextureFilterMode filter,
                    cudaTextureReadMode read) {
  cudaResourceDesc resource{.resType = cudaResourceTypeLinear};
  resource.res.linear = {memory,
                         cudaCreateChannelDesc(bits, 0, 0, 0, cudaChannelFormatKindUnsigned), 256};
  cudaTextureDesc reading{};
  reading.filterMode = filter;
  reading.readMode = read;
  cudaTextureObject_t object = 0;
  return cudaCreateTextureObject(&object, &resource, &reading, nullptr);
}

cudaError_t make_array(cudaExtent extent, unsigned array_flags = 0,
                       std::array<int, 3> bits = {32}) {
  const cudaChannelFormatDesc format{bits[0], bits[1], bits[2], 0, cudaChannelFormatKindFloat};
  return cudaMalloc3DArray(&array, &format, extent, array_flags);
}

// Into an array of 4 x 4 x 4 floats.
cudaError_t fill_volume(std::size_t pitch, std::size_t rows, cudaExtent extent) {
  make_array({4, 4, 4});
  cudaMemcpy3DParms copy{};
  copy.srcPtr = {pageable, pitch, 4, rows};
  copy.dstArray = array;
  copy.extent = extent;
  copy.kind = cudaMemcpyHostToDevice;
  return cudaMemcpy3D(&copy);
}

void capture(cudaStreamCaptureMode mode, unsigned stream_flags) {
  begin_rule(stream_flags);
  HISTEQ_CHECK(cudaStreamBeginCapture(stream, mode));
  nothing<<<1, 1, 0, stream>>>();
}

void ignore(void* /*argument*/) {}
void ignore_status(cudaStream_t /*stream*/, cudaError_t /*status*/, void* /*argument*/) {}

// So that a value can be a rule.
cudaError_t holds(bool is_true) { return is_true ? cudaSuccess : cudaErrorUnknown; }

cudaError_t prefetch(const void* memory, std::size_t bytes, int processor) {
#if CUDART_VERSION >= 13000
  const auto type =
      processor == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice;
  return cudaMemPrefetchAsync(memory, bytes, {type, processor}, 0, stream);
#else
  return cudaMemPrefetchAsync(memory, bytes, processor, stream);
#endif
}

cudaError_t advise(const void* memory, std::size_t bytes, cudaMemoryAdvise advice) {
#if CUDART_VERSION >= 13000
  return cudaMemAdvise(memory, bytes, advice, {cudaMemLocationTypeDevice, 0});
#else
  return cudaMemAdvise(memory, bytes, advice, 0);
#endif
}

cudaError_t add_edge(cudaGraphNode_t from, cudaGraphNode_t to) {
#if CUDART_VERSION >= 13000
  return cudaGraphAddDependencies(graph, &from, &to, nullptr, 1);
#else
  return cudaGraphAddDependencies(graph, &from, &to, 1);
#endif
}

// A new graph, in which `second` waits for `node`. Both are empty.
void two_nodes() {
  HISTEQ_CHECK(cudaGraphCreate(&graph, 0));
  HISTEQ_CHECK(cudaGraphAddEmptyNode(&node, graph, nullptr, 0));
  HISTEQ_CHECK(cudaGraphAddEmptyNode(&second, graph, &node, 1));
}

cudaError_t add_kernel(unsigned threads) {
  const cudaKernelNodeParams launch{reinterpret_cast<void*>(nothing), 1, threads};
  return cudaGraphAddKernelNode(&node, graph, nullptr, 0, &launch);
}

cudaError_t add_fill(void* memory, unsigned element_bytes) {
  const cudaMemsetParams fill{memory, 0, 1, element_bytes, 16, 1};
  return cudaGraphAddMemsetNode(&node, graph, nullptr, 0, &fill);
}

cudaError_t add_host(cudaHostFn_t function) {
  const cudaHostNodeParams call{function, nullptr};
  return cudaGraphAddHostNode(&node, graph, nullptr, 0, &call);
}

// Of several calls, the last one's result counts.
#define EXPECT(error, ...) (begin_rule(), compare(error, (__VA_ARGS__), #__VA_ARGS__))

// The results in a strict capture, in a relaxed one, and in a strict one of a stream that does not
// block; and that of ending the first.
#define DURING_CAPTURE(strict, relaxed, not_blocking, at_end, ...) \
  during_capture(strict, relaxed, not_blocking, at_end, [] { return (__VA_ARGS__); }, #__VA_ARGS__)

void during_capture(cudaError_t strict, cudaError_t relaxed, cudaError_t not_blocking,
                    cudaError_t at_end, cudaError_t (*call)(), const char* text) {
  for (const auto mode : {cudaStreamCaptureModeGlobal, cudaStreamCaptureModeThreadLocal}) {
    capture(mode, cudaStreamDefault);
    compare(strict, call(), text);
    compare(at_end, cudaStreamEndCapture(stream, &graph), text);
  }
  capture(cudaStreamCaptureModeRelaxed, cudaStreamDefault);
  compare(relaxed, call(), text);
  cudaStreamEndCapture(stream, &graph);
  capture(cudaStreamCaptureModeGlobal, cudaStreamNonBlocking);
  compare(not_blocking, call(), text);
  cudaStreamEndCapture(stream, &graph);
}

// Only ordinary host memory is refused where the direction says device.
void try_directions() {
  begin_rule();
  for (const auto kind : {cudaMemcpyHostToHost, cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost,
                          cudaMemcpyDeviceToDevice, cudaMemcpyDefault}) {
    const bool to_device = kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice;
    const bool from_device = kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice;
    const auto result = [&](const void* to, const void* from) {
      return (to_device && to == pageable) || (from_device && from == pageable)
                 ? cudaErrorInvalidValue
                 : cudaSuccess;
    };
    for (std::uint8_t* one : {device, pinned, managed, pageable}) {
      for (std::uint8_t* two : {device, pinned, managed, pageable})
        compare(result(one, two), cudaMemcpy(one, two + 64, 16, kind), "cudaMemcpy");
      const bool is_default = kind == cudaMemcpyDefault;
      compare(to_device || is_default ? result(device, one) : cudaErrorInvalidMemcpyDirection,
              cudaMemcpyToSymbol(symbol, one, 16, 0, kind), "cudaMemcpyToSymbol");
      compare(from_device || is_default ? result(one, device) : cudaErrorInvalidMemcpyDirection,
              cudaMemcpyFromSymbol(one, symbol, 16, 0, kind), "cudaMemcpyFromSymbol");
    }
  }
}

// clang-format off
void try_memory() {
  EXPECT(cudaSuccess, cudaFree(device));
  EXPECT(cudaErrorInvalidValue, cudaFree(device + 16));
  EXPECT(cudaErrorInvalidValue, cudaFree(pinned));
  EXPECT(cudaErrorInvalidValue, cudaFree(pinned + 16));
  EXPECT(cudaErrorInvalidValue, cudaFree(registered));
  EXPECT(cudaErrorInvalidValue, cudaFree(registered + 16));
  EXPECT(cudaSuccess, cudaFree(managed));
  EXPECT(cudaErrorInvalidValue, cudaFree(pageable));
  EXPECT(cudaSuccess, cudaFree(nullptr));
  EXPECT(cudaErrorInvalidValue, cudaFreeHost(device));
  EXPECT(cudaErrorInvalidValue, cudaFreeHost(device + 16));
  EXPECT(cudaSuccess, cudaFreeHost(pinned));
  EXPECT(cudaErrorInvalidValue, cudaFreeHost(pinned + 16));
  EXPECT(cudaErrorInvalidValue, cudaFreeHost(registered));
  EXPECT(cudaErrorInvalidValue, cudaFreeHost(registered + 16));
  EXPECT(cudaErrorInvalidValue, cudaFreeHost(managed));
  EXPECT(cudaErrorInvalidValue, cudaFreeHost(pageable));
  EXPECT(cudaSuccess, cudaFreeHost(nullptr));
  EXPECT(cudaErrorInvalidValue, cudaHostUnregister(device));
  EXPECT(cudaErrorInvalidValue, cudaHostUnregister(device + 16));
  EXPECT(cudaErrorInvalidValue, cudaHostUnregister(pinned));
  EXPECT(cudaErrorInvalidValue, cudaHostUnregister(pinned + 16));
  EXPECT(cudaSuccess, cudaHostUnregister(registered));
  EXPECT(cudaErrorInvalidValue, cudaHostUnregister(registered + 16));
  EXPECT(cudaErrorInvalidValue, cudaHostUnregister(managed));
  EXPECT(cudaErrorHostMemoryNotRegistered, cudaHostUnregister(pageable));
  EXPECT(cudaErrorInvalidValue, cudaHostUnregister(nullptr));
  EXPECT(cudaSuccess, cudaFreeAsync(device, stream));
  EXPECT(cudaErrorInvalidValue, cudaFreeAsync(pinned, stream));
  EXPECT(cudaErrorNotSupported, cudaFreeAsync(managed, stream));
  EXPECT(cudaErrorInvalidValue, cudaFreeAsync(pageable, stream));
  EXPECT(cudaErrorInvalidValue, cudaFree(device), cudaFree(device));
  EXPECT(cudaSuccess, cudaMallocAsync(&made, 16, stream), cudaFree(made));
  EXPECT(cudaErrorInvalidValue, cudaHostRegister(device, 64, 0));
  EXPECT(cudaErrorInvalidValue, cudaHostRegister(pinned, 64, 0));
  EXPECT(cudaErrorHostMemoryAlreadyRegistered, cudaHostRegister(registered, 64, 0));
  EXPECT(cudaErrorHostMemoryAlreadyRegistered, cudaHostRegister(registered + 16, 64, 0));
  EXPECT(cudaErrorInvalidValue, cudaHostRegister(managed, 64, 0));
  EXPECT(cudaErrorInvalidValue, cudaHostRegister(nullptr, 64, 0));
  EXPECT(cudaErrorInvalidValue, cudaHostRegister(pageable, 0, 0));
  EXPECT(cudaSuccess, cudaHostRegister(pageable, 64, 0), cudaHostRegister(pageable + 64, 64, 0));
  EXPECT(cudaErrorInvalidValue, cudaHostRegister(pageable, 64, 1024));
  EXPECT(cudaSuccess, cudaMalloc(&made, 0));
  EXPECT(cudaErrorInvalidValue, cudaMalloc(static_cast<void**>(nullptr), 16));
  EXPECT(cudaErrorMemoryAllocation, cudaMalloc(&made, ~std::size_t{0} / 4));
  EXPECT(cudaSuccess, cudaMallocHost(&made, 0));
  EXPECT(cudaSuccess, cudaMallocManaged(&made, 0));
  EXPECT(cudaErrorInvalidValue, cudaMallocManaged(&made, 16, 0));
  EXPECT(cudaErrorInvalidValue, cudaHostAlloc(&made, 16, 1024));
  EXPECT(cudaErrorInvalidValue, cudaHostGetDevicePointer(&made, pageable, 0));
  EXPECT(cudaErrorInvalidValue, cudaHostGetDevicePointer(&made, device, 0));
  EXPECT(cudaSuccess, cudaHostGetDevicePointer(&made, pinned, 0));
  EXPECT(cudaErrorInvalidMemcpyDirection, cudaMemcpy(device, pinned, 16, static_cast<cudaMemcpyKind>(7)));
  EXPECT(cudaErrorInvalidValue, cudaMemcpy(nullptr, pinned, 16, cudaMemcpyDefault));
  EXPECT(cudaErrorInvalidValue, cudaMemcpy(device, nullptr, 16, cudaMemcpyHostToDevice));
  EXPECT(cudaSuccess, cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyDefault));
  EXPECT(cudaErrorInvalidPitchValue, cudaMemcpy2D(device, 8, pinned, 16, 16, 2, cudaMemcpyDefault));
  EXPECT(cudaErrorInvalidValue, cudaMemcpy2D(device, 8, pinned, 16, 16, 1, cudaMemcpyDefault));
  EXPECT(cudaErrorInvalidValue, cudaMemset2D(device, 8, 0, 16, 2));
  EXPECT(cudaErrorInvalidValue, cudaMemset(pageable, 0, 16));
  EXPECT(cudaSuccess, cudaMemset(pinned, 0, 16));
  EXPECT(cudaSuccess, cudaMemset(registered, 0, 16));
  EXPECT(cudaErrorInvalidValue, cudaMemset(nullptr, 0, 16));
  EXPECT(cudaErrorInvalidValue, cudaMemcpyToSymbol(symbol, pinned, 65));
  EXPECT(cudaErrorInvalidValue, cudaMemcpyToSymbol(symbol, pinned, 16, 60));
  EXPECT(cudaErrorInvalidSymbol, cudaMemcpyToSymbol("symbol", pinned, 16));
  EXPECT(cudaErrorInvalidValue, cudaMemcpy(symbol, pinned, 16, cudaMemcpyHostToDevice));
}

void try_launches_and_handles() {
  EXPECT(cudaErrorInvalidValue, nothing<<<0, 32>>>(), cudaGetLastError());
  EXPECT(cudaErrorInvalidValue, nothing<<<1, 0>>>(), cudaGetLastError());
  EXPECT(cudaErrorInvalidValue, nothing<<<1, 1025>>>(), cudaGetLastError());
  EXPECT(cudaErrorInvalidValue, nothing<<<1, dim3(1, 1, 65)>>>(), cudaGetLastError());
  EXPECT(cudaErrorInvalidValue, nothing<<<dim3(1, 65536), 1>>>(), cudaGetLastError());
  EXPECT(cudaErrorInvalidValue, nothing<<<1, 1, 49153>>>(), cudaGetLastError());
  EXPECT(cudaErrorInvalidValue, bounded<<<1, 128>>>(), cudaGetLastError());
  EXPECT(cudaErrorCooperativeLaunchTooLarge, cudaLaunchCooperativeKernel(reinterpret_cast<const void*>(nothing), 100000, 1024, nullptr));
  EXPECT(cudaErrorInvalidValue, cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20));
  EXPECT(cudaErrorInvalidValue, cudaFuncSetAttribute(nothing, cudaFuncAttributePreferredSharedMemoryCarveout, 101));
  EXPECT(cudaErrorInvalidValue, cudaOccupancyMaxActiveBlocksPerMultiprocessor(&number, nothing, 0, 0));
  EXPECT(cudaSuccess, cudaOccupancyMaxActiveBlocksPerMultiprocessor(&number, nothing, 2048, 0));
  EXPECT(cudaErrorInvalidDevice, cudaSetDevice(99));
  EXPECT(cudaErrorInvalidDevice, cudaGetDeviceProperties(&properties, 99));
  EXPECT(cudaErrorInvalidDevice, cudaDeviceGetAttribute(&number, cudaDevAttrWarpSize, 99));
  EXPECT(cudaErrorInvalidValue, cudaStreamCreateWithFlags(&spare, 64));
  EXPECT(cudaErrorInvalidResourceHandle, cudaStreamDestroy(nullptr));
  EXPECT(cudaErrorInvalidValue, cudaEventCreateWithFlags(&event, 64));
  EXPECT(cudaErrorInvalidResourceHandle, cudaEventDestroy(nullptr));
  EXPECT(cudaErrorInvalidResourceHandle, cudaEventRecord(nullptr));
  EXPECT(cudaErrorInvalidResourceHandle, cudaEventSynchronize(nullptr));
  EXPECT(cudaSuccess, cudaEventSynchronize(event));
  EXPECT(cudaSuccess, cudaStreamWaitEvent(stream, event));
  EXPECT(cudaErrorInvalidResourceHandle, cudaStreamWaitEvent(stream, nullptr));
  EXPECT(cudaErrorInvalidValue, cudaStreamWaitEvent(stream, event, 64));
  EXPECT(cudaErrorInvalidResourceHandle, cudaEventElapsedTime(&milliseconds, event, event));
  EXPECT(cudaErrorInvalidResourceHandle, cudaEventRecord(untimed), cudaDeviceSynchronize(), cudaEventElapsedTime(&milliseconds, untimed, untimed));
  EXPECT(cudaSuccess, cudaEventRecord(event), cudaDeviceSynchronize(), cudaEventElapsedTime(&milliseconds, event, event));
  EXPECT(cudaErrorInvalidValue, cudaGraphLaunch(nullptr, stream));
  EXPECT(cudaErrorInvalidValue, cudaGraphInstantiate(&executable, nullptr, 0));
  EXPECT(cudaErrorInvalidValue, cudaGraphDestroy(nullptr));
  EXPECT(cudaErrorInvalidValue, cudaGraphExecDestroy(nullptr));
  EXPECT(cudaErrorIllegalState, cudaStreamEndCapture(stream, &graph));
  EXPECT(cudaErrorStreamCaptureUnsupported, cudaStreamBeginCapture(nullptr, cudaStreamCaptureModeGlobal));
  EXPECT(cudaErrorInvalidValue, texture(device + 1, 8, cudaFilterModePoint, cudaReadModeElementType));
  EXPECT(cudaErrorInvalidValue, texture(device + 32, 8, cudaFilterModePoint, cudaReadModeElementType));
  EXPECT(cudaSuccess, texture(pageable, 8, cudaFilterModePoint, cudaReadModeElementType));
  EXPECT(cudaSuccess, texture(pinned, 8, cudaFilterModePoint, cudaReadModeElementType));
  EXPECT(cudaErrorInvalidFilterSetting, texture(device, 8, cudaFilterModeLinear, cudaReadModeElementType));
  EXPECT(cudaErrorInvalidNormSetting, texture(device, 32, cudaFilterModePoint, cudaReadModeNormalizedFloat));
  EXPECT(cudaErrorInvalidChannelDescriptor, texture(device, 0, cudaFilterModePoint, cudaReadModeElementType));
  EXPECT(cudaSuccess, cudaDestroyTextureObject(0));
}

void try_arrays() {
  EXPECT(cudaErrorInvalidValue, make_array({0, 4, 0}));
  EXPECT(cudaErrorInvalidValue, make_array({200000, 4, 0}));
  EXPECT(cudaErrorInvalidValue, make_array({4, 0, 4}));
  EXPECT(cudaErrorInvalidValue, make_array({4, 4, 0}, cudaArrayLayered));
  EXPECT(cudaErrorInvalidValue, make_array({4, 4, 5}, cudaArrayCubemap));
  EXPECT(cudaErrorInvalidValue, make_array({4, 3, 6}, cudaArrayCubemap));
  EXPECT(cudaErrorInvalidValue, make_array({4, 4, 4}, cudaArrayTextureGather));
  EXPECT(cudaErrorInvalidChannelDescriptor, make_array({4, 4, 0}, 0, {8}));
  EXPECT(cudaErrorInvalidChannelDescriptor, make_array({4, 4, 0}, 0, {16, 32}));
  EXPECT(cudaErrorInvalidChannelDescriptor, make_array({4, 4, 0}, 0, {32, 32, 32}));
  EXPECT(cudaErrorInvalidValue, make_array({4, 4, 0}), cudaMemcpy2DToArray(array, 0, 0, pageable, 32, 32, 4, cudaMemcpyHostToDevice));
  EXPECT(cudaErrorInvalidValue, make_array({4, 4, 0}), cudaMemcpy2DToArray(array, 0, 1, pageable, 16, 16, 4, cudaMemcpyHostToDevice));
  EXPECT(cudaErrorInvalidMemcpyDirection, make_array({4, 4, 0}), cudaMemcpy2DToArray(array, 0, 0, pageable, 16, 16, 4, cudaMemcpyDeviceToHost));
  EXPECT(cudaErrorInvalidMemcpyDirection, make_array({4, 4, 0}), cudaMemcpy2DFromArray(pageable, 16, array, 0, 0, 16, 4, cudaMemcpyHostToDevice));
  EXPECT(cudaSuccess, fill_volume(16, 4, {4, 4, 4}));
  EXPECT(cudaSuccess, fill_volume(16, 4, {4, 4, 0}));
  EXPECT(cudaErrorInvalidValue, fill_volume(16, 4, {16, 4, 4}));
  EXPECT(cudaErrorInvalidValue, fill_volume(4, 4, {4, 4, 4}));
  EXPECT(cudaErrorInvalidPitchValue, fill_volume(16, 3, {4, 4, 4}));
  EXPECT(cudaSuccess, cudaFreeArray(nullptr));
}

void try_settings() {
  EXPECT(cudaErrorInvalidValue, cudaDeviceGetAttribute(&number, static_cast<cudaDeviceAttr>(0), 0));
  EXPECT(cudaErrorInvalidValue, cudaDeviceGetAttribute(nullptr, cudaDevAttrWarpSize, 0));
  EXPECT(cudaSuccess, cudaGetDeviceProperties(&properties, 0), cudaDeviceGetAttribute(&number, cudaDevAttrMaxTexture2DLayeredLayers, 0), holds(number == 2048 && properties.maxTexture2DLayered[2] == number));
  EXPECT(cudaErrorInvalidValue, cudaGetDeviceCount(nullptr));
  EXPECT(cudaSuccess, cudaSetDeviceFlags(cudaDeviceScheduleAuto | cudaDeviceMapHost));
  EXPECT(cudaErrorInvalidValue, cudaSetDeviceFlags(1 << 20));
  EXPECT(cudaErrorInvalidValue, cudaSetDeviceFlags(cudaDeviceScheduleSpin | cudaDeviceScheduleYield));
  EXPECT(cudaSuccess, cudaGetDeviceFlags(&flags), holds(flags == cudaDeviceMapHost));
  EXPECT(cudaSuccess, cudaDeviceGetLimit(&size, cudaLimitMallocHeapSize), holds(size == 8 << 20));
  EXPECT(cudaSuccess, cudaDeviceSetLimit(cudaLimitStackSize, 2048), cudaDeviceGetLimit(&size, cudaLimitStackSize), holds(size == 2048));
  EXPECT(cudaErrorInvalidValue, cudaDeviceSetLimit(cudaLimitStackSize, 1 << 20));
  EXPECT(cudaErrorInvalidValue, cudaDeviceSetLimit(cudaLimitMaxL2FetchGranularity, 256));
  EXPECT(cudaErrorInvalidValue, cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, 1 << 30));
  EXPECT(cudaSuccess, cudaDeviceSetCacheConfig(cudaFuncCachePreferNone));
  EXPECT(cudaSuccess, cudaCtxResetPersistingL2Cache());
  EXPECT(cudaSuccess, cudaDeviceCanAccessPeer(&number, 0, 0), holds(number == 0));
  EXPECT(cudaErrorInvalidDevice, cudaDeviceCanAccessPeer(&number, 0, 99));
  EXPECT(cudaErrorPeerAccessUnsupported, cudaDeviceEnablePeerAccess(0, 0));
  EXPECT(cudaErrorPeerAccessNotEnabled, cudaDeviceDisablePeerAccess(0));
  EXPECT(cudaSuccess, cudaMemcpyPeer(device, 0, device + 64, 0, 16));
  EXPECT(cudaErrorInvalidDevice, cudaMemcpyPeer(device, 99, device + 64, 0, 16));
  EXPECT(cudaSuccess, cudaOccupancyAvailableDynamicSMemPerBlock(&size, nothing, 1, 32), holds(size == 48 << 10));
  EXPECT(cudaSuccess, holds(std::strcmp(cudaGetErrorName(cudaErrorAssert), "cudaErrorAssert") == 0));
  EXPECT(cudaSuccess, cudaStreamCreateWithPriority(&spare, 0, -99), cudaStreamGetPriority(spare, &number), holds(number == -5));
  EXPECT(cudaSuccess, cudaStreamCreateWithPriority(&spare, 0, 99), cudaStreamGetPriority(spare, &number), holds(number == 0));
  EXPECT(cudaSuccess, cudaStreamCreateWithFlags(&spare, cudaStreamNonBlocking), cudaStreamGetFlags(spare, &flags), holds(flags == cudaStreamNonBlocking));
  EXPECT(cudaSuccess, cudaStreamGetAttribute(stream, cudaStreamAttributeAccessPolicyWindow, &attribute));
  EXPECT(cudaErrorInvalidValue, cudaStreamGetAttribute(stream, cudaLaunchAttributeCooperative, &attribute));
  EXPECT(cudaErrorInvalidValue, attribute.accessPolicyWindow = {device, 64, 2}, cudaStreamSetAttribute(stream, cudaStreamAttributeAccessPolicyWindow, &attribute));
  EXPECT(cudaSuccess, cudaStreamAddCallback(stream, ignore_status, nullptr, 0));
  EXPECT(cudaErrorInvalidValue, cudaStreamAddCallback(stream, ignore_status, nullptr, 1));
  EXPECT(cudaErrorInvalidValue, cudaStreamAddCallback(stream, nullptr, nullptr, 0));
  EXPECT(cudaErrorInvalidValue, cudaEventRecordWithFlags(event, stream, 64));
}

void try_managed_memory_and_pools() {
  EXPECT(cudaSuccess, prefetch(managed, kBytes, 0));
  EXPECT(cudaSuccess, prefetch(managed + 16, 16, cudaCpuDeviceId));
  EXPECT(cudaErrorInvalidValue, prefetch(managed, 0, 0));
  EXPECT(cudaErrorInvalidValue, prefetch(device, 16, 0));
  EXPECT(cudaErrorInvalidDevice, prefetch(managed, 16, 99));
  EXPECT(cudaSuccess, advise(managed, kBytes, cudaMemAdviseSetReadMostly));
  EXPECT(cudaSuccess, advise(managed, kBytes, cudaMemAdviseSetPreferredLocation));
  EXPECT(cudaErrorInvalidValue, advise(device, kBytes, cudaMemAdviseSetReadMostly));
  EXPECT(cudaSuccess, cudaStreamAttachMemAsync(stream, managed, 0, cudaMemAttachSingle));
  EXPECT(cudaErrorInvalidValue, cudaStreamAttachMemAsync(nullptr, managed, 0, cudaMemAttachSingle));
  EXPECT(cudaErrorInvalidValue, cudaStreamAttachMemAsync(stream, managed, 16, cudaMemAttachHost));
  EXPECT(cudaErrorInvalidValue, cudaStreamAttachMemAsync(stream, device, 0, cudaMemAttachGlobal));
  EXPECT(cudaSuccess, cudaMalloc3D(&volume, {100, 3, 2}), holds(volume.pitch == 512 && volume.xsize == 100 && volume.ysize == 3));
  EXPECT(cudaSuccess, cudaMemset3D(volume, 0, {100, 3, 2}));
  EXPECT(cudaErrorInvalidValue, cudaMemset3D(volume, 0, {600, 3, 2}));
  EXPECT(cudaErrorInvalidValue, cudaMemset3D(volume, 0, {100, 4, 2}));
  EXPECT(cudaSuccess, cudaDeviceGetDefaultMemPool(&pool, 0), cudaMallocFromPoolAsync(&made, 16, pool, stream));
  EXPECT(cudaSuccess, size = 1 << 20, cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &size));
  EXPECT(cudaErrorInvalidValue, cudaMemPoolSetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &size));
  EXPECT(cudaErrorInvalidValue, cudaMemPoolSetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &size));
  EXPECT(cudaSuccess, cudaMemPoolTrimTo(pool, 0));
  EXPECT(cudaErrorInvalidValue, cudaMemPoolDestroy(pool));
}

void try_nodes() {
  EXPECT(cudaErrorInvalidValue, cudaGraphCreate(&graph, 1));
  EXPECT(cudaSuccess, two_nodes(), cudaGraphGetNodes(graph, nullptr, &size), holds(size == 2));
  EXPECT(cudaSuccess, two_nodes(), size = 1, cudaGraphGetRootNodes(graph, &second, &size), holds(second == node));
  EXPECT(cudaSuccess, two_nodes(), cudaGraphDestroyNode(node), cudaGraphGetRootNodes(graph, nullptr, &size), holds(size == 1));
  EXPECT(cudaErrorInvalidValue, two_nodes(), cudaGraphAddEmptyNode(&node, graph, nullptr, 1));
  EXPECT(cudaErrorInvalidValue, two_nodes(), cudaGraphCreate(&graph, 0), cudaGraphAddEmptyNode(&second, graph, &node, 1));
  EXPECT(cudaErrorInvalidValue, two_nodes(), add_edge(node, second));
  EXPECT(cudaErrorInvalidValue, two_nodes(), add_edge(node, node));
  EXPECT(cudaErrorInvalidValue, two_nodes(), add_edge(second, node), cudaGraphInstantiate(&executable, graph, 0));
  EXPECT(cudaSuccess, two_nodes(), cudaGraphClone(&graph, graph), cudaGraphNodeFindInClone(&second, node, graph));
  EXPECT(cudaErrorInvalidValue, two_nodes(), cudaGraphNodeFindInClone(&second, node, graph));
  EXPECT(cudaSuccess, two_nodes(), add_kernel(32));
  EXPECT(cudaErrorInvalidValue, two_nodes(), add_kernel(2048));
  EXPECT(cudaErrorInvalidValue, two_nodes(), cudaGraphAddKernelNode(&node, graph, nullptr, 0, nullptr));
  EXPECT(cudaSuccess, two_nodes(), add_fill(device, 4));
  EXPECT(cudaErrorInvalidValue, two_nodes(), add_fill(device, 3));
  EXPECT(cudaErrorInvalidValue, two_nodes(), add_fill(pageable, 1));
  EXPECT(cudaSuccess, two_nodes(), add_host(ignore));
  EXPECT(cudaErrorInvalidValue, two_nodes(), add_host(nullptr));
  EXPECT(cudaSuccess, two_nodes(), cudaGraphAddMemcpyNode1D(&node, graph, nullptr, 0, device, pinned, 16, cudaMemcpyHostToDevice));
  EXPECT(cudaErrorInvalidValue, two_nodes(), cudaGraphAddMemcpyNode1D(&node, graph, nullptr, 0, pageable, pinned, 16, cudaMemcpyHostToDevice));
  EXPECT(cudaErrorInvalidValue, two_nodes(), cudaGraphMemcpyNodeSetParams1D(node, device, pinned, 16, cudaMemcpyHostToDevice));
  EXPECT(cudaSuccess, two_nodes(), cudaGraphInstantiate(&executable, graph, 0), cudaGraphUpload(executable, stream));
  EXPECT(cudaSuccess, two_nodes(), cudaGraphExecUpdate(executable, graph, &update));
  EXPECT(cudaErrorGraphExecUpdateFailure, two_nodes(), add_kernel(32), cudaGraphExecUpdate(executable, graph, &update));
  EXPECT(cudaSuccess, holds(update.result == cudaGraphExecUpdateErrorTopologyChanged));
  EXPECT(cudaSuccess, cudaGraphInstantiate(&executable, graph, 0), cudaGraphNodeSetEnabled(executable, node, 0));
  EXPECT(cudaErrorInvalidValue, cudaGraphNodeSetEnabled(executable, second, 0));
}

void try_captures() {
  DURING_CAPTURE(cudaErrorStreamCaptureUnsupported, cudaErrorStreamCaptureUnsupported, cudaErrorStreamCaptureUnsupported, cudaErrorStreamCaptureInvalidated, cudaStreamAddCallback(stream, ignore_status, nullptr, 0));
  DURING_CAPTURE(cudaSuccess, cudaSuccess, cudaSuccess, cudaSuccess, cudaLaunchHostFunc(stream, ignore, nullptr));
  DURING_CAPTURE(cudaErrorStreamCaptureUnsupported, cudaSuccess, cudaErrorStreamCaptureUnsupported, cudaErrorStreamCaptureInvalidated, cudaMalloc(&made, 16));
  DURING_CAPTURE(cudaErrorStreamCaptureUnsupported, cudaSuccess, cudaErrorStreamCaptureUnsupported, cudaErrorStreamCaptureInvalidated, cudaFree(device));
  DURING_CAPTURE(cudaErrorStreamCaptureUnsupported, cudaSuccess, cudaErrorStreamCaptureUnsupported, cudaErrorStreamCaptureInvalidated, cudaFree(nullptr));
  DURING_CAPTURE(cudaErrorStreamCaptureUnsupported, cudaSuccess, cudaErrorStreamCaptureUnsupported, cudaErrorStreamCaptureInvalidated, cudaMallocHost(&made, 16));
  DURING_CAPTURE(cudaErrorStreamCaptureUnsupported, cudaSuccess, cudaErrorStreamCaptureUnsupported, cudaErrorStreamCaptureInvalidated, cudaFreeHost(pinned));
  DURING_CAPTURE(cudaErrorStreamCaptureUnsupported, cudaSuccess, cudaErrorStreamCaptureUnsupported, cudaErrorStreamCaptureInvalidated, cudaMallocManaged(&made, 16));
  DURING_CAPTURE(cudaErrorStreamCaptureUnsupported, cudaSuccess, cudaErrorStreamCaptureUnsupported, cudaErrorStreamCaptureInvalidated, cudaHostRegister(pageable, 64, 0));
  DURING_CAPTURE(cudaErrorStreamCaptureUnsupported, cudaSuccess, cudaErrorStreamCaptureUnsupported, cudaErrorStreamCaptureInvalidated, cudaHostUnregister(registered));
  DURING_CAPTURE(cudaErrorStreamCaptureUnsupported, cudaSuccess, cudaErrorStreamCaptureUnsupported, cudaErrorStreamCaptureInvalidated, cudaMallocAsync(&made, 16, other));
  DURING_CAPTURE(cudaErrorStreamCaptureImplicit, cudaErrorStreamCaptureImplicit, cudaSuccess, cudaErrorStreamCaptureInvalidated, cudaMemcpy(device, pinned, 16, cudaMemcpyDefault));
  DURING_CAPTURE(cudaErrorStreamCaptureImplicit, cudaErrorStreamCaptureImplicit, cudaSuccess, cudaErrorStreamCaptureInvalidated, cudaMemset(device, 0, 16));
  DURING_CAPTURE(cudaErrorStreamCaptureImplicit, cudaErrorStreamCaptureImplicit, cudaSuccess, cudaErrorStreamCaptureInvalidated, cudaMemcpyToSymbol(symbol, pinned, 16));
  DURING_CAPTURE(cudaSuccess, cudaSuccess, cudaSuccess, cudaSuccess, cudaMemcpyAsync(device, pageable, 16, cudaMemcpyDefault, stream));
  DURING_CAPTURE(cudaSuccess, cudaSuccess, cudaSuccess, cudaSuccess, cudaMemcpyAsync(pageable, device, 16, cudaMemcpyDefault, stream));
  DURING_CAPTURE(cudaSuccess, cudaSuccess, cudaSuccess, cudaSuccess, cudaMemcpyAsync(pageable, device, 16, cudaMemcpyDefault, other));
  DURING_CAPTURE(cudaErrorStreamCaptureUnsupported, cudaErrorStreamCaptureUnsupported, cudaErrorStreamCaptureUnsupported, cudaErrorStreamCaptureInvalidated, cudaDeviceSynchronize());
  DURING_CAPTURE(cudaErrorStreamCaptureUnsupported, cudaErrorStreamCaptureUnsupported, cudaErrorStreamCaptureUnsupported, cudaErrorStreamCaptureInvalidated, cudaStreamSynchronize(stream));
  DURING_CAPTURE(cudaErrorStreamCaptureUnsupported, cudaSuccess, cudaErrorStreamCaptureUnsupported, cudaErrorStreamCaptureInvalidated, cudaStreamSynchronize(other));
  DURING_CAPTURE(cudaErrorStreamCaptureImplicit, cudaErrorStreamCaptureImplicit, cudaErrorStreamCaptureUnsupported, cudaErrorStreamCaptureInvalidated, cudaStreamSynchronize(nullptr));
  DURING_CAPTURE(cudaErrorStreamCaptureUnsupported, cudaErrorStreamCaptureUnsupported, cudaErrorStreamCaptureUnsupported, cudaErrorStreamCaptureInvalidated, cudaStreamQuery(stream));
  DURING_CAPTURE(cudaErrorStreamCaptureUnsupported, cudaSuccess, cudaErrorStreamCaptureUnsupported, cudaErrorStreamCaptureInvalidated, cudaStreamQuery(other));
  DURING_CAPTURE(cudaErrorStreamCaptureUnsupported, cudaSuccess, cudaErrorStreamCaptureUnsupported, cudaErrorStreamCaptureInvalidated, cudaEventSynchronize(event));
  DURING_CAPTURE(cudaErrorStreamCaptureUnsupported, cudaSuccess, cudaErrorStreamCaptureUnsupported, cudaErrorStreamCaptureInvalidated, cudaEventQuery(event));
  DURING_CAPTURE(cudaErrorCapturedEvent, cudaErrorCapturedEvent, cudaErrorCapturedEvent, cudaErrorStreamCaptureInvalidated, cudaEventRecord(event, stream), cudaEventSynchronize(event));
  DURING_CAPTURE(cudaErrorCapturedEvent, cudaErrorCapturedEvent, cudaErrorCapturedEvent, cudaErrorStreamCaptureInvalidated, cudaEventRecord(event, stream), cudaEventQuery(event));
  DURING_CAPTURE(cudaErrorCapturedEvent, cudaErrorCapturedEvent, cudaErrorCapturedEvent, cudaSuccess, cudaEventRecord(event, stream), cudaEventElapsedTime(&milliseconds, event, event));
  DURING_CAPTURE(cudaErrorStreamCaptureUnsupported, cudaSuccess, cudaErrorStreamCaptureUnsupported, cudaErrorStreamCaptureInvalidated, cudaEventRecord(event, other), cudaEventSynchronize(event));
  DURING_CAPTURE(cudaErrorStreamCaptureIsolation, cudaErrorStreamCaptureIsolation, cudaErrorStreamCaptureIsolation, cudaErrorStreamCaptureInvalidated, cudaEventRecord(event, other), cudaStreamWaitEvent(stream, event));
  DURING_CAPTURE(cudaSuccess, cudaSuccess, cudaSuccess, cudaSuccess, cudaEventRecord(event, stream), cudaStreamWaitEvent(other, event));
  DURING_CAPTURE(cudaSuccess, cudaSuccess, cudaSuccess, cudaErrorStreamCaptureUnjoined, cudaEventRecord(event, stream), cudaStreamWaitEvent(other, event), nothing<<<1, 1, 0, other>>>(), cudaGetLastError());
  DURING_CAPTURE(cudaErrorStreamCaptureUnmatched, cudaErrorStreamCaptureUnmatched, cudaErrorStreamCaptureUnmatched, cudaErrorStreamCaptureInvalidated, cudaEventRecord(event, stream), cudaStreamWaitEvent(other, event), cudaStreamEndCapture(other, &graph));
  DURING_CAPTURE(cudaErrorStreamCaptureImplicit, cudaErrorStreamCaptureImplicit, cudaErrorStreamCaptureImplicit, cudaErrorStreamCaptureInvalidated, cudaEventRecord(event, stream), cudaStreamWaitEvent(nullptr, event));
  DURING_CAPTURE(cudaErrorStreamCaptureImplicit, cudaErrorStreamCaptureImplicit, cudaSuccess, cudaErrorStreamCaptureInvalidated, cudaEventRecord(event, nullptr));
  DURING_CAPTURE(cudaErrorStreamCaptureImplicit, cudaErrorStreamCaptureImplicit, cudaSuccess, cudaErrorStreamCaptureInvalidated, nothing<<<1, 1>>>(), cudaGetLastError());
  DURING_CAPTURE(cudaErrorInvalidValue, cudaErrorInvalidValue, cudaErrorInvalidValue, cudaErrorStreamCaptureInvalidated, nothing<<<0, 1, 0, stream>>>(), cudaGetLastError());
  DURING_CAPTURE(cudaSuccess, cudaSuccess, cudaSuccess, cudaSuccess, cudaStreamCreate(&spare));
  DURING_CAPTURE(cudaSuccess, cudaSuccess, cudaSuccess, cudaSuccess, cudaEventCreate(&event));
  DURING_CAPTURE(cudaErrorIllegalState, cudaErrorIllegalState, cudaErrorIllegalState, cudaSuccess, cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  DURING_CAPTURE(cudaErrorStreamCaptureUnsupported, cudaSuccess, cudaErrorStreamCaptureUnsupported, cudaErrorStreamCaptureInvalidated, texture(device, 8, cudaFilterModePoint, cudaReadModeElementType));
  DURING_CAPTURE(cudaSuccess, cudaSuccess, cudaSuccess, cudaSuccess, cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 1024));
  DURING_CAPTURE(cudaSuccess, cudaSuccess, cudaSuccess, cudaSuccess, cudaGetDeviceProperties(&properties, 0));
  DURING_CAPTURE(cudaErrorStreamCaptureInvalidated, cudaSuccess, cudaErrorStreamCaptureInvalidated, cudaErrorStreamCaptureInvalidated, cudaMalloc(&made, 16), cudaGetLastError(), nothing<<<1, 1, 0, stream>>>(), cudaGetLastError());
  DURING_CAPTURE(cudaErrorStreamCaptureUnsupported, cudaSuccess, cudaErrorStreamCaptureUnsupported, cudaErrorStreamCaptureInvalidated, cudaMalloc(&made, 16), cudaMalloc(&made, 16));
  DURING_CAPTURE(cudaErrorStreamCaptureInvalidated, cudaSuccess, cudaErrorStreamCaptureInvalidated, cudaErrorStreamCaptureInvalidated, cudaMalloc(&made, 16), cudaEventRecord(event, stream));
  DURING_CAPTURE(cudaSuccess, cudaSuccess, cudaSuccess, cudaErrorIllegalState, cudaStreamEndCapture(stream, &graph), cudaMalloc(&made, 16));
  DURING_CAPTURE(cudaErrorInvalidValue, cudaErrorInvalidValue, cudaErrorInvalidValue, cudaErrorIllegalState, cudaEventRecord(event, stream), cudaStreamEndCapture(stream, &graph), cudaStreamWaitEvent(other, event));
  DURING_CAPTURE(cudaErrorInvalidValue, cudaErrorInvalidValue, cudaErrorInvalidValue, cudaErrorIllegalState, cudaEventRecord(event, stream), cudaStreamEndCapture(stream, &graph), cudaEventSynchronize(event));
}
// clang-format on

}  // namespace

void histogram(const std::uint8_t* /*pixels*/, std::size_t /*count*/, std::uint32_t* /*bins*/,
               histeq::Launch /*launch*/) {
  try_directions();
  try_memory();
  try_launches_and_handles();
  try_arrays();
  try_settings();
  try_managed_memory_and_pools();
  try_nodes();
  try_captures();
  std::printf("%u tried\n", tried);
}
