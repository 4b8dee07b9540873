// 04/hillis_steele. The advice must be: read into a register, wait, then write.
//
// status: unsafe
// says: Read into a register, wait at __syncthreads(), and then write
#include <histeq/lab.cuh>

__global__ void scan(const std::uint32_t* bins, unsigned count, std::uint32_t* sums) {
  extern __shared__ std::uint32_t tile[];
  const unsigned me = threadIdx.x;
  std::uint32_t carry = 0;
  for (unsigned base = 0; base < count; base += blockDim.x) {
    tile[me] = base + me < count ? bins[base + me] : 0;
    __syncthreads();
    for (unsigned gap = 1; gap < blockDim.x; gap *= 2) {
      if (me >= gap) atomicAdd(&tile[me], tile[me - gap]);
      __syncthreads();
    }
    if (base + me < count) sums[base + me] = carry + tile[me];
    carry += tile[blockDim.x - 1];
    __syncthreads();
  }
}

void cdf(const std::uint32_t* bins, unsigned count, std::uint32_t* sums, histeq::Launch launch) {
  scan<<<1, launch.block_size, launch.block_size * 4, launch.stream>>>(bins, count, sums);
  HISTEQ_CHECK(cudaGetLastError());
}
