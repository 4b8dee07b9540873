// 02/coarsened. Must be the wrong technique: contiguous runs, and no grid-stride loop.
//
// status: wrong_technique
// says: grid-stride loop
#include <histeq/lab.cuh>

__global__ void tally(const unsigned char* gray, unsigned size, unsigned* bins) {
  __shared__ unsigned mine[256];
  for (unsigned b = threadIdx.x; b < 256; b += blockDim.x) mine[b] = 0;
  __syncthreads();
  const unsigned first = 4 * (blockIdx.x * blockDim.x + threadIdx.x);
  for (unsigned i = first; i < min(first + 4, size); ++i) {
    atomicAdd(&mine[gray[i]], 1);
  }
  __syncthreads();
  for (unsigned b = threadIdx.x; b < 256; b += blockDim.x) {
    if (mine[b] > 0) atomicAdd(&bins[b], mine[b]);
  }
}

void histogram(const std::uint8_t* pixels, std::size_t count, std::uint32_t* bins,
               histeq::Launch launch) {
  HISTEQ_CHECK(cudaMemset(bins, 0, 256 * sizeof(unsigned)));
  tally<<<histeq::blocks_for(count, 4 * launch.block_size), launch.block_size>>>(pixels, count,
                                                                                 bins);
  HISTEQ_CHECK(cudaDeviceSynchronize());
}
