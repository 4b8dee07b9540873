// The whole equalizer in one launch, a block a multiprocessor. Each block counts its share of the
// image and holds it in shared memory, waits for the others' counts, builds the table, and maps
// what it holds. An image that fits on the chip is read once.
#include <algorithm>
#include <histeq/lab.cuh>

#include "grid_histogram.cuh"
#include "lane_bins.cuh"
#include "level_table.cuh"
#include "vector_ring.cuh"

using histeq::kLevels;
using histeq::kWarpSize;

// The image is `head` single pixels, then `vectors` that are aligned in the output, then a tail.
struct Layout {
  unsigned count;
  unsigned head;
  unsigned vectors;
  unsigned vectors_per_block;
  unsigned ring_slots;
};

// Block 0 takes the single pixels at both ends.
template <class Visit>
__device__ void for_ragged_ends(const Layout& layout, Visit visit) {
  if (blockIdx.x != 0) return;
  const unsigned body = layout.vectors * sizeof(uint4);
#pragma unroll 1
  for (unsigned i = threadIdx.x; i < layout.count - body; i += blockDim.x) {
    visit(i < layout.head ? i : i + body);
  }
}

template <bool kAligned>
__global__ void __launch_bounds__(1024, 1)
    equalize_on_chip(const std::uint8_t* pixels, Layout layout, std::uint8_t* out,
                     TakingTurns* turns) {
  extern __shared__ uint4 slots[];
  __shared__ LaneBins bins;
  __shared__ LevelTable table;

  const unsigned first = blockIdx.x * layout.vectors_per_block;
  const std::size_t start = layout.head + first * sizeof(uint4);
  VectorRing<kAligned> ring(pixels + start, min(layout.vectors_per_block, layout.vectors - first),
                            slots, layout.ring_slots);
  const unsigned turn = turns->turn;
  bins.clear();
  __syncthreads();

  for_ragged_ends(layout, [&](unsigned i) { bins.add_pixel(pixels[i]); });
  ring.forwards([&](uint4 vector) { bins.add_vector(vector); });
  __syncthreads();

  GridHistogram& histogram = turns->histograms[turn];
#pragma unroll 1
  for (unsigned level = threadIdx.x; level < kLevels; level += blockDim.x) {
    if (const std::uint32_t count = bins.total(level)) histogram.add(level, count);
  }
  if (threadIdx.x < kWarpSize) table.build(histogram.wait_for(layout.count), layout.count);
  __syncthreads();

  auto* body = reinterpret_cast<uint4*>(out + start);
  ring.backwards([&](int i, uint4 vector) { body[i] = table.map_vector(vector); });
  for_ragged_ends(layout, [&](unsigned i) { out[i] = table.levels[pixels[i]]; });

  // Every block has pixels and all pixels are counted, so every block has read `turn` by now.
  if (blockIdx.x == gridDim.x - 1) {
#pragma unroll 1
    for (unsigned level = threadIdx.x; level < kLevels; level += blockDim.x) {
      turns->histograms[turn ^ 1].clear(level);
    }
    if (threadIdx.x == 0) turns->turn = turn ^ 1;
  }
}

// How many vectors fit in the shared memory that one block may have, beside its bins and table.
static unsigned ring_capacity() {
  int device = 0;
  int bytes = 0;
  HISTEQ_CHECK(cudaGetDevice(&device));
  HISTEQ_CHECK(cudaDeviceGetAttribute(&bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, device));
  return (bytes - sizeof(LaneBins) - sizeof(LevelTable)) / sizeof(uint4);
}

void equalize(const std::uint8_t* pixels, std::size_t count, std::uint8_t* out,
              histeq::Launch launch) {
  // Shifted loads reach a word past their vector, so they stay that far from both ends.
  const auto address = reinterpret_cast<std::uintptr_t>(out);
  const bool aligned = (reinterpret_cast<std::uintptr_t>(pixels) - address) % sizeof(uint4) == 0;
  const std::size_t margin = aligned ? 0 : 4;
  Layout layout{};
  layout.count = count;
  layout.head = std::min(count, margin + -(address + margin) % sizeof(uint4));
  layout.vectors = (std::max(count - layout.head, margin) - margin) / sizeof(uint4);

  // More blocks share the pixels out but add atomics; below 8 KB a block, that no longer pays.
  constexpr unsigned kSmallestShare = 512;
  const unsigned share =
      std::max(kSmallestShare, histeq::blocks_for(layout.vectors, launch.multiprocessors));
  layout.vectors_per_block = histeq::blocks_for(share, kWarpSize) * kWarpSize;
  const unsigned blocks =
      std::max(1u, histeq::blocks_for(layout.vectors, layout.vectors_per_block));

  const unsigned capacity = ring_capacity();
  const unsigned threads =
      std::min(launch.block_size, capacity / kInFlight / kWarpSize * kWarpSize);
  layout.ring_slots =
      threads * std::min(capacity / threads, histeq::blocks_for(layout.vectors_per_block, threads));

  const auto kernel = aligned ? equalize_on_chip<true> : equalize_on_chip<false>;
  HISTEQ_CHECK(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                    capacity * sizeof(uint4)));
  // A cooperative launch starts all blocks together, so they can wait for each other even while
  // another stream wants the device.
  auto* turns = static_cast<TakingTurns*>(launch.scratch);
  void* arguments[] = {&pixels, &layout, &out, &turns};
  HISTEQ_CHECK(cudaLaunchCooperativeKernel(kernel, blocks, threads, arguments,
                                           layout.ring_slots * sizeof(uint4), launch.stream));
}
