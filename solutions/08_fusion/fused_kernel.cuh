// One block per multiprocessor. Each counts its share of the image and holds it in shared memory,
// waits for the others' counts, builds the table, and maps what it holds.
#pragma once

#include "share.cuh"

extern __shared__ uint4 slots[];  // The dynamic shared memory of this lab's tuned kernels.

// Two histograms take turns. Each launch clears the other one, so no launch is spent on clearing.
struct TakingTurns {
  GridHistogram histograms[2];
  volatile unsigned turn;
};

template <class Pixel, class Layout>
__global__ void __launch_bounds__(1024, 1)
    equalize_fused(TakingTurns* turns, Stripes stripes, Layout layout) {
  __shared__ LaneBins bins;
  __shared__ LevelTable table;

  Share<Pixel, Layout> share(layout, stripes, blockIdx.x, slots);
  const unsigned turn = turns->turn;
  const bool is_last = blockIdx.x == gridDim.x - 1;
  // On a small image, the first atomics would otherwise wait for cold memory.
  if (is_last && threadIdx.x >= blockDim.x - kWarpSize) {
    for (auto& each : turns->histograms)
      histeq::prefetch_line(each.sectors[lane() % 2][lane() / 2]);
  }
  bins.clear();
  __syncthreads();
  share.count(bins);
  __syncthreads();

  GridHistogram& histogram = turns->histograms[turn];
  histogram.add(bins);
  if (threadIdx.x < kWarpSize) table.build(histogram.wait_for(layout.pixels), layout.pixels);
  __syncthreads();
  share.map(table);

  // Every block has pixels and all pixels are counted, so every block has read `turn` by now.
  if (is_last) turns->histograms[turn ^ 1].clear();
  if (is_last && threadIdx.x == 0) turns->turn = turn ^ 1;
}

struct Plan {
  unsigned blocks, threads, shared_bytes;
  Stripes stripes;
};

// Gives every block at least one pixel, and a ring of at most `room` bytes.
template <class Mover, class Layout>
Plan plan_shares(const Layout& layout, unsigned most_blocks, unsigned most_threads, unsigned room) {
  using histeq::blocks_for;
  constexpr unsigned kGroupBytes = sizeof(typename Mover::Group);
  // More blocks share the pixels out but add atomics; below 4 KB per block, that no longer pays.
  const unsigned share = std::max(4096 / kGroupBytes, blocks_for(layout.groups, most_blocks));
  const unsigned capacity = room / kGroupBytes;
  const unsigned threads = std::min(most_threads, capacity / Mover::kInFlight / 32 * 32);
  // As few stripes as the threads can take the share in, all of one width.
  const unsigned rounds = blocks_for(share, threads);
  const unsigned width = blocks_for(share, rounds * kWarpSize) * kWarpSize;
  const unsigned held = std::min(rounds, capacity / width);
  const unsigned edges = std::max(2 * kWarpSize, blocks_for(layout.edge_pixels(), most_blocks));
  const unsigned blocks = std::max(blocks_for(layout.groups, std::max(share, width)),
                                   blocks_for(layout.edge_pixels(), edges));
  return {blocks, threads, held * width * kGroupBytes, {width, blocks * width, held, edges}};
}

// The kernel is always allowed all of its `room`, since another thread may be launching it too.
template <class... Arguments>
void launch_together(void (*kernel)(Arguments...), const Plan& plan, unsigned room,
                     cudaStream_t stream, Arguments... arguments) {
  void* addresses[] = {&arguments...};
  HISTEQ_CHECK(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, room));
  HISTEQ_CHECK(cudaLaunchCooperativeKernel(reinterpret_cast<const void*>(kernel), plan.blocks,
                                           plan.threads, addresses, plan.shared_bytes, stream));
}

template <class Pixel, class Layout>
void launch_fused(const Layout& layout, const histeq::Launch& launch) {
  using Mover = Share<Pixel, Layout>::Mover;
  const unsigned room = histeq::most_shared_bytes() - sizeof(LaneBins) - sizeof(LevelTable);
  const Plan plan = plan_shares<Mover>(layout, launch.multiprocessors, launch.block_size, room);
  launch_together(equalize_fused<Pixel, Layout>, plan, room, launch.stream,
                  static_cast<TakingTurns*>(launch.scratch), plan.stripes, layout);
}
