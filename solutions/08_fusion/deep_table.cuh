// The scan and the table for 65,536 levels: 256 chunks of 256, and a warp for each chunk.
#pragma once

#include "histograms.cuh"

constexpr unsigned kChunks = histeq::kDeepLevels / kLevels;

// Lives in scratch. The bins are zero between calls.
struct alignas(uint4) DeepTable {
  std::uint32_t bins[histeq::kDeepLevels];
  std::uint32_t totals[kChunks];
  std::uint32_t firsts[kChunks];  // Each chunk's first count that is not 0.
  std::uint16_t levels[histeq::kDeepLevels];

  __device__ void sum_chunk(unsigned chunk) {
    const LaneCounts counts = LaneCounts::in(&bins[chunk * kLevels]);
    const std::uint32_t total = counts.total();
    const std::uint32_t first = counts.first_not_zero();
    if (lane() != 0) return;
    totals[chunk] = total;
    firsts[chunk] = first;
  }

  // Once every chunk is summed.
  __device__ void build_chunk(unsigned chunk, std::uint32_t pixels) {
    LaneCounts& stored = LaneCounts::in(&bins[chunk * kLevels]);
    const LaneCounts counts = stored;
    const LaneCounts all_firsts = LaneCounts::in(firsts);
    LaneCounts earlier = LaneCounts::in(totals);
    stored = {};
    const unsigned mine = lane() * kLevelsPerLane;
    for (unsigned i = 0; i < kLevelsPerLane; ++i) {
      if (mine + i >= chunk) earlier.of_level[i] = 0;
    }

    const std::uint32_t darkest = all_firsts.first_not_zero();
    const std::uint32_t rest = pixels - darkest;
    std::uint32_t sum = earlier.total() + counts.before_lane();
    for (unsigned i = 0; i < kLevelsPerLane; ++i) {
      const unsigned level = chunk * kLevels + mine + i;
      sum += counts.of_level[i];
      // No pixel looks up a level that none has.
      if (counts.of_level[i] == 0) continue;
      const std::uint64_t below = sum - darkest;
      levels[level] = rest == 0 ? level : (below * 2 * 65535 + rest) / (2 * std::uint64_t{rest});
    }
  }
};
