// One copy of the bins for each lane, laid out so that lane n only ever touches bank n.
// It wins on large, noisy images; on small or dull ones, 32 KB a block costs more than it saves.
#include <histeq/lab.cuh>

using histeq::kLevels;
using histeq::kWarpSize;

__device__ void count_word(std::uint32_t word, std::uint32_t* column) {
  for (unsigned shift = 0; shift < 32; shift += 8) {
    atomicAdd(&column[((word >> shift) & 0xff) * kWarpSize], 1);
  }
}

__global__ void count_levels(const std::uint8_t* pixels, std::size_t count, std::uint32_t* bins) {
  __shared__ std::uint32_t local[kLevels * kWarpSize];
  for (unsigned i = threadIdx.x; i < kLevels * kWarpSize; i += blockDim.x) local[i] = 0;
  __syncthreads();
  std::uint32_t* column = local + threadIdx.x % kWarpSize;

  // Single pixels up to the first 16-byte boundary, then vectors, then single pixels again.
  const std::size_t head = min(count, -reinterpret_cast<std::uintptr_t>(pixels) % sizeof(uint4));
  const std::size_t vectors = (count - head) / sizeof(uint4);
  const std::size_t tail = head + vectors * sizeof(uint4);
  const auto* body = reinterpret_cast<const uint4*>(pixels + head);

  const std::size_t thread = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const std::size_t stride = std::size_t{gridDim.x} * blockDim.x;
  for (std::size_t i = thread; i < vectors; i += stride) {
    const uint4 vector = body[i];
    count_word(vector.x, column);
    count_word(vector.y, column);
    count_word(vector.z, column);
    count_word(vector.w, column);
  }
  if (thread < head) atomicAdd(&column[pixels[thread] * kWarpSize], 1);
  if (tail + thread < count) atomicAdd(&column[pixels[tail + thread] * kWarpSize], 1);
  __syncthreads();

  for (unsigned level = threadIdx.x; level < kLevels; level += blockDim.x) {
    std::uint32_t sum = 0;
    // Each lane starts at another copy, or all 32 would read the same bank.
    for (unsigned copy = 0; copy < kWarpSize; ++copy) {
      sum += local[level * kWarpSize + (level + copy) % kWarpSize];
    }
    if (sum > 0) atomicAdd(&bins[level], sum);
  }
}

void histogram(const std::uint8_t* pixels, std::size_t count, std::uint32_t* bins,
               histeq::Launch launch) {
  HISTEQ_CHECK(cudaMemsetAsync(bins, 0, kLevels * sizeof(*bins), launch.stream));
  const unsigned blocks = histeq::resident_grid(count_levels, count / sizeof(uint4), launch);
  count_levels<<<blocks, launch.block_size, 0, launch.stream>>>(pixels, count, bins);
  HISTEQ_CHECK(cudaGetLastError());
}
