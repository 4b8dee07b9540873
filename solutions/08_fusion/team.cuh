// The blocks that share a frame, and then the next, and so on.
#pragma once

#include "histograms.cuh"

// Frames take turns on two histograms. Nobody can be two frames ahead, since every frame waits for
// everyone. Neither is cleared between frames: a frame's counts are what its histogram has gained.
struct TeamScratch {
  GridHistogram histograms[2];
  unsigned finished;
};

class Team {
 public:
  __device__ Team(TeamScratch* scratch, unsigned blocks) : scratch_(scratch), blocks_(blocks) {}

  // Called by the whole block, once a frame. Its first warp gets the frame's counts.
  __device__ LaneCounts merge(const LaneBins& bins, unsigned pixels) {
    if (blocks_ == 1) return alone(bins);
    GridHistogram& histogram = scratch_->histograms[frames_ % 2];
    histogram.add(bins);
    LaneCounts gained{};
    if (threadIdx.x < kWarpSize) {
      // The totals may wrap round, and their differences are still right.
      const LaneCounts now = histogram.wait_for((frames_ / 2 + 1) * pixels);
      for (unsigned i = 0; i < kLevelsPerLane; ++i) {
        gained.of_level[i] = now.of_level[i] - before_last_.of_level[i];
      }
      before_last_ = last_;
      last_ = now;
    }
    ++frames_;
    return gained;
  }

  // The last block to finish leaves the scratch zero for the next call.
  __device__ void leave() {
    if (blocks_ == 1) return;
    bool is_last = false;
    if (threadIdx.x == 0) {
      __threadfence();
      is_last = atomicInc(&scratch_->finished, blocks_ - 1) == blocks_ - 1;
    }
    if (__syncthreads_or(is_last) == 0) return;
    for (GridHistogram& histogram : scratch_->histograms) histogram.clear();
  }

 private:
  __device__ static LaneCounts alone(const LaneBins& bins) {
    alignas(LaneCounts) __shared__ std::uint32_t totals[kLevels];
    for (unsigned level = threadIdx.x; level < kLevels; level += blockDim.x) {
      totals[level] = bins.total(level);
    }
    __syncthreads();
    return threadIdx.x < kWarpSize ? LaneCounts::in(totals) : LaneCounts{};
  }

  TeamScratch* scratch_;
  unsigned blocks_;
  unsigned frames_ = 0;
  LaneCounts last_{};
  LaneCounts before_last_{};
};
