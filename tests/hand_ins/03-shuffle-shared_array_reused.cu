// 03/shuffle. The cause must be the race, and not the block size.
//
// status: unsafe
// says: shared race
// never says: something assumes
#include <histeq/lab.cuh>

using histeq::Statistics;

__device__ Statistics nothing() { return {0, 0, 255, 0}; }
__device__ Statistics item(std::uint8_t p) { return {p, std::uint64_t{p} * p, p, p}; }
__device__ Statistics item(const Statistics& s) { return s; }
__device__ Statistics join(Statistics a, Statistics b) {
  return {a.sum + b.sum, a.sum_of_squares + b.sum_of_squares, min(a.minimum, b.minimum),
          max(a.maximum, b.maximum)};
}

using Wide = unsigned long long;

template <class Op>
__device__ Wide over_warp(Wide x, Op op) {
  for (int gap = 16; gap > 0; gap /= 2) x = op(x, __shfl_down_sync(histeq::kAllLanes, x, gap));
  return x;
}

template <class Op>
__device__ Wide over_block(Wide x, Wide neutral, Wide* of_warp, Op op) {
  x = over_warp(x, op);
  if (threadIdx.x % 32 == 0) of_warp[threadIdx.x / 32] = x;
  __syncthreads();
  x = threadIdx.x < blockDim.x / 32 ? of_warp[threadIdx.x] : neutral;
  return threadIdx.x < 32 ? over_warp(x, op) : x;
}

template <class T>
__global__ void fold(const T* in, std::size_t n, Statistics* out) {
  __shared__ Wide of_warp[32];
  Statistics s = nothing();
  for (std::size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    s = join(s, item(in[i]));
  s.sum = over_block(s.sum, 0, of_warp, [](Wide a, Wide b) { return a + b; });
  s.sum_of_squares = over_block(s.sum_of_squares, 0, of_warp, [](Wide a, Wide b) { return a + b; });
  s.minimum = over_block(s.minimum, 255, of_warp, [](Wide a, Wide b) { return min(a, b); });
  s.maximum = over_block(s.maximum, 0, of_warp, [](Wide a, Wide b) { return max(a, b); });
  if (threadIdx.x == 0) out[blockIdx.x] = s;
}

void statistics(const std::uint8_t* pixels, std::size_t count, Statistics* result,
                histeq::Launch launch) {
  auto* partial = static_cast<Statistics*>(launch.scratch);
  const unsigned blocks = std::min(64u, histeq::blocks_for(count, 2 * launch.block_size));
  fold<<<blocks, launch.block_size, 0, launch.stream>>>(pixels, count, partial);
  fold<<<1, launch.block_size, 0, launch.stream>>>(partial, blocks, result);
  HISTEQ_CHECK(cudaGetLastError());
}
