// A block's share of the image. It streams through a ring of slots in shared memory, forwards to be
// counted and backwards to be mapped. What the first pass leaves in the ring is not read again, and
// what it read just before that is likely still in L2. Threads keep to their own slots.
#pragma once

#include "histograms.cuh"
#include "row.cuh"

// The blocks take stripes of the image in turn, so together they sweep through memory in order.
struct Stripes {
  unsigned width;  // In groups, one per thread. Any further threads idle.
  unsigned step;   // From a block's stripe to its next.
  unsigned held;   // How many fit in the ring.
  unsigned edge_pixels_per_block;
};

// Moves a thread's vector number `i` from the input to a slot, and from there to the output.
template <class Layout>
struct VectorMover {
  using Group = uint4;
  static constexpr int kInFlight = Layout::kAligned ? 4 : 2;
  const Layout& layout;
  int groups;

  __device__ bool is_busy(int i) const { return i < groups; }
  __device__ bool has(int i) const { return i >= 0 && i < groups; }

  // An asynchronous copy cannot shift, so a shifted input gets only as far as L2 before shift_in().
  // This commits even when there is nothing to fetch, so that take() can count back a fixed number.
  __device__ void fetch(int i, uint4* slot, bool is_last_read) const {
    if (Layout::kAligned && has(i)) histeq::copy_async(slot, layout.vector(i).in, is_last_read);
    if (Layout::kAligned) __pipeline_commit();
    if (!Layout::kAligned && has(i) && i % 8 == 0) histeq::prefetch_line(layout.vector(i).in);
  }
  __device__ void shift_in(int i, uint4* slot) const {
    if (!Layout::kAligned && has(i)) *slot = histeq::load_shifted(layout.vector(i).in);
  }
  __device__ uint4 take(const uint4* slot) const {
    if (Layout::kAligned) __pipeline_wait_prior(kInFlight - 1);
    return *slot;
  }
  template <class Map>
  __device__ void store(int i, uint4* slot, Map map) const {
    *reinterpret_cast<uint4*>(layout.vector(i).out) = map(take(slot));
  }
};

// What counting and mapping mean for a pixel of one byte. `Table` is a LevelTable or the like.
struct GrayPixel {
  template <class Layout>
  using Mover = VectorMover<Layout>;

  __device__ static std::uint32_t load(const std::uint8_t* from) { return *from; }
  __device__ static unsigned level(std::uint32_t pixel) { return pixel; }

  template <unsigned kBinsApart = kWarpSize>
  __device__ static void count(uint4 vector, std::uint32_t* bins) {
    for (const std::uint32_t word : {vector.x, vector.y, vector.z, vector.w}) {
      for (unsigned i = 0; i < 4; ++i) atomicAdd(&histeq::at_byte<kBinsApart>(bins, word, i), 1);
    }
  }

  template <class Table>
  __device__ static void map(std::uint32_t pixel, const Table& table, std::uint8_t* out) {
    *out = table.at(pixel, 0);
  }

  template <class Table>
  __device__ static uint4 map(uint4 vector, const Table& table) {
    const auto map_word = [&](std::uint32_t word) {
      return __byte_perm(__byte_perm(table.at(word, 0), table.at(word, 1), 0x40),
                         __byte_perm(table.at(word, 2), table.at(word, 3), 0x40), 0x5410);
    };
    return {map_word(vector.x), map_word(vector.y), map_word(vector.z), map_word(vector.w)};
  }
};

// A block's edge pixels go to its last threads, which have the fewest groups.
template <class Pixel, class Layout>
struct EdgePixels {
  const Layout* layout;
  unsigned first, most;

  template <class Visit>
  __device__ void for_each(Visit visit) const {
    const unsigned end = min(first + most, layout->edge_pixels());
#pragma unroll 1
    for (unsigned i = first + blockDim.x - 1 - threadIdx.x; i < end; i += blockDim.x) {
      visit(Pixel::load(layout->edge_pixel(i).in), layout->edge_pixel(i).out);
    }
  }
};

// The loops stay rolled: on a small image, fetching cold code takes longer than running it.
template <class Pixel, class Layout>
class Share {
 public:
  using Mover = Pixel::template Mover<Layout>;
  using Group = Mover::Group;

  // The first loads set out from here.
  __device__ Share(const Layout& layout, const Stripes& stripes, unsigned block, void* slots)
      : mover_{layout, threadIdx.x < stripes.width ? static_cast<int>(layout.groups) : 0},
        slots_(static_cast<Group*>(slots)),
        width_(stripes.width),
        step_(stripes.step),
        held_(stripes.held),
        first_(block * width_ + thread_) {
#pragma unroll 1
    for (int i = 0; i < Mover::kInFlight; ++i) fetch_ahead();
    edges_ = {&layout, block * stripes.edge_pixels_per_block, stripes.edge_pixels_per_block};
  }

  __device__ void count(LaneBins& bins) {
#pragma unroll 1
    for (; mover_.is_busy(index_); index_ += step_, slot_ = after(slot_)) {
      mover_.shift_in(index_, slots_ + slot_);
      const Group group = mover_.take(slots_ + slot_);
      fetch_ahead();
      if (index_ < mover_.groups) Pixel::count(group, bins.column());
    }
    edges_.for_each(
        [&](std::uint32_t pixel, auto /*out*/) { bins.add_pixel(Pixel::level(pixel)); });
  }

  template <class Table>
  __device__ void map(const Table& table) {
    const int to_prefetch = Layout::kAligned ? 0 : Mover::kInFlight * step_;
#pragma unroll 1
    for (index_ -= step_; index_ >= first_; index_ -= step_) {
      slot_ += (slot_ < width_ ? slot_count_ : 0) - width_;
      mover_.store(index_, slots_ + slot_, [&](Group group) { return Pixel::map(group, table); });
      // The slot is filled again at once, before the stores push its next group out of L2.
      mover_.fetch(index_ - span_ - to_prefetch, slots_ + slot_, true);
      mover_.shift_in(index_ - span_, slots_ + slot_);
    }
    edges_.for_each([&](std::uint32_t pixel, std::uint8_t* out) { Pixel::map(pixel, table, out); });
  }

 private:
  __device__ int after(int slot) const {
    return slot + width_ < slot_count_ ? slot + width_ : thread_;
  }

  // What will stay in the ring should leave L2 to what will not.
  __device__ void fetch_ahead() {
    const bool will_stay = span_ < mover_.groups && ahead_ + span_ >= mover_.groups;
    mover_.fetch(ahead_, slots_ + ahead_slot_, will_stay);
    ahead_ += step_;
    ahead_slot_ = after(ahead_slot_);
  }

  int thread_ = threadIdx.x;
  Mover mover_;
  Group* slots_;
  int width_, step_, held_;
  int first_;  // This thread's first group.
  EdgePixels<Pixel, Layout> edges_{};
  int slot_count_ = held_ * width_;
  int span_ = held_ * step_;                   // From a group to the one that takes its slot.
  int index_ = first_, slot_ = thread_;        // The group to work on next, and its slot.
  int ahead_ = first_, ahead_slot_ = thread_;  // The group to fetch next, and its slot.
};
