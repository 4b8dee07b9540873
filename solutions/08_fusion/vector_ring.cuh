// Streams a block's share of the image through a ring in shared memory, forwards and then back.
// What the first pass leaves in the ring is never read again, and what it read just before that is
// likely still in L2. A warp touches only its own slots, so the ring needs no block barrier.
//
// The loops stay rolled: on a small image, fetching cold code takes longer than running it.
#pragma once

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
template <class Layout>
constexpr int kInFlight = Layout::kGroupVectors == 1 && Layout::kAligned ? 4 : 2;

// The blocks take stripes of the image in turn, so together they sweep through memory in order.
struct Stripes {
  unsigned width;  // In groups, one a thread. Any further threads idle.
  unsigned step;   // From a block's stripe to its next.
  unsigned held;   // How many fit in the ring.
};

template <class Layout>
class VectorRing {
 public:
  static constexpr unsigned kVectors = Layout::kGroupVectors;
  using Slot = Group<kVectors>;

  __device__ VectorRing(const Layout& layout, const Stripes& stripes, unsigned block, uint4* slots)
      : layout_(layout),
        slots_(slots),
        groups_(threadIdx.x < stripes.width ? layout.groups() : 0),
        width_(stripes.width),
        step_(stripes.step),
        slot_count_(stripes.held * stripes.width),
        span_(stripes.held * stripes.step),
        first_(block * stripes.width + threadIdx.x) {
#pragma unroll 1
    for (int i = 0; i < kInFlight<Layout>; ++i) fetch_ahead();
  }

  template <class Visit>
  __device__ void forwards(Visit visit) {
#pragma unroll 1
    for (; index_ - lane() < groups_; index_ += step_) {
      shift_in(index_, slot_);
      const Slot group = take();
      slot_ = after(slot_);
      meet();
      fetch_ahead();
      if (index_ < groups_) visit(group);
    }
  }

  // Stores what `map` makes of each group.
  template <class Map>
  __device__ void backwards(Map map) {
#pragma unroll 1
    for (index_ -= step_; index_ >= first_; index_ -= step_) {
      slot_ = before(slot_);
      const Slot group = take();
      put(kVectors == 1 || index_ < groups_ ? map(group) : group);
      // The slot is filled again at once, before the stores push its group out of L2.
      fetch(index_ - span_ - (Layout::kAligned ? 0 : kInFlight<Layout> * step_), slot_, true);
      shift_in(index_ - span_, slot_);
    }
  }

 private:
  __device__ static int thread() { return static_cast<int>(threadIdx.x); }
  __device__ int after(int slot) const {
    return slot + width_ < slot_count_ ? slot + width_ : thread();
  }
  __device__ int before(int slot) const {
    return slot - width_ + (slot < width_ ? slot_count_ : 0);
  }

  // Lanes that each moved their own three vectors would use half of every sector. So a warp moves
  // its 32 groups as one run, lane beside lane, and the ring deals them out. With one vector a
  // group the two orders are the same, and all this compiles to nothing.
  __device__ static int lane() { return kVectors == 1 ? 0 : thread() % histeq::kWarpSize; }
  __device__ static void meet() {
    if constexpr (kVectors > 1) __syncwarp();
  }

  template <class Move>
  __device__ void for_run(int index, int slot, Move move) const {
    for (int i = 0; i < static_cast<int>(kVectors); ++i) {
      const int in_run = i * static_cast<int>(histeq::kWarpSize) + lane();
      const unsigned vector = (index - lane()) * kVectors + in_run;
      if (index >= 0 && vector < groups_ * kVectors)
        move(vector, slots_[(slot - lane()) * kVectors + in_run]);
    }
  }

  __device__ Slot& mine() const { return reinterpret_cast<Slot*>(slots_)[slot_]; }

  __device__ void shift_in(int index, int slot) const {
    if constexpr (!Layout::kAligned) {
      for_run(index, slot, [&](unsigned i, uint4& into) { into = layout_.load(i); });
    }
  }

  __device__ Slot take() const {
    if constexpr (Layout::kAligned) __pipeline_wait_prior(kInFlight<Layout> - 1);
    meet();
    return mine();
  }

  __device__ void put(const Slot& group) const {
    if constexpr (kVectors == 1) {
      layout_.store(index_, vector_of(group));
    } else {
      mine() = group;
      meet();
      for_run(index_, slot_, [&](unsigned i, uint4& slot) { layout_.store(i, slot); });
    }
  }

  __device__ void fetch_ahead() {
    // What the ring will hold should leave L2 to what it will not.
    fetch(ahead_index_, ahead_slot_, span_ < groups_ && ahead_index_ + span_ >= groups_);
    ahead_index_ += step_;
    ahead_slot_ = after(ahead_slot_);
  }

  // An asynchronous copy cannot shift, so a shifted input gets only as far as L2 before shift_in().
  // This commits even when there is nothing to fetch, so that take() can count back a fixed number.
  __device__ void fetch(int index, int slot, bool makes_way) {
    if constexpr (Layout::kAligned) {
      for_run(index, slot,
              [&](unsigned i, uint4& into) { copy_async(&into, layout_.vector(i).in, makes_way); });
      __pipeline_commit();
    } else if constexpr (kVectors == 1) {
      for_run(index, slot, [&](unsigned i, uint4& /*into*/) {
        if (i % kVectorsPerLine == 0) prefetch_line(layout_.vector(i).in);
      });
    }
  }

  const Layout& layout_;
  uint4* slots_;
  int groups_;
  int width_;
  int step_;
  int slot_count_;
  int span_;  // From a group to the one that takes its slot.
  int first_;
  int index_ = first_;
  int slot_ = thread();
  int ahead_index_ = first_;
  int ahead_slot_ = thread();
};
