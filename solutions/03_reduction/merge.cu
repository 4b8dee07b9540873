// Each block writes its histogram to a row of scratch, and a second launch sums the columns.
// No global atomics and no clearing; the price is that second launch.
#include <histeq/lab.cuh>

using histeq::kAllLanes;
using histeq::kLevels;
using histeq::kWarpSize;

__device__ void count_word(std::uint32_t word, std::uint32_t* local) {
  for (unsigned shift = 0; shift < 32; shift += 8) atomicAdd(&local[(word >> shift) & 0xff], 1);
}

__global__ void count_levels(const std::uint8_t* pixels, std::size_t count, std::uint32_t* rows) {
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
    rows[blockIdx.x * kLevels + level] = local[level];
  }
}

// One warp a level.
__global__ void sum_columns(const std::uint32_t* rows, unsigned row_count, std::uint32_t* bins) {
  const unsigned level = blockIdx.x;
  std::uint32_t sum = 0;
  for (unsigned row = threadIdx.x; row < row_count; row += kWarpSize) {
    sum += rows[row * kLevels + level];
  }
  for (unsigned half = kWarpSize / 2; half > 0; half /= 2) {
    sum += __shfl_down_sync(kAllLanes, sum, half);
  }
  if (threadIdx.x == 0) bins[level] = sum;
}

void histogram(const std::uint8_t* pixels, std::size_t count, std::uint32_t* bins,
               histeq::Launch launch) {
  const unsigned blocks = histeq::resident_grid(count_levels, count / sizeof(uint4), launch);
  auto* rows = static_cast<std::uint32_t*>(launch.scratch);
  count_levels<<<blocks, launch.block_size, 0, launch.stream>>>(pixels, count, rows);
  sum_columns<<<kLevels, kWarpSize, 0, launch.stream>>>(rows, blocks, bins);
  HISTEQ_CHECK(cudaGetLastError());
}
