// 03/single_pass. Must be unsafe: __ldg reads what this launch wrote.
//
// status: unsafe
// says: read-only cache
#include <histeq/lab.cuh>

using histeq::kAllLanes;
using histeq::kWarpSize;
using histeq::Statistics;

__device__ Statistics nothing() { return {0, 0, 255, 0}; }
__device__ Statistics of(std::uint8_t pixel) { return {pixel, 1u * pixel * pixel, pixel, pixel}; }

__device__ Statistics combine(Statistics a, Statistics b) {
  return {a.sum + b.sum, a.sum_of_squares + b.sum_of_squares, min(a.minimum, b.minimum),
          max(a.maximum, b.maximum)};
}

// Lane 0 gets the whole warp's result.
__device__ Statistics reduce_warp(Statistics mine) {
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

__global__ void reduce(const std::uint8_t* pixels, std::size_t count, Statistics* partials,
                       unsigned* tickets, Statistics* result) {
  const std::size_t thread = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const std::size_t stride = std::size_t{gridDim.x} * blockDim.x;
  Statistics mine = nothing();
  for (std::size_t i = thread; i < count; i += stride) mine = combine(mine, of(pixels[i]));
  mine = reduce_block(mine);

  __shared__ bool is_last;
  if (threadIdx.x == 0) {
    partials[blockIdx.x] = mine;
    __threadfence();  // Whoever sees the ticket must see the result too.
    // atomicInc wraps to 0 at the last ticket, ready for the next call.
    is_last = atomicInc(tickets, gridDim.x - 1) == gridDim.x - 1;
    __threadfence();  // And the results are read only after the ticket.
  }
  __syncthreads();
  if (!is_last) return;

  mine = nothing();
  for (unsigned i = threadIdx.x; i < gridDim.x; i += blockDim.x)
    mine = combine(mine, {__ldg(&partials[i].sum), __ldg(&partials[i].sum_of_squares),
                          __ldg(&partials[i].minimum), __ldg(&partials[i].maximum)});
  mine = reduce_block(mine);
  if (threadIdx.x == 0) *result = mine;
}

void statistics(const std::uint8_t* pixels, std::size_t count, Statistics* result,
                histeq::Launch launch) {
  const unsigned blocks = histeq::resident_grid(reduce, count, launch);
  auto* partials = static_cast<Statistics*>(launch.scratch);
  auto* tickets = reinterpret_cast<unsigned*>(partials + blocks);
  reduce<<<blocks, launch.block_size, 0, launch.stream>>>(pixels, count, partials, tickets, result);
  HISTEQ_CHECK(cudaGetLastError());
}
