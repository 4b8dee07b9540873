// 02/vectorized. Wrong: `vectors = (left + 15) / 16` rounds up, so the last uint4 load reads up
// to 15 bytes past the image, although they are not counted.
//
// status: unsafe
// says: starts inside the array
#include <histeq/lab.cuh>

using histeq::kLevels;

__global__ void count_wide(const std::uint8_t* pixels, std::size_t count, std::uint32_t* bins) {
  __shared__ std::uint32_t local[kLevels];
  for (unsigned b = threadIdx.x; b < kLevels; b += blockDim.x) local[b] = 0;
  __syncthreads();

  const std::size_t id = blockIdx.x * blockDim.x + threadIdx.x;
  std::size_t skip = (16 - reinterpret_cast<std::uintptr_t>(pixels) % 16) % 16;
  if (skip > count) skip = count;
  if (id < skip) atomicAdd(&local[pixels[id]], 1);

  const std::size_t left = count - skip;
  const std::size_t vectors = (left + 15) / 16;
  const uint4* wide = reinterpret_cast<const uint4*>(pixels + skip);
  for (std::size_t v = id; v < vectors; v += gridDim.x * blockDim.x) {
    const uint4 q = wide[v];
    const unsigned words[4] = {q.x, q.y, q.z, q.w};
    const std::size_t valid = left - 16 * v;
#pragma unroll
    for (unsigned k = 0; k < 16; ++k)
      if (k < valid) atomicAdd(&local[(words[k / 4] >> (8 * (k % 4))) & 0xff], 1);
  }
  __syncthreads();

  for (unsigned b = threadIdx.x; b < kLevels; b += blockDim.x)
    if (local[b]) atomicAdd(&bins[b], local[b]);
}

void histogram(const std::uint8_t* pixels, std::size_t count, std::uint32_t* bins,
               histeq::Launch launch) {
  HISTEQ_CHECK(cudaMemsetAsync(bins, 0, kLevels * sizeof(std::uint32_t), launch.stream));
  const unsigned grid = histeq::resident_grid(count_wide, count / 16, launch);
  count_wide<<<grid, launch.block_size, 0, launch.stream>>>(pixels, count, bins);
  HISTEQ_CHECK(cudaGetLastError());
}
