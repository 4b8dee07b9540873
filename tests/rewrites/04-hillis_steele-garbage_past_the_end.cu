// Two buffers, whose slots past the last bin are never set: they are added up, but never stored.
#include <histeq/lab.cuh>

__global__ void scan(const std::uint32_t* bins, unsigned count, std::uint32_t* sums) {
  __shared__ std::uint32_t buffers[2][1024];
  const unsigned t = threadIdx.x;
  for (unsigned start = 0; start < count; start += blockDim.x) {
    unsigned from = 0;
    if (start + t < count)
      buffers[0][t] = bins[start + t] + (t == 0 && start > 0 ? sums[start - 1] : 0);
    for (unsigned step = 1; step < blockDim.x; step <<= 1, from ^= 1) {
      __syncthreads();
      buffers[from ^ 1][t] = buffers[from][t] + (t >= step ? buffers[from][t - step] : 0);
    }
    if (start + t < count) sums[start + t] = buffers[from][t];
    __syncthreads();
  }
}

void cdf(const std::uint32_t* bins, unsigned count, std::uint32_t* sums, histeq::Launch launch) {
  scan<<<1, launch.block_size, 0, launch.stream>>>(bins, count, sums);
}
