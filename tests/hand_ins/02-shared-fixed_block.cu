// 02/shared. Must say that launch.block_size is not used, and give no advice that it already
// follows.
//
// status: wrong_technique
// says: launch.block_size is not used
// never says: each of its bins
#include <histeq/lab.cuh>

#define LEVELS 256

__global__ void tally(const unsigned char* gray, int size, unsigned* bins) {
  __shared__ unsigned mine[LEVELS];
  int t = threadIdx.x;
  if (t < LEVELS) mine[t] = 0;
  __syncthreads();
  int i = blockIdx.x * blockDim.x + t;
  if (i < size) atomicAdd(&mine[gray[i]], 1);
  __syncthreads();
  if (t < LEVELS) atomicAdd(&bins[t], mine[t]);
}

void histogram(const std::uint8_t* pixels, std::size_t count, std::uint32_t* bins,
               histeq::Launch launch) {
  cudaMemset(bins, 0, LEVELS * sizeof(unsigned));
  dim3 grid(ceil(count / (1.0 * LEVELS)), 1, 1), block(LEVELS, 1, 1);
  tally<<<grid, block>>>(pixels, count, bins);
  cudaDeviceSynchronize();
}
