// VectorMover's twin for colour, where a group is three vectors. Lanes that each moved their own
// three would use half of every sector. So a warp moves its 32 groups as one run of 96 vectors,
// lane beside lane, and each lane then picks its own group out of shared memory.
#pragma once

#include "histograms.cuh"
#include "plain_pass.cuh"

struct alignas(uint4) ColourGroup {
  std::uint32_t words[12];
};

template <class Layout>
struct GroupMover {
  using Group = ColourGroup;
  static constexpr int kInFlight = 2;
  const Layout& layout;
  int groups;

  // A lane that has no group of its own still helps to move those of its warp.
  __device__ bool is_busy(int i) const { return i - static_cast<int>(lane()) < groups; }

  __device__ void fetch(int i, Group* slot, bool is_last_read) const {
    if constexpr (Layout::kAligned) {
      for_run(i, slot, [&](unsigned vector, uint4* into) {
        histeq::copy_async(into, layout.vector(vector).in, is_last_read);
      });
      __pipeline_commit();
    }
  }

  __device__ void shift_in(int i, Group* slot) const {
    if constexpr (!Layout::kAligned) {
      for_run(i, slot, [&](unsigned vector, uint4* into) { *into = load_vector(layout, vector); });
    }
  }

  __device__ Group take(const Group* slot) const {
    wait();
    const Group group = *slot;
    __syncwarp();  // The next fetch may overwrite another lane's group.
    return group;
  }

  template <class Map>
  __device__ void store(int i, Group* slot, Map map) const {
    wait();
    if (i < groups) *slot = map(*slot);
    __syncwarp();
    for_run(i, slot, [&](unsigned vector, uint4* from) { store_vector(layout, vector, *from); });
  }

 private:
  __device__ static void wait() {
    if constexpr (Layout::kAligned) __pipeline_wait_prior(kInFlight - 1);
    __syncwarp();
  }

  // Calls `move` with each of this lane's three vectors of the run, and its place in the ring.
  template <class Move>
  __device__ void for_run(int i, Group* slot, Move move) const {
    auto* run = reinterpret_cast<uint4*>(slot - lane());
    for (unsigned k = 0; k < 3; ++k) {
      const unsigned in_run = k * kWarpSize + lane();
      const unsigned vector = (i - lane()) * 3 + in_run;
      if (i >= 0 && vector < groups * 3u) move(vector, run + in_run);
    }
  }
};
