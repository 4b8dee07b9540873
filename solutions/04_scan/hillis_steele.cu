// One block walks the bins a tile at a time. In each step every thread adds the value 1, 2, 4, ...
// places to its left.
// Flaw: n log n additions, where a loop needs n.
#include <histeq/lab.cuh>

__global__ void scan(const std::uint32_t* bins, unsigned count, std::uint32_t* sums) {
  extern __shared__ std::uint32_t tile[];
  const unsigned t = threadIdx.x;
  std::uint32_t carry = 0;  // The sum of all earlier tiles.
  for (unsigned start = 0; start < count; start += blockDim.x) {
    const unsigned i = start + t;
    tile[t] = i < count ? bins[i] : 0;
    __syncthreads();

    for (unsigned step = 1; step < blockDim.x; step *= 2) {
      const std::uint32_t left = t >= step ? tile[t - step] : 0;
      __syncthreads();  // All reads of this step come before its writes.
      tile[t] += left;
      __syncthreads();
    }

    if (i < count) sums[i] = carry + tile[t];
    carry += tile[blockDim.x - 1];
    __syncthreads();  // The next tile must not overwrite this one's total yet.
  }
}

void cdf(const std::uint32_t* bins, unsigned count, std::uint32_t* sums, histeq::Launch launch) {
  const std::size_t shared = launch.block_size * sizeof(std::uint32_t);
  scan<<<1, launch.block_size, shared, launch.stream>>>(bins, count, sums);
  HISTEQ_CHECK(cudaGetLastError());
}
