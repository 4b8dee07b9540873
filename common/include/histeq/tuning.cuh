/// @file
/// Helpers for tuning a kernel, most of which CUDA C++ has no spelling for.
#pragma once

#include <cuda_pipeline_primitives.h>
#include <cuda_runtime.h>

#include <cstdint>

#include "launch.hpp"

namespace histeq {

/// The most shared memory, static and dynamic together, that a block may ask the device for.
inline unsigned most_shared_bytes() {
  int device = 0;
  int bytes = 0;
  HISTEQ_CHECK(cudaGetDevice(&device));
  HISTEQ_CHECK(cudaDeviceGetAttribute(&bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, device));
  return bytes;
}

/// Starts the 128-byte line that holds `from` on its way to L2, and does not wait for it.
__device__ inline void prefetch_line(const void* from) {
  asm volatile("prefetch.global.L2 [%0];" ::"l"(from));
}

/// `__pipeline_memcpy_async` for one aligned vector, from global to shared memory. On sm_90 and
/// later, `is_last_read` tells L2 that it may evict these bytes before any others.
__device__ inline void copy_async(uint4* into, const void* from,
                                  [[maybe_unused]] bool is_last_read) {
#if __CUDA_ARCH__ >= 900
  if (is_last_read) {
    std::uint64_t policy = 0;
    asm("createpolicy.fractional.L2::evict_first.b64 %0, 1.0;" : "=l"(policy));
    asm volatile("cp.async.cg.shared.global.L2::cache_hint [%0], [%1], 16, %2;"
                 :
                 : "r"(static_cast<unsigned>(__cvta_generic_to_shared(into))), "l"(from),
                   "l"(policy)
                 : "memory");
    return;
  }
#endif
  __pipeline_memcpy_async(into, from, sizeof(uint4));
}

/// The 16 bytes at any address, shifted out of the two aligned vectors that hold them. This reads
/// up to 15 bytes before them and 16 after them, which must also belong to the buffer.
__device__ inline uint4 load_shifted(const std::uint8_t* from) {
  const unsigned skew = reinterpret_cast<std::uintptr_t>(from) % sizeof(uint4);
  const auto* aligned = reinterpret_cast<const uint4*>(from - skew);
  const uint4 low = aligned[0];
  const uint4 high = aligned[1];
  // Registers cannot be indexed, so the words move down by two, then by one, then by bytes.
  std::uint32_t words[] = {low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w};
  for (int i = 0; i < 6; ++i) words[i] = (skew & 8) != 0 ? words[i + 2] : words[i];
  for (int i = 0; i < 5; ++i) words[i] = (skew & 4) != 0 ? words[i + 1] : words[i];
  const auto word = [&](int i) { return __funnelshift_r(words[i], words[i + 1], 8 * skew); };
  return {word(0), word(1), word(2), word(3)};
}

/// Four relaxed atomic loads from global memory in one instruction. `from` is 16-byte aligned.
__device__ inline uint4 load_four_atomically(const std::uint32_t* from) {
  uint4 four;
  asm volatile("ld.relaxed.gpu.v4.u32 {%0, %1, %2, %3}, [%4];"
               : "=r"(four.x), "=r"(four.y), "=r"(four.z), "=r"(four.w)
               : "l"(from)
               : "memory");
  return four;
}

}  // namespace histeq
