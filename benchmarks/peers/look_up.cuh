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

// Below this a plain kernel is faster. DeviceTransform also sizes its tiles on its first call, for
// the rest of the process, and a small image would leave them too small.
constexpr int kFewestToTransform = 1 << 20;

template <class Level>
struct LookUp {
  const Level* levels;
  __device__ Level operator()(Level pixel) const { return levels[pixel]; }
};

template <class Level>
__global__ void look_up_few(const Level* __restrict__ pixels, int items,
                            const Level* __restrict__ levels, Level* __restrict__ out) {
  const unsigned step = gridDim.x * blockDim.x;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < items; i += step)
    out[i] = levels[pixels[i]];
}

template <class Level>
void look_up(const Level* pixels, int items, const Level* levels, Level* out,
             histeq::Launch launch) {
  if (items < kFewestToTransform) {
    launch.block_size = 512;
    const unsigned blocks = histeq::resident_grid(look_up_few<Level>, items, launch);
    look_up_few<<<blocks, launch.block_size, 0, launch.stream>>>(pixels, items, levels, out);
    HISTEQ_CHECK(cudaGetLastError());
    return;
  }
  const LookUp<Level> operation{levels};
#if CUB_VERSION >= 200800
  HISTEQ_CHECK(cub::DeviceTransform::Transform(pixels, out, items, operation, launch.stream));
#else
  thrust::transform(thrust::cuda::par_nosync.on(launch.stream), pixels, pixels + items, out,
                    operation);
#endif
}
