// The whole equalizer in one launch: count, wait for the whole grid, build the table, map.
// Flaw: the image is read twice, although the blocks that counted it are still running.
#include <cooperative_groups.h>

#include <histeq/lab.cuh>

using histeq::kAllLanes;
using histeq::kLevels;

// Two histograms take turns. Each launch counts into one, and clears the other for the next.
struct Scratch {
  std::uint32_t bins[2][kLevels];
  unsigned turn;
};

// Called by a block's first warp. Each lane takes 8 levels, and shuffles scan the lanes' sums.
__device__ void build_table(const std::uint32_t* bins, unsigned count, std::uint8_t* table) {
  const unsigned lane = threadIdx.x;
  std::uint32_t sums[8], sum = 0, first = 0;  // `first` is the lane's first count that is not 0.
  for (unsigned i = 0; i < 8; ++i) {
    sum += bins[8 * lane + i];
    sums[i] = sum;
    if (first == 0) first = sum;
  }
  for (unsigned step = 1; step < histeq::kWarpSize; step *= 2) {
    const std::uint32_t left = __shfl_up_sync(kAllLanes, sum, step);
    if (lane >= step) sum += left;
  }
  const std::uint32_t before_lane = sum - sums[7];
  const unsigned darkest = __shfl_sync(kAllLanes, first, __ffs(__ballot_sync(kAllLanes, sum)) - 1);
  const float scale = 255.0f / static_cast<float>(count - darkest);
  for (unsigned i = 0; i < 8; ++i) {
    const auto above = static_cast<float>(max(before_lane + sums[i], darkest) - darkest);
    table[8 * lane + i] = darkest == count ? 8 * lane + i : __float2uint_rn(above * scale);
  }
}

__global__ void __launch_bounds__(1024)
    count_and_map(const std::uint8_t* pixels, unsigned count, std::uint8_t* out, Scratch* scratch) {
  __shared__ std::uint32_t local[kLevels];
  __shared__ std::uint8_t table[kLevels];
  // Vectors need both images aligned. The pixels from `tail` on go one at a time.
  const bool is_aligned = (std::uintptr_t(pixels) | std::uintptr_t(out)) % sizeof(uint4) == 0;
  const unsigned vectors = is_aligned ? count / sizeof(uint4) : 0;
  const unsigned tail = vectors * sizeof(uint4);
  const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned stride = gridDim.x * blockDim.x;
  const unsigned turn = scratch->turn;
  for (unsigned level = threadIdx.x; level < kLevels; level += blockDim.x) local[level] = 0;
  __syncthreads();

  for (unsigned i = thread; i < vectors; i += stride) {
    const uint4 vector = reinterpret_cast<const uint4*>(pixels)[i];
    for (const std::uint32_t word : {vector.x, vector.y, vector.z, vector.w}) {
      for (unsigned shift = 0; shift < 32; shift += 8) atomicAdd(&local[word >> shift & 0xff], 1);
    }
  }
  for (unsigned i = tail + thread; i < count; i += stride) atomicAdd(&local[pixels[i]], 1);
  __syncthreads();
  for (unsigned level = threadIdx.x; level < kLevels; level += blockDim.x) {
    if (local[level] > 0) atomicAdd(&scratch->bins[turn][level], local[level]);
    if (blockIdx.x == 0) scratch->bins[1 - turn][level] = 0;
  }
  cooperative_groups::this_grid().sync();

  if (thread == 0) scratch->turn = 1 - turn;
  if (threadIdx.x < histeq::kWarpSize) build_table(scratch->bins[turn], count, table);
  __syncthreads();
  const auto map = [&](std::uint32_t word) -> std::uint32_t {
    return table[word & 0xff] | table[word >> 8 & 0xff] << 8 | table[word >> 16 & 0xff] << 16 |
           table[word >> 24] << 24;
  };
  for (unsigned i = thread; i < vectors; i += stride) {
    const uint4 vector = reinterpret_cast<const uint4*>(pixels)[i];
    reinterpret_cast<uint4*>(out)[i] = {map(vector.x), map(vector.y), map(vector.z), map(vector.w)};
  }
  for (unsigned i = tail + thread; i < count; i += stride) out[i] = table[pixels[i]];
}

void equalize(const std::uint8_t* pixels, std::size_t count, std::uint8_t* out,
              histeq::Launch launch) {
  auto pixel_count = static_cast<unsigned>(count);
  const unsigned blocks = histeq::resident_grid(count_and_map, count / sizeof(uint4), launch);
  void* arguments[] = {&pixels, &pixel_count, &out, &launch.scratch};
  HISTEQ_CHECK(cudaLaunchCooperativeKernel(reinterpret_cast<const void*>(count_and_map), blocks,
                                           launch.block_size, arguments, 0, launch.stream));
}
