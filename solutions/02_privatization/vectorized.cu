// Each load brings 16 pixels, which must start on a 16-byte boundary.
// Flaw: lanes whose levels differ by a multiple of 32 share a bank, and take turns.
#include <histeq/lab.cuh>

using histeq::kLevels;

__device__ void count_word(std::uint32_t word, std::uint32_t* local) {
  for (unsigned shift = 0; shift < 32; shift += 8) atomicAdd(&local[(word >> shift) & 0xff], 1);
}

__global__ void count_levels(const std::uint8_t* pixels, std::size_t count, std::uint32_t* bins) {
  __shared__ std::uint32_t local[kLevels];
  for (unsigned level = threadIdx.x; level < kLevels; level += blockDim.x) local[level] = 0;
  __syncthreads();

  // Single pixels up to the first 16-byte boundary, then vectors, then single pixels again.
  const std::size_t head = min(count, -reinterpret_cast<std::uintptr_t>(pixels) % sizeof(uint4));
  const std::size_t vectors = (count - head) / sizeof(uint4);
  const std::size_t tail = head + vectors * sizeof(uint4);
  const auto* body = reinterpret_cast<const uint4*>(pixels + head);

  const std::size_t thread = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const std::size_t stride = std::size_t{gridDim.x} * blockDim.x;
  for (std::size_t i = thread; i < vectors; i += stride) {
    const uint4 vector = body[i];
    count_word(vector.x, local);
    count_word(vector.y, local);
    count_word(vector.z, local);
    count_word(vector.w, local);
  }
  if (thread < head) atomicAdd(&local[pixels[thread]], 1);
  if (tail + thread < count) atomicAdd(&local[pixels[tail + thread]], 1);
  __syncthreads();

  for (unsigned level = threadIdx.x; level < kLevels; level += blockDim.x) {
    if (local[level] > 0) atomicAdd(&bins[level], local[level]);
  }
}

void histogram(const std::uint8_t* pixels, std::size_t count, std::uint32_t* bins,
               histeq::Launch launch) {
  HISTEQ_CHECK(cudaMemsetAsync(bins, 0, kLevels * sizeof(*bins), launch.stream));
  const unsigned blocks = histeq::resident_grid(count_levels, count / sizeof(uint4), launch);
  count_levels<<<blocks, launch.block_size, 0, launch.stream>>>(pixels, count, bins);
  HISTEQ_CHECK(cudaGetLastError());
}
