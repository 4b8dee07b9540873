// Code that is compiled for a default stream per thread calls the runtime under other names.
#include "common/simulator/runtime/runtime.hpp"

// Some of the array copies are deprecated.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

namespace histeq::simulator {
namespace {

template <auto kFunction, class... Arguments>
cudaError_t with_own_stream(Arguments... arguments) {
  this_thread().has_own_default_stream = true;
  const cudaError_t error = kFunction(arguments...);
  this_thread().has_own_default_stream = false;
  return error;
}

}  // namespace
}  // namespace histeq::simulator

// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses)
extern "C" {

cudaError_t __cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                               std::size_t shared, cudaStream_t stream);

// The loader asks for each function's address, so no list of parameters has to be written again.
#define HISTEQ_TWIN(name, suffix)                                                           \
  decltype(&name) histeq_find_##name() { return histeq::simulator::with_own_stream<name>; } \
  [[gnu::ifunc("histeq_find_" #name)]] decltype(name) name##suffix;
#define HISTEQ_ON_DEFAULT_STREAM(name) HISTEQ_TWIN(name, _ptds)
#define HISTEQ_TAKES_STREAM(name) HISTEQ_TWIN(name, _ptsz)
#define HISTEQ_BOTH_FORMS(name) HISTEQ_ON_DEFAULT_STREAM(name) HISTEQ_TAKES_STREAM(name##Async)

// clang-format off
HISTEQ_BOTH_FORMS(cudaMemcpy)
HISTEQ_BOTH_FORMS(cudaMemcpy2D)
HISTEQ_BOTH_FORMS(cudaMemcpyToSymbol)
HISTEQ_BOTH_FORMS(cudaMemcpyFromSymbol)
HISTEQ_BOTH_FORMS(cudaMemcpy3D)
HISTEQ_BOTH_FORMS(cudaMemcpyToArray)
HISTEQ_BOTH_FORMS(cudaMemcpyFromArray)
HISTEQ_BOTH_FORMS(cudaMemcpy2DToArray)
HISTEQ_BOTH_FORMS(cudaMemcpy2DFromArray)
HISTEQ_ON_DEFAULT_STREAM(cudaMemcpyArrayToArray)
HISTEQ_ON_DEFAULT_STREAM(cudaMemcpy2DArrayToArray)
HISTEQ_BOTH_FORMS(cudaMemset)
HISTEQ_BOTH_FORMS(cudaMemset2D)
HISTEQ_BOTH_FORMS(cudaMemset3D)
HISTEQ_TAKES_STREAM(__cudaLaunchKernel)
HISTEQ_TAKES_STREAM(cudaEventRecord)
HISTEQ_TAKES_STREAM(cudaEventRecordWithFlags)
HISTEQ_TAKES_STREAM(cudaFreeAsync)
HISTEQ_TAKES_STREAM(cudaGraphLaunch)
HISTEQ_TAKES_STREAM(cudaGraphUpload)
HISTEQ_TAKES_STREAM(cudaLaunchCooperativeKernel)
HISTEQ_TAKES_STREAM(cudaLaunchHostFunc)
HISTEQ_TAKES_STREAM(cudaLaunchKernel)
HISTEQ_TAKES_STREAM(cudaLaunchKernelExC)
HISTEQ_TAKES_STREAM(cudaMallocAsync)
HISTEQ_TAKES_STREAM(cudaMallocFromPoolAsync)
HISTEQ_TAKES_STREAM(cudaMemPrefetchAsync)
HISTEQ_TAKES_STREAM(cudaStreamAddCallback)
HISTEQ_TAKES_STREAM(cudaStreamAttachMemAsync)
HISTEQ_TAKES_STREAM(cudaStreamBeginCapture)
HISTEQ_TAKES_STREAM(cudaStreamCopyAttributes)
HISTEQ_TAKES_STREAM(cudaStreamEndCapture)
HISTEQ_TAKES_STREAM(cudaStreamGetAttribute)
HISTEQ_TAKES_STREAM(cudaStreamGetCaptureInfo)
HISTEQ_TAKES_STREAM(cudaStreamGetFlags)
HISTEQ_TAKES_STREAM(cudaStreamGetId)
HISTEQ_TAKES_STREAM(cudaStreamGetPriority)
HISTEQ_TAKES_STREAM(cudaStreamIsCapturing)
HISTEQ_TAKES_STREAM(cudaStreamQuery)
HISTEQ_TAKES_STREAM(cudaStreamSetAttribute)
HISTEQ_TAKES_STREAM(cudaStreamSynchronize)
HISTEQ_TAKES_STREAM(cudaStreamUpdateCaptureDependencies)
HISTEQ_TAKES_STREAM(cudaStreamWaitEvent)
// clang-format on
#pragma GCC diagnostic pop
}
// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses)
