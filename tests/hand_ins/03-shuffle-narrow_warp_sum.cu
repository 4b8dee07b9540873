// 03/shuffle. Wrong: `unsigned sq` and its warp sum have 32 bits, which overflow once a warp of
// the capped grid sees some 66,000 bright pixels.
//
// status: wrong_answer
// says: passed 32 bits
#include <histeq/lab.cuh>

using histeq::Statistics;

struct Add {
  template <class T>
  __device__ T operator()(T a, T b) const {
    return a + b;
  }
};
struct Min {
  template <class T>
  __device__ T operator()(T a, T b) const {
    return a < b ? a : b;
  }
};
struct Max {
  template <class T>
  __device__ T operator()(T a, T b) const {
    return a < b ? b : a;
  }
};

template <class T, class Op>
__device__ T warp_all(T v, Op op) {
#pragma unroll
  for (int d = 16; d; d >>= 1) v = op(v, __shfl_down_sync(~0u, v, d));
  return v;
}

// lane 0 of each warp brings its warp's result
__device__ void finish_block(Statistics w, Statistics* where) {
  __shared__ Statistics stash[32];
  if ((threadIdx.x & 31) == 0) stash[threadIdx.x >> 5] = w;
  __syncthreads();
  if (threadIdx.x >= 32) return;
  Statistics s{0, 0, 255, 0};
  if (threadIdx.x < blockDim.x >> 5) s = stash[threadIdx.x];
  s = {warp_all(s.sum, Add{}), warp_all(s.sum_of_squares, Add{}), warp_all(s.minimum, Min{}),
       warp_all(s.maximum, Max{})};
  if (threadIdx.x == 0) *where = s;
}

__global__ void pass_one(const uint8_t* px, unsigned n, Statistics* parts) {
  uint64_t sum = 0;
  unsigned sq = 0;  // half the shuffles
  unsigned lo = 255, hi = 0;
  for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    unsigned p = px[i];
    sum += p;
    sq += p * p;
    lo = min(lo, p);
    hi = max(hi, p);
  }
  finish_block(
      {warp_all(sum, Add{}), warp_all(sq, Add{}), warp_all(lo, Min{}), warp_all(hi, Max{})},
      parts + blockIdx.x);
}

__global__ void pass_two(const Statistics* parts, unsigned n, Statistics* result) {
  uint64_t sum = 0, squares = 0;
  unsigned lo = 255, hi = 0;
  for (unsigned i = threadIdx.x; i < n; i += blockDim.x) {
    sum += parts[i].sum;
    squares += parts[i].sum_of_squares;
    lo = min(lo, parts[i].minimum);
    hi = max(hi, parts[i].maximum);
  }
  finish_block(
      {warp_all(sum, Add{}), warp_all(squares, Add{}), warp_all(lo, Min{}), warp_all(hi, Max{})},
      result);
}

void statistics(const std::uint8_t* pixels, std::size_t count, Statistics* result,
                histeq::Launch launch) {
  unsigned blocks = histeq::blocks_for(count, 4 * launch.block_size);
  if (blocks > 256) blocks = 256;
  auto parts = static_cast<Statistics*>(launch.scratch);
  pass_one<<<blocks, launch.block_size, 0, launch.stream>>>(pixels, count, parts);
  pass_two<<<1, launch.block_size, 0, launch.stream>>>(parts, blocks, result);
  HISTEQ_CHECK(cudaGetLastError());
}
