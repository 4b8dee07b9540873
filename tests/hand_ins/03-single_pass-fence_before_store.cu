// 03/single_pass. Wrong: the writer's `__threadfence()` stands before `partial[blockIdx.x] = s`
// and not between that store and the atomicInc.
//
// status: unsafe
// says: but not between this write and the flag
#include <histeq/lab.cuh>

using histeq::Statistics;
#define FULL_MASK 0xffffffff
#define EMPTY Statistics{0, 0, 255, 0}

__inline__ __device__ Statistics join(Statistics a, Statistics b) {
  return {a.sum + b.sum, a.sum_of_squares + b.sum_of_squares, min(a.minimum, b.minimum),
          max(a.maximum, b.maximum)};
}

__inline__ __device__ Statistics warpReduce(Statistics v) {
  for (int offset = 16; offset > 0; offset >>= 1) {
    Statistics o;
    o.sum = __shfl_down_sync(FULL_MASK, v.sum, offset);
    o.sum_of_squares = __shfl_down_sync(FULL_MASK, v.sum_of_squares, offset);
    o.minimum = __shfl_down_sync(FULL_MASK, v.minimum, offset);
    o.maximum = __shfl_down_sync(FULL_MASK, v.maximum, offset);
    v = join(v, o);
  }
  return v;
}

__inline__ __device__ Statistics blockReduce(Statistics v) {
  static __shared__ Statistics warps[32];
  int lane = threadIdx.x % warpSize, wid = threadIdx.x / warpSize;
  v = warpReduce(v);
  if (lane == 0) warps[wid] = v;
  __syncthreads();
  if (wid == 0) v = warpReduce(lane < blockDim.x / warpSize ? warps[lane] : EMPTY);
  return v;
}

__global__ void reduceOnce(const uint8_t* in, size_t N, unsigned* retired, Statistics* partial,
                           Statistics* out) {
  __shared__ bool lastBlock;
  Statistics s = EMPTY;
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < N; i += blockDim.x * gridDim.x) {
    unsigned p = in[i];
    s = join(s, {p, p * p, p, p});
  }
  s = blockReduce(s);

  if (threadIdx.x == 0) {
    __threadfence();
    partial[blockIdx.x] = s;
    // wraps to 0 for the next call
    lastBlock = atomicInc(retired, gridDim.x - 1) == gridDim.x - 1;
  }
  __syncthreads();

  if (lastBlock) {
    __threadfence();
    s = EMPTY;
    for (int b = threadIdx.x; b < gridDim.x; b += blockDim.x) s = join(s, partial[b]);
    s = blockReduce(s);
    if (threadIdx.x == 0) *out = s;
  }
}

void statistics(const std::uint8_t* pixels, std::size_t count, Statistics* result,
                histeq::Launch launch) {
  unsigned* retired = (unsigned*)launch.scratch;
  Statistics* partial = (Statistics*)launch.scratch + 1;
  int blocks = histeq::resident_grid(reduceOnce, count, launch);
  reduceOnce<<<blocks, launch.block_size, 0, launch.stream>>>(pixels, count, retired, partial,
                                                              result);
  HISTEQ_CHECK(cudaGetLastError());
}
