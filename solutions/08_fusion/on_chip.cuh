// The whole equalizer in one launch, a block a multiprocessor. Each block counts its share of the
// image and holds it in shared memory, waits for the others' counts, builds the table, and maps
// what it holds. An image that fits on the chip is read once.
#pragma once

#include "device.cuh"
#include "grid_histogram.cuh"
#include "share.cuh"

// Two histograms take turns. Each launch clears the other one, so no launch is spent on clearing.
struct TakingTurns {
  GridHistogram histograms[2];
  volatile unsigned turn;
};

template <class Pixel, class Layout>
__global__ void __launch_bounds__(1024, 1)
    equalize_on_chip(TakingTurns* turns, Shares shares, Layout layout) {
  uint4* slots = dynamic_shared();
  __shared__ LaneBins bins;
  __shared__ LevelTable table;

  Share<Pixel, Layout> share(layout, shares, blockIdx.x, slots);
  const unsigned turn = turns->turn;
  const bool is_last = blockIdx.x == gridDim.x - 1;
  if (is_last && threadIdx.x >= blockDim.x - histeq::kWarpSize) {
    for (const GridHistogram& histogram : turns->histograms) histogram.prefetch();
  }
  bins.clear();
  __syncthreads();

  share.count(bins);
  __syncthreads();

  GridHistogram& histogram = turns->histograms[turn];
  histogram.add(bins);
  if (threadIdx.x < histeq::kWarpSize) {
    table.build(histogram.wait_for(layout.pixels()), layout.pixels());
  }
  __syncthreads();

  share.map(table);

  // Every block has pixels and all pixels are counted, so every block has read `turn` by now.
  if (is_last) {
    turns->histograms[turn ^ 1].clear();
    if (threadIdx.x == 0) turns->turn = turn ^ 1;
  }
}

template <class Pixel, class Layout>
void launch_on_chip(const Layout& layout, const histeq::Launch& launch) {
  const auto kernel = equalize_on_chip<Pixel, Layout>;
  const unsigned room = most_shared_bytes() - sizeof(LaneBins) - sizeof(LevelTable);
  const Plan plan = plan_shares(layout, launch.multiprocessors, launch.block_size, room);
  allow_shared_bytes(kernel, room);
  launch_together(kernel, plan.blocks, plan.threads, plan.ring_bytes, launch.stream,
                  static_cast<TakingTurns*>(launch.scratch), Shares{plan}, layout);
}
