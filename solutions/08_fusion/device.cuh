// What the launches of this lab have in common.
#pragma once

#include <histeq/lab.cuh>

// The part of shared memory whose size the launch gives.
__device__ inline uint4* dynamic_shared() {
  extern __shared__ uint4 vectors[];
  return vectors;
}

// The shared memory that one block may have, if it asks.
inline unsigned most_shared_bytes() {
  int device = 0;
  int bytes = 0;
  HISTEQ_CHECK(cudaGetDevice(&device));
  HISTEQ_CHECK(cudaDeviceGetAttribute(&bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, device));
  return bytes;
}

template <class Kernel>
void allow_shared_bytes(Kernel kernel, unsigned bytes) {
  HISTEQ_CHECK(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
}

// A cooperative launch starts all blocks together, so they can wait for each other even while
// another stream wants the device.
template <class... Arguments>
void launch_together(void (*kernel)(Arguments...), unsigned blocks, unsigned threads,
                     unsigned shared_bytes, cudaStream_t stream, Arguments... arguments) {
  void* addresses[] = {&arguments...};
  HISTEQ_CHECK(cudaLaunchCooperativeKernel(reinterpret_cast<const void*>(kernel), blocks, threads,
                                           addresses, shared_bytes, stream));
}
