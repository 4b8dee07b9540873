// 03/any_block. Must fail, saying that launch.block_size is not used.
//
// status: wrong_technique
// says: launch.block_size is not used
#include <histeq/lab.cuh>

using histeq::Statistics;
#define THREADS 256

__device__ Statistics item(std::uint8_t p) { return {p, std::uint64_t{p} * p, p, p}; }
__device__ Statistics item(const Statistics& s) { return s; }
__device__ Statistics join(Statistics a, Statistics b) {
  return {a.sum + b.sum, a.sum_of_squares + b.sum_of_squares, min(a.minimum, b.minimum),
          max(a.maximum, b.maximum)};
}

template <class T>
__global__ void fold(const T* in, std::size_t n, std::size_t each, Statistics* out) {
  __shared__ Statistics slot[THREADS];
  const unsigned me = threadIdx.x;
  Statistics mine{0, 0, 255, 0};
  for (std::size_t k = 0; k < each; ++k) {
    const std::size_t i = (blockIdx.x * each + k) * THREADS + me;
    if (i < n) mine = join(mine, item(in[i]));
  }
  slot[me] = mine;
  for (unsigned gap = blockDim.x / 2; gap >= 1; gap /= 2) {
    __syncthreads();
    if (me < gap) slot[me] = join(slot[me], slot[me + gap]);
  }
  if (me == 0) out[blockIdx.x] = slot[0];
}

void statistics(const std::uint8_t* pixels, std::size_t count, Statistics* result,
                histeq::Launch launch) {
  auto* partial = static_cast<Statistics*>(launch.scratch);
  const unsigned blocks = histeq::blocks_for(count, 6 * THREADS);
  fold<<<blocks, THREADS, 0, launch.stream>>>(pixels, count, 6, partial);
  fold<<<1, THREADS, 0, launch.stream>>>(partial, blocks, histeq::blocks_for(blocks, THREADS),
                                         result);
  HISTEQ_CHECK(cudaGetLastError());
}
