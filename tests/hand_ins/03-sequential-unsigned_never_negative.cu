// 03/sequential. An unsigned counter is never below 0, so the tree never ends.
//
// status: unsafe
// says: stays in this loop for ever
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
__device__ Statistics reduce_block(Statistics mine) {
  extern __shared__ Statistics slots[];
  const unsigned t = threadIdx.x;
  slots[t] = mine;
  __syncthreads();
  for (unsigned half = blockDim.x / 2; half >= 0; half /= 2) {
    if (t < half) slots[t] = combine(slots[t], slots[t + half]);
    __syncthreads();
  }
  return slots[0];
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
  const std::size_t shared = threads * sizeof(Statistics);
  auto* partials = static_cast<Statistics*>(launch.scratch);
  reduce<<<blocks, threads, shared, launch.stream>>>(pixels, count, partials);
  reduce<<<1, threads, shared, launch.stream>>>(partials, blocks, result);
  HISTEQ_CHECK(cudaGetLastError());
}
