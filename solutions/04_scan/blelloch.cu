// The work-efficient scan: up a tree of sums, then back down. About 2n additions for a tile of n,
// two values a thread.
// Flaw: strides of 2, 4, 8, ... send a warp's lanes to fewer and fewer banks.
#include <histeq/lab.cuh>

__global__ void scan(const std::uint32_t* bins, unsigned count, std::uint32_t* sums) {
  extern __shared__ std::uint32_t tile[];
  const unsigned t = threadIdx.x;
  const unsigned size = 2 * blockDim.x;
  std::uint32_t carry = 0;  // The sum of all earlier tiles.
  for (unsigned start = 0; start < count; start += size) {
    for (unsigned i = t; i < size; i += blockDim.x) {
      tile[i] = start + i < count ? bins[start + i] : 0;
    }
    __syncthreads();

    // Up: each run of 2, 4, 8, ... values leaves its sum in its last place.
    for (unsigned step = 1; step < size; step *= 2) {
      const unsigned i = 2 * step * (t + 1) - 1;
      if (i < size) tile[i] += tile[i - step];
      __syncthreads();
    }

    // Down: each run passes the sum of all that precedes it on to its two halves.
    if (t == 0) tile[size - 1] = 0;
    for (unsigned step = size / 2; step > 0; step /= 2) {
      const unsigned i = 2 * step * (t + 1) - 1;
      if (i < size) {
        const std::uint32_t left_half = tile[i - step];
        tile[i - step] = tile[i];
        tile[i] += left_half;
      }
      __syncthreads();
    }

    // That scan is exclusive, so each bin is still to be added to its own sum.
    for (unsigned i = t; i < size && start + i < count; i += blockDim.x) {
      sums[start + i] = carry + tile[i] + bins[start + i];
    }
    if (start + size < count) carry += tile[size - 1] + bins[start + size - 1];
    __syncthreads();  // The next tile must not overwrite this one's total yet.
  }
}

void cdf(const std::uint32_t* bins, unsigned count, std::uint32_t* sums, histeq::Launch launch) {
  const std::size_t shared = 2 * launch.block_size * sizeof(std::uint32_t);
  scan<<<1, launch.block_size, shared, launch.stream>>>(bins, count, sums);
  HISTEQ_CHECK(cudaGetLastError());
}
