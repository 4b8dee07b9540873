// One block's share of an image: how large it is, and the two passes over it.
#pragma once

#include <histeq/lab.cuh>

#include "lane_bins.cuh"
#include "level_table.cuh"
#include "singles.cuh"
#include "vector_ring.cuh"

struct Shares {
  Stripes stripes;
  unsigned singles_per_block;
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
  // More blocks share the pixels out but add atomics; below 4 KB a block, that no longer pays.
  constexpr unsigned kSmallestShare = 256;
  const unsigned share =
      std::max(kSmallestShare / kVectors, blocks_for(layout.groups(), most_blocks));
  const unsigned capacity = most_ring_bytes / sizeof(Group<kVectors>);

  Plan plan{};
  plan.threads = std::min(most_threads, capacity / kInFlight<Layout> / kWarpSize * kWarpSize);
  // As few stripes as the threads can take the share in, all of one width.
  const unsigned rounds = blocks_for(share, plan.threads);
  const unsigned width = blocks_for(share, rounds * kWarpSize) * kWarpSize;
  const unsigned with_groups = blocks_for(layout.groups(), share);
  const unsigned held = std::min(rounds, capacity / width);

  plan.singles_per_block = std::max(2 * kWarpSize, blocks_for(layout.singles(), most_blocks));
  plan.blocks = std::max(std::min(with_groups, blocks_for(layout.groups(), width)),
                         blocks_for(layout.singles(), plan.singles_per_block));
  plan.stripes = {width, plan.blocks * width, held};
  plan.ring_bytes = held * width * sizeof(Group<kVectors>);
  return plan;
}

// `Pixel` says what a pixel's level is, and how a new level changes the pixel.
template <class Pixel, class Layout>
class Share {
 public:
  // The first loads set out from here.
  __device__ Share(const Layout& layout, const Shares& shares, unsigned block, uint4* slots)
      : ring_(layout, shares.stripes, block, slots),
        singles_(layout, block * shares.singles_per_block, shares.singles_per_block) {}

  __device__ void count(LaneBins& bins) {
    ring_.forwards([&](const auto& group) { Pixel::count(group, bins); });
    singles_.for_each(
        [&](std::uint32_t pixel, std::uint8_t* /*out*/) { bins.add_pixel(Pixel::level(pixel)); });
  }

  template <class Table>
  __device__ void map(const Table& table) {
    ring_.backwards([&](const auto& group) { return Pixel::map(group, table); });
    singles_.for_each(
        [&](std::uint32_t pixel, std::uint8_t* out) { Pixel::map(pixel, table, out); });
  }

 private:
  VectorRing<Layout> ring_;
  Singles<Pixel, Layout> singles_;
};
