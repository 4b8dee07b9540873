// With the block size as a template argument, the compiler writes the tree out step by step.
// Flaw: every step still goes through shared memory and a barrier.
#include <histeq/lab.cuh>

using histeq::Statistics;

constexpr unsigned kPixelsPerThread = 4;

__device__ Statistics nothing() { return {0, 0, 255, 0}; }
__device__ Statistics of(std::uint8_t pixel) { return {pixel, 1u * pixel * pixel, pixel, pixel}; }
__device__ Statistics of(Statistics partial) { return partial; }

__device__ Statistics combine(Statistics a, Statistics b) {
  return {a.sum + b.sum, a.sum_of_squares + b.sum_of_squares, min(a.minimum, b.minimum),
          max(a.maximum, b.maximum)};
}

// Thread 0 gets the whole block's result.
template <unsigned kThreads>
__device__ Statistics reduce_block(Statistics mine) {
  __shared__ Statistics slots[kThreads];
  const unsigned t = threadIdx.x;
  slots[t] = mine;
  __syncthreads();
#pragma unroll
  for (unsigned half = kThreads / 2; half > 0; half /= 2) {
    if (t < half) slots[t] = combine(slots[t], slots[t + half]);
    __syncthreads();
  }
  return slots[0];
}

template <unsigned kThreads, class Item>
__global__ void reduce(const Item* items, std::size_t count, Statistics* results) {
  const std::size_t thread = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const std::size_t stride = std::size_t{gridDim.x} * blockDim.x;
  Statistics mine = nothing();
  for (std::size_t i = thread; i < count; i += stride) mine = combine(mine, of(items[i]));

  mine = reduce_block<kThreads>(mine);
  if (threadIdx.x == 0) results[blockIdx.x] = mine;
}

// Finds the instance for launch.block_size among 1024, 512, ..., 32.
template <unsigned kThreads>
void dispatch(const std::uint8_t* pixels, std::size_t count, Statistics* result,
              histeq::Launch launch) {
  if (launch.block_size == kThreads) {
    const unsigned blocks = histeq::blocks_for(count, kThreads * kPixelsPerThread);
    auto* partials = static_cast<Statistics*>(launch.scratch);
    reduce<kThreads><<<blocks, kThreads, 0, launch.stream>>>(pixels, count, partials);
    reduce<kThreads><<<1, kThreads, 0, launch.stream>>>(partials, blocks, result);
  } else if constexpr (kThreads > histeq::kWarpSize) {
    dispatch<kThreads / 2>(pixels, count, result, launch);
  }
}

void statistics(const std::uint8_t* pixels, std::size_t count, Statistics* result,
                histeq::Launch launch) {
  dispatch<1024>(pixels, count, result, launch);
  HISTEQ_CHECK(cudaGetLastError());
}
