// A table lookup by CUB's transform, or by Thrust's where CUB is too old to have one.
#pragma once

#include <cub/version.cuh>
#include <histeq/lab.cuh>

#if CUB_VERSION >= 200800
#include <cub/device/device_transform.cuh>
#else
#include <thrust/execution_policy.h>
#include <thrust/transform.h>
#endif

/// @cond
// DeviceTransform sizes its tiles on its first call, for the rest of the process, and a tiny image
// would leave them too small. So tiny images get a type of their own.
constexpr int kTiny = 1 << 16;

template <class Level, bool kForTinyImages>
struct LookUp {
  const Level* levels;
  __device__ Level operator()(Level pixel) const { return levels[pixel]; }
};

template <class Level, class Operation>
void transform(const Level* pixels, int items, Level* out, Operation operation,
               cudaStream_t stream) {
#if CUB_VERSION >= 200800
  HISTEQ_CHECK(cub::DeviceTransform::Transform(pixels, out, items, operation, stream));
#else
  thrust::transform(thrust::cuda::par_nosync.on(stream), pixels, pixels + items, out, operation);
#endif
}

template <class Level>
void look_up(const Level* pixels, int items, const Level* levels, Level* out, cudaStream_t stream) {
  if (items < kTiny) {
    transform(pixels, items, out, LookUp<Level, true>{levels}, stream);
  } else {
    transform(pixels, items, out, LookUp<Level, false>{levels}, stream);
  }
}
/// @endcond
