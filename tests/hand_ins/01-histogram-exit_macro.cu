// 01/histogram. Must give the out-of-bounds finding, although the error macro calls exit.
//
// status: unsafe
// says: out of bounds
// says: atomicAdd(&bins[p[i]], 1)
#include <cstdio>
#include <histeq/lab.cuh>
#define CHECK(c)                                      \
  {                                                   \
    cudaError_t e = (c);                              \
    if (e) {                                          \
      fprintf(stderr, "%s\n", cudaGetErrorString(e)); \
      exit(1);                                        \
    }                                                 \
  }
__global__ void k(const unsigned char* p, unsigned* bins) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(&bins[p[i]], 1);
}
void histogram(const std::uint8_t* p, std::size_t n, std::uint32_t* bins, histeq::Launch l) {
  cudaMemset(bins, 0, 1024);
  k<<<histeq::blocks_for(n, l.block_size), l.block_size>>>(p, bins);
  CHECK(cudaDeviceSynchronize());
}
