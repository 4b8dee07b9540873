// Errors, and their names.
#include <utility>

#include "common/simulator/runtime/runtime.hpp"

namespace histeq::simulator {
namespace {

std::pair<const char*, const char*> words_for(cudaError_t error) {
#define HISTEQ_ERROR(name, meaning) \
  case name:                        \
    return { #name, meaning }
  switch (error) {
    HISTEQ_ERROR(cudaSuccess, "no error");
    HISTEQ_ERROR(cudaErrorInvalidValue, "an argument is out of range");
    HISTEQ_ERROR(cudaErrorMemoryAllocation, "out of memory");
    HISTEQ_ERROR(cudaErrorInvalidConfiguration, "the grid or the block is empty or too large");
    HISTEQ_ERROR(cudaErrorInvalidSymbol, "that is not a __device__ or __constant__ variable");
    HISTEQ_ERROR(cudaErrorInvalidMemcpyDirection, "the pointers do not fit that direction of copy");
    HISTEQ_ERROR(cudaErrorInvalidDevice, "there is no such device");
    HISTEQ_ERROR(cudaErrorInvalidDeviceFunction, "that is not a kernel");
    HISTEQ_ERROR(cudaErrorInvalidResourceHandle, "that stream was never created, or was destroyed");
    HISTEQ_ERROR(cudaErrorInvalidChannelDescriptor, "a texture cannot have that format");
    HISTEQ_ERROR(cudaErrorIllegalState, "the stream's capture is not in the right state for this");
    HISTEQ_ERROR(cudaErrorHostMemoryAlreadyRegistered, "part of that memory is pinned already");
    HISTEQ_ERROR(cudaErrorHostMemoryNotRegistered, "that memory was not registered");
    HISTEQ_ERROR(cudaErrorLaunchFailure, "a kernel or a copy failed");
    HISTEQ_ERROR(cudaErrorCooperativeLaunchTooLarge, "more blocks than the device runs at once");
    HISTEQ_ERROR(cudaErrorStreamCaptureUnsupported, "not allowed while a stream is captured");
    HISTEQ_ERROR(cudaErrorStreamCaptureUnjoined,
                 "a stream was not joined back to the capture's origin");
    HISTEQ_ERROR(cudaErrorStreamCaptureIsolation,
                 "a captured stream cannot wait for work outside the capture");
    HISTEQ_ERROR(cudaErrorStreamCaptureImplicit,
                 "the default stream cannot be used during a capture");
    HISTEQ_ERROR(cudaErrorStreamCaptureInvalidated, "an earlier call failed during the capture");
    HISTEQ_ERROR(cudaErrorStreamCaptureUnmatched, "another stream began this capture");
    HISTEQ_ERROR(cudaErrorCapturedEvent, "that event was recorded during a capture");
    HISTEQ_ERROR(cudaErrorNotReady, "the work has not finished");
    HISTEQ_ERROR(cudaErrorInvalidPitchValue, "a pitch is less than the width");
    HISTEQ_ERROR(cudaErrorInvalidFilterSetting, "only floats can be filtered");
    HISTEQ_ERROR(cudaErrorInvalidNormSetting, "that format cannot be read as a normalized float");
    HISTEQ_ERROR(cudaErrorNotSupported, "this cannot be done");
    default:
      return {"cudaErrorUnknown", "unknown error"};
  }
#undef HISTEQ_ERROR
}

}  // namespace
}  // namespace histeq::simulator

using namespace histeq::simulator;

cudaError_t cudaPeekAtLastError() { return runtime().last_error; }
cudaError_t cudaGetLastError() {
  return std::exchange(runtime().last_error, runtime().sticky_error);
}
const char* cudaGetErrorName(cudaError_t error) { return words_for(error).first; }
const char* cudaGetErrorString(cudaError_t error) { return words_for(error).second; }
