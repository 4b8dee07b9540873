// 03/shuffle. Passes, but does not compile for a T4. check must say so, and grade on a T4 must
// not give it zero.
//
// status: passed
// says: does not compile for sm_75 (a T4)
// says: __reduce_min_sync
#include <histeq/lab.cuh>

using histeq::kAllLanes;
using histeq::kWarpSize;
using histeq::Statistics;

constexpr unsigned kPixelsPerThread = 4;

__device__ Statistics nothing() { return {0, 0, 255, 0}; }
__device__ Statistics of(std::uint8_t pixel) { return {pixel, 1u * pixel * pixel, pixel, pixel}; }
__device__ Statistics of(Statistics partial) { return partial; }

__device__ Statistics combine(Statistics a, Statistics b) {
  return {a.sum + b.sum, a.sum_of_squares + b.sum_of_squares, min(a.minimum, b.minimum),
          max(a.maximum, b.maximum)};
}

// Lane 0 gets the whole warp's result.
__device__ Statistics reduce_warp(Statistics mine) {
  mine.minimum = __reduce_min_sync(kAllLanes, mine.minimum);
  for (unsigned half = kWarpSize / 2; half > 0; half /= 2) {
    mine = combine(mine, {__shfl_down_sync(kAllLanes, mine.sum, half),
                          __shfl_down_sync(kAllLanes, mine.sum_of_squares, half),
                          __shfl_down_sync(kAllLanes, mine.minimum, half),
                          __shfl_down_sync(kAllLanes, mine.maximum, half)});
  }
  return mine;
}

// Thread 0 gets the whole block's result.
__device__ Statistics reduce_block(Statistics mine) {
  __shared__ Statistics of_warp[kWarpSize];
  const unsigned lane = threadIdx.x % kWarpSize;
  const unsigned warp = threadIdx.x / kWarpSize;
  mine = reduce_warp(mine);
  if (lane == 0) of_warp[warp] = mine;
  __syncthreads();
  if (warp == 0) mine = reduce_warp(lane < blockDim.x / kWarpSize ? of_warp[lane] : nothing());
  return mine;
}

template <class Item>
__global__ void reduce(const Item* items, std::size_t count, Statistics* results) {
  const std::size_t thread = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const std::size_t stride = std::size_t{gridDim.x} * blockDim.x;
  Statistics mine = nothing();
  for (std::size_t i = thread; i < count; i += stride) mine = combine(mine, of(items[i]));

  mine = reduce_block(mine);
  if (threadIdx.x == 0) results[blockIdx.x] = mine;
}

void statistics(const std::uint8_t* pixels, std::size_t count, Statistics* result,
                histeq::Launch launch) {
  const unsigned threads = launch.block_size;
  const unsigned blocks = histeq::blocks_for(count, threads * kPixelsPerThread);
  auto* partials = static_cast<Statistics*>(launch.scratch);
  reduce<<<blocks, threads, 0, launch.stream>>>(pixels, count, partials);
  reduce<<<1, threads, 0, launch.stream>>>(partials, blocks, result);
  HISTEQ_CHECK(cudaGetLastError());
}
