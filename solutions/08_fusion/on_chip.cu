// One block per multiprocessor keeps the vectors that it counts in shared memory, and maps them
// from there after the barrier. An image that fits on the chip is read only once.
// Flaw: the whole GPU idles at the barrier, and again while it fetches the finished counts.
#include <cooperative_groups.h>

#include <algorithm>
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

__device__ void count_vector(uint4 vector, std::uint32_t* local) {
  for (const std::uint32_t word : {vector.x, vector.y, vector.z, vector.w}) {
    for (unsigned shift = 0; shift < 32; shift += 8) atomicAdd(&local[word >> shift & 0xff], 1);
  }
}

__device__ uint4 map_vector(uint4 vector, const std::uint8_t* table) {
  const auto map = [&](std::uint32_t word) -> std::uint32_t {
    return table[word & 0xff] | table[word >> 8 & 0xff] << 8 | table[word >> 16 & 0xff] << 16 |
           table[word >> 24] << 24;
  };
  return {map(vector.x), map(vector.y), map(vector.z), map(vector.w)};
}

// Each block has room for `capacity` vectors in `kept`.
__global__ void __launch_bounds__(1024)
    count_and_map(const std::uint8_t* pixels, unsigned count, std::uint8_t* out, unsigned capacity,
                  Scratch* scratch) {
  extern __shared__ uint4 kept[];
  __shared__ std::uint32_t local[kLevels];
  __shared__ std::uint8_t table[kLevels];

  // Vectors need both images aligned. The pixels from `tail` on go one at a time.
  const bool is_aligned = (std::uintptr_t(pixels) | std::uintptr_t(out)) % sizeof(uint4) == 0;
  const unsigned vectors = is_aligned ? count / sizeof(uint4) : 0;
  const unsigned tail = vectors * sizeof(uint4);
  const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned stride = gridDim.x * blockDim.x;
  const auto load = [&](unsigned i) { return reinterpret_cast<const uint4*>(pixels)[i]; };

  const unsigned turn = scratch->turn;
  for (unsigned level = threadIdx.x; level < kLevels; level += blockDim.x) local[level] = 0;
  __syncthreads();

  // With one block per multiprocessor, a thread needs two loads under way to keep the memory busy.
  unsigned slot = threadIdx.x;
  histeq::for_each_loaded<2>(thread, vectors, stride, load, [&](unsigned /*i*/, uint4 vector) {
    count_vector(vector, local);
    if (slot < capacity) kept[slot] = vector;
    slot += blockDim.x;
  });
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

  // First the vectors that were kept, and then those that did not fit, which are read again.
  const auto store = [&](unsigned i, uint4 vector) {
    reinterpret_cast<uint4*>(out)[i] = map_vector(vector, table);
  };
  unsigned next = thread;
  for (slot = threadIdx.x; slot < capacity && next < vectors; slot += blockDim.x, next += stride) {
    store(next, kept[slot]);
  }
  histeq::for_each_loaded<2>(next, vectors, stride, load, store);
  for (unsigned i = tail + thread; i < count; i += stride) out[i] = table[pixels[i]];
}

void equalize(const std::uint8_t* pixels, std::size_t count, std::uint8_t* out,
              histeq::Launch launch) {
  const auto* kernel = reinterpret_cast<const void*>(count_and_map);
  const unsigned threads = launch.block_size;
  const unsigned vectors = histeq::blocks_for(count, sizeof(uint4));
  const unsigned blocks = std::min(launch.multiprocessors, histeq::blocks_for(vectors, threads));

  // A kernel gets more than 48 KB only if it asks. 2 KB are left for `local` and `table`.
  const unsigned room = histeq::most_shared_bytes() - 2048;
  HISTEQ_CHECK(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, room));
  const unsigned wanted = histeq::blocks_for(vectors, blocks * threads) * threads;
  unsigned capacity = std::min<unsigned>(wanted, room / sizeof(uint4));

  auto pixel_count = static_cast<unsigned>(count);
  void* arguments[] = {&pixels, &pixel_count, &out, &capacity, &launch.scratch};
  HISTEQ_CHECK(cudaLaunchCooperativeKernel(kernel, blocks, threads, arguments,
                                           capacity * sizeof(uint4), launch.stream));
}
