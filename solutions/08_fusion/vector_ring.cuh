// Streams a block's share of the image through a ring in shared memory, forwards and then back.
// What the first pass leaves in the ring is never read again, and what it read just before that is
// likely still in L2. A warp touches only its own slots, so the ring needs no block barrier.
//
// The loops stay rolled: on a small image, fetching cold code takes longer than running it.
#pragma once

#include <cuda_pipeline_primitives.h>

#include "layout.cuh"

// What a thread works on at a time, and what a slot of the ring holds.
template <unsigned kVectors>
struct alignas(uint4) Group {
  std::uint32_t words[4 * kVectors];
};

__device__ inline Group<1> group_of(uint4 v) { return {{v.x, v.y, v.z, v.w}}; }
__device__ inline uint4 vector_of(const Group<1>& g) {
  return {g.words[0], g.words[1], g.words[2], g.words[3]};
}

// Groups that a thread keeps under way, and so the fewest slots it needs for a long share.
template <unsigned kVectors>
constexpr int kInFlight = kVectors == 1 ? 4 : 2;

template <class Layout>
class VectorRing {
 public:
  static constexpr unsigned kVectors = Layout::kGroupVectors;
  using Slot = Group<kVectors>;

  __device__ VectorRing(const Layout& layout, int first_group, int groups, uint4* slots,
                        int slot_count)
      : layout_(layout),
        first_vector_(first_group * kVectors),
        groups_(groups),
        slots_(slots),
        slot_count_(slot_count) {
#pragma unroll 1
    for (int i = 0; i < kInFlight<kVectors>; ++i) fetch_ahead();
  }

  template <class Visit>
  __device__ void forwards(Visit visit) {
#pragma unroll 1
    for (; index_ - lane() < groups_; index_ += step()) {
      const Slot group = take(false);
      slot_ = after(slot_);
      meet();
      fetch_ahead();
      if (index_ < groups_) visit(group);
    }
  }

  // Stores what `map` makes of each group.
  template <class Map>
  __device__ void backwards(Map map) {
    const int held_from = index_ - slot_count_;
#pragma unroll 1
    for (index_ -= step(); index_ >= 0; index_ -= step()) {
      slot_ = before(slot_);
      const Slot group = take(index_ >= held_from);
      put(kVectors == 1 || index_ < groups_ ? map(group) : group);
      fetch(index_ - slot_count_, slot_);
    }
  }

 private:
  __device__ static int step() { return static_cast<int>(blockDim.x); }
  __device__ static int first() { return static_cast<int>(threadIdx.x); }
  __device__ int after(int slot) const {
    return slot + step() < slot_count_ ? slot + step() : first();
  }
  __device__ int before(int slot) const {
    return slot - step() + (slot < step() ? slot_count_ : 0);
  }

  // Lanes that each moved their own three vectors would use half of every sector. So a warp moves
  // its 32 groups as one run, lane beside lane, and the ring deals them out. With one vector a
  // group the two orders are the same, and all this compiles to nothing.
  __device__ static int lane() { return kVectors == 1 ? 0 : first() % histeq::kWarpSize; }
  __device__ static void meet() {
    if constexpr (kVectors > 1) __syncwarp();
  }

  template <class Move>
  __device__ void for_run(int index, int slot, Move move) const {
    for (int i = 0; i < static_cast<int>(kVectors); ++i) {
      const int in_run = i * static_cast<int>(histeq::kWarpSize) + lane();
      const unsigned vector = (index - lane()) * kVectors + in_run;
      if (index >= 0 && vector < groups_ * kVectors)
        move(first_vector_ + vector, slots_[(slot - lane()) * kVectors + in_run]);
    }
  }

  __device__ Slot& mine() const { return reinterpret_cast<Slot*>(slots_)[slot_]; }

  __device__ Slot take(bool is_held) const {
    if constexpr (Layout::kAligned) {
      __pipeline_wait_prior(kInFlight<kVectors> - 1);
    } else if (!is_held) {
      for_run(index_, slot_, [&](unsigned i, uint4& slot) { slot = layout_.load(i); });
    }
    meet();
    return mine();
  }

  __device__ void put(const Slot& group) const {
    if constexpr (kVectors == 1) {
      layout_.store(first_vector_ + index_, vector_of(group));
    } else {
      mine() = group;
      meet();
      for_run(index_, slot_, [&](unsigned i, uint4& slot) { layout_.store(i, slot); });
    }
  }

  __device__ void fetch_ahead() {
    fetch(ahead_index_, ahead_slot_);
    ahead_index_ += step();
    ahead_slot_ = after(ahead_slot_);
  }

  // An asynchronous copy cannot shift, so a shifted input waits for take(). This commits even when
  // there is nothing to fetch, so that take() can count back a fixed number.
  __device__ void fetch(int index, int slot) {
    if constexpr (Layout::kAligned) {
      for_run(index, slot, [&](unsigned i, uint4& into) {
        __pipeline_memcpy_async(&into, layout_.vector(i).in, sizeof(uint4));
      });
      __pipeline_commit();
    }
  }

  const Layout& layout_;
  unsigned first_vector_;
  int groups_;
  uint4* slots_;
  int slot_count_;
  int index_ = first();
  int slot_ = first();
  int ahead_index_ = first();
  int ahead_slot_ = first();
};
