// 02/shared. Must be unsafe: block 0 clears the global bins while other blocks add to them.
//
// status: unsafe
// says: clears or sets this word inside the kernel
#include <histeq/lab.cuh>
__global__ void k(const unsigned char* p, size_t n, unsigned* bins) {
  __shared__ unsigned s[256];
  size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int b = threadIdx.x; b < 256; b += blockDim.x) {
    s[b] = 0;
    if (blockIdx.x == 0) bins[b] = 0;
  }
  __syncthreads();
  if (i < n) atomicAdd(&s[p[i]], 1);
  __syncthreads();
  for (int b = threadIdx.x; b < 256; b += blockDim.x) atomicAdd(&bins[b], s[b]);
}
void histogram(const std::uint8_t* p, std::size_t n, std::uint32_t* bins, histeq::Launch l) {
  k<<<histeq::blocks_for(n, l.block_size), l.block_size, 0, l.stream>>>(p, n, bins);
}
