// One block's share of an image: how large it is, and the two passes over it.
#pragma once

#include <histeq/lab.cuh>

#include "lane_bins.cuh"
#include "level_table.cuh"
#include "vector_ring.cuh"

struct Shares {
  unsigned groups_per_block;
  unsigned singles_per_block;
  unsigned ring_slots;
};

struct Plan : Shares {
  unsigned blocks;  // Each of them has at least one pixel.
  unsigned threads;
  unsigned ring_bytes;
};

template <class Layout>
Plan plan_shares(const Layout& layout, unsigned most_blocks, unsigned most_threads,
                 unsigned most_ring_bytes) {
  using histeq::blocks_for;
  using histeq::kWarpSize;
  constexpr unsigned kVectors = Layout::kGroupVectors;
  // More blocks share the pixels out but add atomics; below 8 KB a block, that no longer pays.
  constexpr unsigned kSmallestShare = 512;
  const unsigned groups =
      std::max(kSmallestShare / kVectors, blocks_for(layout.groups(), most_blocks));

  Plan plan{};
  plan.groups_per_block = blocks_for(groups, kWarpSize) * kWarpSize;
  plan.singles_per_block = std::max(2 * kWarpSize, blocks_for(layout.singles(), most_blocks));
  plan.blocks = std::max(blocks_for(layout.groups(), plan.groups_per_block),
                         blocks_for(layout.singles(), plan.singles_per_block));

  // A ring that wraps round holds the same number of groups for every thread.
  const unsigned capacity = most_ring_bytes / sizeof(Group<kVectors>);
  plan.threads = std::min(most_threads, capacity / kInFlight<kVectors> / kWarpSize * kWarpSize);
  plan.ring_slots = plan.threads * (plan.groups_per_block <= capacity
                                        ? blocks_for(plan.groups_per_block, plan.threads)
                                        : capacity / plan.threads);
  plan.ring_bytes = std::min(plan.ring_slots, plan.groups_per_block) * sizeof(Group<kVectors>);
  return plan;
}

// `Pixel` says what a pixel's level is, and how a new level changes the pixel.
template <class Pixel, class Layout>
class Share {
 public:
  // The first loads set out from here.
  __device__ Share(const Layout& layout, const Shares& shares, unsigned block, uint4* slots)
      : layout_(layout),
        ring_(layout, block * shares.groups_per_block,
              length(block, shares.groups_per_block, layout.groups()), slots, shares.ring_slots),
        first_single_(block * shares.singles_per_block),
        singles_(length(block, shares.singles_per_block, layout.singles())) {}

  __device__ void count(LaneBins& bins) {
    for_singles(
        [&](std::uint32_t pixel, std::uint8_t* /*out*/) { bins.add_pixel(Pixel::level(pixel)); });
    ring_.forwards([&](const auto& group) { Pixel::count(group, bins); });
  }

  template <class Table>
  __device__ void map(const Table& table) {
    for_singles([&](std::uint32_t pixel, std::uint8_t* out) { Pixel::map(pixel, table, out); });
    ring_.backwards([&](const auto& group) { return Pixel::map(group, table); });
  }

 private:
  __device__ static unsigned length(unsigned block, unsigned per_block, unsigned total) {
    return min(per_block, total - min(total, block * per_block));
  }

  // From the last warp down, which has the fewest groups.
  template <class Visit>
  __device__ void for_singles(Visit visit) const {
    histeq::for_each_loaded<Layout::kOneRow ? 1 : 2>(
        blockDim.x - 1 - threadIdx.x, singles_, blockDim.x,
        [&](unsigned i) { return Pixel::load(layout_.single(first_single_ + i).in); },
        [&](unsigned i, std::uint32_t pixel) {
          visit(pixel, layout_.single(first_single_ + i).out);
        });
  }

  const Layout& layout_;
  VectorRing<Layout> ring_;
  unsigned first_single_;
  unsigned singles_;
};
