// Three ways to ask for memory, beside a plain load.
#pragma once

#include <cuda_pipeline_primitives.h>

#include <histeq/lab.cuh>

constexpr unsigned kVectorsPerLine = 128 / sizeof(uint4);

// Starts the line that holds `from` on its way to L2.
__device__ inline void prefetch_line(const void* from) {
  asm volatile("prefetch.global.L2 [%0];" ::"l"(from));
}

// `makes_way` tells L2 that these bytes will not be read again, and may be the first to go.
__device__ inline void copy_async(uint4* into, const std::uint8_t* from,
                                  [[maybe_unused]] bool makes_way) {
#if __CUDA_ARCH__ >= 900
  if (makes_way) {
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

// The 16 bytes at any address, from the two aligned vectors that hold them.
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
