// 02/coarsened. Must be the wrong technique: one block does all the work.
//
// status: wrong_technique
// says: One block does the work
#include <stdio.h>
#include <stdlib.h>
#include <histeq/lab.cuh>
#define gpuErrchk(ans)                    \
  {                                       \
    gpuAssert((ans), __FILE__, __LINE__); \
  }
inline void gpuAssert(cudaError_t code, const char* file, int line) {
  if (code != cudaSuccess) {
    fprintf(stderr, "GPUassert: %s %s %d\n", cudaGetErrorString(code), file, line);
    exit(code);
  }
}
#define NUM_BINS 256
__global__ void histo_kernel(const unsigned char* buffer, long size, unsigned int* histo) {
  __shared__ unsigned int histo_private[NUM_BINS];
  for (int b = threadIdx.x; b < NUM_BINS; b += blockDim.x) histo_private[b] = 0;
  __syncthreads();
  int i = threadIdx.x + blockIdx.x * blockDim.x;
  int stride = blockDim.x * gridDim.x;
  while (i < size) {
    atomicAdd(&(histo_private[buffer[i]]), 1);
    i += stride;
  }
  __syncthreads();
  for (int b = threadIdx.x; b < NUM_BINS; b += blockDim.x) atomicAdd(&(histo[b]), histo_private[b]);
}
void histogram(const std::uint8_t* pixels, std::size_t count, std::uint32_t* bins,
               histeq::Launch launch) {
  gpuErrchk(cudaMemset(bins, 0, NUM_BINS * sizeof(unsigned)));
  histo_kernel<<<1, launch.block_size>>>(pixels, count, bins);
  gpuErrchk(cudaDeviceSynchronize());
}
