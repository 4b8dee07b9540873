// Streams a block's share of the image through a ring in shared memory, forwards and then back.
// What the first pass leaves in the ring is never read again, and what it read just before that is
// likely still in L2. A thread touches only its own slots, so the ring needs no barrier.
//
// The loops stay rolled: on a small image, fetching cold code takes longer than running it.
#pragma once

#include <cuda_pipeline_primitives.h>

#include <histeq/lab.cuh>

// Copies that a thread keeps under way, and so the fewest slots it needs for a long share.
constexpr int kInFlight = 4;

// kAligned says that `pixels` is on a 16-byte boundary. If not, 4 bytes either side are read too.
template <bool kAligned>
class VectorRing {
 public:
  __device__ VectorRing(const std::uint8_t* pixels, int vectors, uint4* slots, int slot_count)
      : pixels_(pixels), vectors_(vectors), slots_(slots), slot_count_(slot_count) {
#pragma unroll 1
    for (int i = 0; i < kInFlight; ++i) fetch_ahead();
  }

  template <class Visit>
  __device__ void forwards(Visit visit) {
#pragma unroll 1
    for (; index_ < vectors_; index_ += step()) {
      const uint4 vector = take();
      slot_ = after(slot_);
      fetch_ahead();
      visit(vector);
    }
  }

  template <class Visit>
  __device__ void backwards(Visit visit) {
#pragma unroll 1
    for (index_ -= step(); index_ >= 0; index_ -= step()) {
      slot_ = before(slot_);
      visit(index_, take());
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

  __device__ uint4 take() const {
    __pipeline_wait_prior(kInFlight - 1);
    return slots_[slot_];
  }

  __device__ void fetch_ahead() {
    fetch(ahead_index_, ahead_slot_);
    ahead_index_ += step();
    ahead_slot_ = after(ahead_slot_);
  }

  // Commits even when there is nothing to fetch, so that take() can count back a fixed number.
  __device__ void fetch(int index, int slot) {
    if (index >= 0 && index < vectors_) {
      const std::uint8_t* from = pixels_ + index * sizeof(uint4);
      if constexpr (kAligned) {
        __pipeline_memcpy_async(&slots_[slot], from, sizeof(uint4));
      } else {
        slots_[slot] = load_shifted(from);
      }
    }
    __pipeline_commit();
  }

  __device__ static uint4 load_shifted(const std::uint8_t* from) {
    const unsigned skew = reinterpret_cast<std::uintptr_t>(from) % 4;
    const auto* words = reinterpret_cast<const std::uint32_t*>(from - skew);
    const auto word = [&](int i) { return __funnelshift_r(words[i], words[i + 1], 8 * skew); };
    return {word(0), word(1), word(2), word(3)};
  }

  const std::uint8_t* pixels_;
  int vectors_;
  uint4* slots_;
  int slot_count_;
  int index_ = first();
  int slot_ = first();
  int ahead_index_ = first();
  int ahead_slot_ = first();
};
