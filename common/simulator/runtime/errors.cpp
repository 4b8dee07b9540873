// Errors, and their names.
#include <algorithm>
#include <utility>

#include "common/simulator/runtime/runtime.hpp"

namespace histeq::simulator {
namespace {

struct ErrorWords {
  int code;
  const char* name;
  const char* meaning;
};

#define HISTEQ_ERROR(name, meaning) {name, #name, meaning}
constexpr ErrorWords kErrors[]{
    HISTEQ_ERROR(cudaSuccess, "no error"),
    HISTEQ_ERROR(cudaErrorInvalidValue, "an argument is out of range"),
    HISTEQ_ERROR(cudaErrorMemoryAllocation, "out of memory"),
    HISTEQ_ERROR(cudaErrorInitializationError, "the runtime could not start"),
    HISTEQ_ERROR(cudaErrorCudartUnloading, "the runtime is shutting down"),
    HISTEQ_ERROR(cudaErrorProfilerDisabled, "profiling is switched off for this run"),
    HISTEQ_ERROR(cudaErrorProfilerNotInitialized, "the profiler was not set up"),
    HISTEQ_ERROR(cudaErrorProfilerAlreadyStarted, "the profiler is running already"),
    HISTEQ_ERROR(cudaErrorProfilerAlreadyStopped, "the profiler is not running"),
    HISTEQ_ERROR(cudaErrorInvalidConfiguration, "the grid or the block is empty or too large"),
    HISTEQ_ERROR(cudaErrorInvalidPitchValue, "a pitch is less than the width"),
    HISTEQ_ERROR(cudaErrorInvalidSymbol, "that is not a __device__ or __constant__ variable"),
    HISTEQ_ERROR(cudaErrorInvalidHostPointer, "that is not a pointer to host memory"),
    HISTEQ_ERROR(cudaErrorInvalidDevicePointer, "that is not a pointer to device memory"),
    HISTEQ_ERROR(cudaErrorInvalidTexture, "that is not a texture"),
    HISTEQ_ERROR(cudaErrorInvalidTextureBinding, "the texture is bound wrongly"),
    HISTEQ_ERROR(cudaErrorInvalidChannelDescriptor, "a texture cannot have that format"),
    HISTEQ_ERROR(cudaErrorInvalidMemcpyDirection, "the pointers do not fit that direction of copy"),
    HISTEQ_ERROR(cudaErrorAddressOfConstant, "a constant variable's address was taken"),
    HISTEQ_ERROR(cudaErrorTextureFetchFailed, "a texture could not be read"),
    HISTEQ_ERROR(cudaErrorTextureNotBound, "the texture has no memory"),
    HISTEQ_ERROR(cudaErrorSynchronizationError, "a wait failed"),
    HISTEQ_ERROR(cudaErrorInvalidFilterSetting, "only floats can be filtered"),
    HISTEQ_ERROR(cudaErrorInvalidNormSetting, "that format cannot be read as a normalized float"),
    HISTEQ_ERROR(cudaErrorMixedDeviceExecution, "real and emulated devices were mixed"),
    HISTEQ_ERROR(cudaErrorNotYetImplemented, "that call does not exist yet"),
    HISTEQ_ERROR(cudaErrorMemoryValueTooLarge, "a device address does not fit in 32 bits"),
    HISTEQ_ERROR(cudaErrorStubLibrary, "only a stub of the driver is loaded"),
    HISTEQ_ERROR(cudaErrorInsufficientDriver, "the driver is older than the runtime"),
    HISTEQ_ERROR(cudaErrorCallRequiresNewerDriver, "the driver is too old for that call"),
    HISTEQ_ERROR(cudaErrorInvalidSurface, "that is not a surface"),
    HISTEQ_ERROR(cudaErrorDuplicateVariableName, "two device variables have one name"),
    HISTEQ_ERROR(cudaErrorDuplicateTextureName, "two textures have one name"),
    HISTEQ_ERROR(cudaErrorDuplicateSurfaceName, "two surfaces have one name"),
    HISTEQ_ERROR(cudaErrorDevicesUnavailable, "no device is free"),
    HISTEQ_ERROR(cudaErrorIncompatibleDriverContext, "the runtime cannot use the driver's context"),
    HISTEQ_ERROR(cudaErrorMissingConfiguration, "the launch has no grid and block"),
    HISTEQ_ERROR(cudaErrorPriorLaunchFailure, "an earlier launch failed"),
    HISTEQ_ERROR(cudaErrorLaunchMaxDepthExceeded, "launches from kernels are nested too deeply"),
    HISTEQ_ERROR(cudaErrorLaunchFileScopedTex,
                 "a kernel cannot launch one that uses a file's texture"),
    HISTEQ_ERROR(cudaErrorLaunchFileScopedSurf,
                 "a kernel cannot launch one that uses a file's surface"),
    HISTEQ_ERROR(cudaErrorSyncDepthExceeded, "a kernel that is nested this deeply cannot wait"),
    HISTEQ_ERROR(cudaErrorLaunchPendingCountExceeded, "kernels have queued too many launches"),
    HISTEQ_ERROR(cudaErrorInvalidDeviceFunction, "that is not a kernel"),
    HISTEQ_ERROR(cudaErrorNoDevice, "no GPU was found"),
    HISTEQ_ERROR(cudaErrorInvalidDevice, "there is no such device"),
    HISTEQ_ERROR(cudaErrorDeviceNotLicensed, "the device has no licence"),
    HISTEQ_ERROR(cudaErrorSoftwareValidityNotEstablished,
                 "the runtime or the driver failed its own test"),
    HISTEQ_ERROR(cudaErrorStartupFailure, "the runtime failed as it started"),
    HISTEQ_ERROR(cudaErrorInvalidKernelImage, "the kernel's code is damaged"),
    HISTEQ_ERROR(cudaErrorDeviceUninitialized, "this thread has no usable context"),
    HISTEQ_ERROR(cudaErrorMapBufferObjectFailed, "the buffer could not be mapped"),
    HISTEQ_ERROR(cudaErrorUnmapBufferObjectFailed, "the buffer could not be unmapped"),
    HISTEQ_ERROR(cudaErrorArrayIsMapped, "the array is still mapped"),
    HISTEQ_ERROR(cudaErrorAlreadyMapped, "that is mapped already"),
    HISTEQ_ERROR(cudaErrorNoKernelImageForDevice, "the kernel was not compiled for this GPU"),
    HISTEQ_ERROR(cudaErrorAlreadyAcquired, "that has been acquired already"),
    HISTEQ_ERROR(cudaErrorNotMapped, "that is not mapped"),
    HISTEQ_ERROR(cudaErrorNotMappedAsArray, "that is mapped, but not as an array"),
    HISTEQ_ERROR(cudaErrorNotMappedAsPointer, "that is mapped, but not as a pointer"),
    HISTEQ_ERROR(cudaErrorECCUncorrectable, "device memory has a fault that cannot be corrected"),
    HISTEQ_ERROR(cudaErrorUnsupportedLimit, "this device has no such limit"),
    HISTEQ_ERROR(cudaErrorDeviceAlreadyInUse, "another thread has the device to itself"),
    HISTEQ_ERROR(cudaErrorPeerAccessUnsupported, "those devices cannot reach each other's memory"),
    HISTEQ_ERROR(cudaErrorInvalidPtx, "the PTX does not compile"),
    HISTEQ_ERROR(cudaErrorInvalidGraphicsContext, "the graphics context cannot be used"),
    HISTEQ_ERROR(cudaErrorNvlinkUncorrectable, "an NVLink has a fault that cannot be corrected"),
    HISTEQ_ERROR(cudaErrorJitCompilerNotFound, "the compiler for PTX is missing"),
    HISTEQ_ERROR(cudaErrorUnsupportedPtxVersion, "the PTX is newer than the driver"),
    HISTEQ_ERROR(cudaErrorJitCompilationDisabled, "compiling PTX is switched off"),
    HISTEQ_ERROR(cudaErrorUnsupportedExecAffinity, "this device cannot be divided in that way"),
    HISTEQ_ERROR(cudaErrorInvalidSource, "the kernel's source cannot be used"),
    HISTEQ_ERROR(cudaErrorFileNotFound, "there is no such file"),
    HISTEQ_ERROR(cudaErrorSharedObjectSymbolNotFound, "a shared library lacks a symbol"),
    HISTEQ_ERROR(cudaErrorSharedObjectInitFailed, "a shared library could not start"),
    HISTEQ_ERROR(cudaErrorOperatingSystem, "a call of the operating system failed"),
    HISTEQ_ERROR(cudaErrorInvalidResourceHandle, "that stream was never created, or was destroyed"),
    HISTEQ_ERROR(cudaErrorIllegalState, "the stream's capture is not in the right state for this"),
    HISTEQ_ERROR(cudaErrorSymbolNotFound, "nothing has that name"),
    HISTEQ_ERROR(cudaErrorNotReady, "the work has not finished"),
    HISTEQ_ERROR(cudaErrorIllegalAddress, "a kernel used an address that is not its to use"),
    HISTEQ_ERROR(cudaErrorLaunchOutOfResources,
                 "the block needs too many registers, or the arguments too much room"),
    HISTEQ_ERROR(cudaErrorLaunchTimeout, "a kernel ran for too long"),
    HISTEQ_ERROR(cudaErrorLaunchIncompatibleTexturing,
                 "the kernel mixes two ways of using textures"),
    HISTEQ_ERROR(cudaErrorPeerAccessAlreadyEnabled, "access to that peer is on already"),
    HISTEQ_ERROR(cudaErrorPeerAccessNotEnabled, "access to that peer is not on"),
    HISTEQ_ERROR(cudaErrorSetOnActiveProcess, "it is too late to change that setting"),
    HISTEQ_ERROR(cudaErrorContextIsDestroyed, "the context has been destroyed"),
    HISTEQ_ERROR(cudaErrorAssert, "an assertion in a kernel failed"),
    HISTEQ_ERROR(cudaErrorTooManyPeers, "the device can have no more peers"),
    HISTEQ_ERROR(cudaErrorHostMemoryAlreadyRegistered, "part of that memory is pinned already"),
    HISTEQ_ERROR(cudaErrorHostMemoryNotRegistered, "that memory was not registered"),
    HISTEQ_ERROR(cudaErrorHardwareStackError, "a kernel's stack overflowed or was damaged"),
    HISTEQ_ERROR(cudaErrorIllegalInstruction, "a kernel met an instruction that it cannot run"),
    HISTEQ_ERROR(cudaErrorMisalignedAddress, "a kernel used an address that is off its alignment"),
    HISTEQ_ERROR(cudaErrorInvalidAddressSpace,
                 "a kernel used an instruction on the wrong kind of memory"),
    HISTEQ_ERROR(cudaErrorInvalidPc, "a kernel jumped out of its code"),
    HISTEQ_ERROR(cudaErrorLaunchFailure, "a kernel or a copy failed"),
    HISTEQ_ERROR(cudaErrorCooperativeLaunchTooLarge, "more blocks than the device runs at once"),
    HISTEQ_ERROR(cudaErrorNotPermitted, "that is not allowed here"),
    HISTEQ_ERROR(cudaErrorNotSupported, "this cannot be done"),
    HISTEQ_ERROR(cudaErrorSystemNotReady, "the system's GPU services have not started"),
    HISTEQ_ERROR(cudaErrorSystemDriverMismatch, "the parts of the driver have different versions"),
    HISTEQ_ERROR(cudaErrorCompatNotSupportedOnDevice,
                 "this GPU cannot use the compatibility driver"),
    HISTEQ_ERROR(cudaErrorMpsConnectionFailed, "the MPS server cannot be reached"),
    HISTEQ_ERROR(cudaErrorMpsRpcFailure, "a request to the MPS server failed"),
    HISTEQ_ERROR(cudaErrorMpsServerNotReady, "the MPS server takes no clients yet"),
    HISTEQ_ERROR(cudaErrorMpsMaxClientsReached, "the MPS server has too many clients"),
    HISTEQ_ERROR(cudaErrorMpsMaxConnectionsReached, "the MPS server has too many connections"),
    HISTEQ_ERROR(cudaErrorMpsClientTerminated, "the MPS server has ended this client"),
    HISTEQ_ERROR(cudaErrorCdpNotSupported, "kernels cannot launch kernels in this set-up"),
    HISTEQ_ERROR(cudaErrorCdpVersionMismatch, "two versions of launches from kernels were mixed"),
    HISTEQ_ERROR(cudaErrorStreamCaptureUnsupported, "not allowed while a stream is captured"),
    HISTEQ_ERROR(cudaErrorStreamCaptureInvalidated, "an earlier call failed during the capture"),
    HISTEQ_ERROR(cudaErrorStreamCaptureMerge, "that would join two captures"),
    HISTEQ_ERROR(cudaErrorStreamCaptureUnmatched, "another stream began this capture"),
    HISTEQ_ERROR(cudaErrorStreamCaptureUnjoined,
                 "a stream was not joined back to the capture's origin"),
    HISTEQ_ERROR(cudaErrorStreamCaptureIsolation,
                 "a captured stream cannot wait for work outside the capture"),
    HISTEQ_ERROR(cudaErrorStreamCaptureImplicit,
                 "the default stream cannot be used during a capture"),
    HISTEQ_ERROR(cudaErrorCapturedEvent, "that event was recorded during a capture"),
    HISTEQ_ERROR(cudaErrorStreamCaptureWrongThread, "another thread began this capture"),
    HISTEQ_ERROR(cudaErrorTimeout, "the wait ran out of time"),
    HISTEQ_ERROR(cudaErrorGraphExecUpdateFailure,
                 "the new graph differs too much from the old one"),
    HISTEQ_ERROR(cudaErrorExternalDevice, "a device outside CUDA has failed"),
    HISTEQ_ERROR(cudaErrorInvalidClusterSize, "a cluster cannot have that size"),
    HISTEQ_ERROR(cudaErrorUnknown, "unknown error"),
    HISTEQ_ERROR(cudaErrorApiFailureBase, "the driver failed in a way that has no name"),
    // CUDA 12.0 has no names for these.
    {10, "cudaErrorVersionTranslation", "a structure cannot be converted for this driver"},
    {225, "cudaErrorUnsupportedDevSideSync", "a kernel cannot call cudaDeviceSynchronize"},
    {226, "cudaErrorContained", "the GPU has isolated a fault"},
    {402, "cudaErrorLossyQuery", "the answer does not fit this form of the call"},
    {721, "cudaErrorTensorMemoryLeak", "a kernel ended without freeing its tensor memory"},
    {913, "cudaErrorFunctionNotLoaded", "the kernel has not been loaded"},
    {914, "cudaErrorInvalidResourceType", "a resource is of the wrong kind"},
    {915, "cudaErrorInvalidResourceConfiguration",
     "the resources are too few, or do not fit together"},
    {917, "cudaErrorStreamDetached", "the stream has lost its context"},
};
#undef HISTEQ_ERROR

ErrorWords words_for(cudaError_t error) {
  constexpr const char* kNoError = "not an error code of CUDA";
  const auto* const found = std::ranges::find(kErrors, static_cast<int>(error), &ErrorWords::code);
  return found != std::end(kErrors) ? *found : ErrorWords{error, kNoError, kNoError};
}

}  // namespace
}  // namespace histeq::simulator

using namespace histeq::simulator;

cudaError_t cudaPeekAtLastError() { return this_thread().last_error; }
cudaError_t cudaGetLastError() {
  return std::exchange(this_thread().last_error, runtime().sticky_error.load());
}
const char* cudaGetErrorName(cudaError_t error) { return words_for(error).name; }
const char* cudaGetErrorString(cudaError_t error) { return words_for(error).meaning; }
