// 03/shuffle. The cause must be the lanes outside the mask. It does offer 255.
//
// status: unsafe
// says: outside the mask
// never says: must offer 255
#include <histeq/lab.cuh>

using histeq::Statistics;

__device__ Statistics nothing() { return {0, 0, 255, 0}; }
__device__ Statistics item(std::uint8_t p) { return {p, std::uint64_t{p} * p, p, p}; }
__device__ Statistics item(const Statistics& s) { return s; }
__device__ Statistics join(Statistics a, Statistics b) {
  return {a.sum + b.sum, a.sum_of_squares + b.sum_of_squares, min(a.minimum, b.minimum),
          max(a.maximum, b.maximum)};
}

__device__ Statistics across(unsigned lanes, Statistics s) {
  for (int gap = 16; gap > 0; gap /= 2) {
    s = join(s,
             {__shfl_down_sync(lanes, s.sum, gap), __shfl_down_sync(lanes, s.sum_of_squares, gap),
              __shfl_down_sync(lanes, s.minimum, gap), __shfl_down_sync(lanes, s.maximum, gap)});
  }
  return s;
}

template <class T>
__global__ void fold(const T* in, std::size_t n, Statistics* out) {
  __shared__ Statistics of_warp[32];
  const unsigned me = threadIdx.x, warps = blockDim.x / 32;
  Statistics mine = nothing();
  for (std::size_t i = blockIdx.x * blockDim.x + me; i < n; i += blockDim.x * gridDim.x)
    mine = join(mine, item(in[i]));
  mine = across(histeq::kAllLanes, mine);
  if (me % 32 == 0) of_warp[me / 32] = mine;
  __syncthreads();
  const unsigned holders = __ballot_sync(histeq::kAllLanes, me < warps);
  if (me < warps) mine = across(holders, of_warp[me]);
  if (me == 0) out[blockIdx.x] = mine;
}

void statistics(const std::uint8_t* pixels, std::size_t count, Statistics* result,
                histeq::Launch launch) {
  auto* partial = static_cast<Statistics*>(launch.scratch);
  const unsigned blocks = std::min(64u, histeq::blocks_for(count, 2 * launch.block_size));
  fold<<<blocks, launch.block_size, 0, launch.stream>>>(pixels, count, partial);
  fold<<<1, launch.block_size, 0, launch.stream>>>(partial, blocks, result);
  HISTEQ_CHECK(cudaGetLastError());
}
