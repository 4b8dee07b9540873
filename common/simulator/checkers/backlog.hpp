/// @file
/// Requests that the race checker has put off, in the hope that a barrier comes first.
#pragma once

#include <algorithm>

#include "common/simulator/checkers/record.hpp"

namespace histeq::simulator {

using Offsets = std::array<std::uint32_t, kLanes>;

struct Interval {
  std::size_t begin = SIZE_MAX;
  std::size_t end = 0;

  [[nodiscard]] bool meets(Interval other) const { return begin < other.end && other.begin < end; }
  void take_in(Interval other) { *this = {std::min(begin, other.begin), std::max(end, other.end)}; }
};

// Between two barriers, most memory is only read, only updated by atomics, or written once. One
// test shows that such a request races with nothing before it, and then it is just kept. Its lanes
// are recorded word by word only if a later request fails that test.
class Backlog {
 public:
  struct Entry {
    Record record;  // With all of its lanes.
    Mask silent;
    unsigned size;
    Tick last_ordering;  // Of its warp.
    Offsets offsets;
  };

  // Whether such an access to those bytes could conflict with any since the last clear().
  [[nodiscard]] bool may_conflict(Traits traits, Interval bytes) const {
    const Use use = use_of(traits);
    return bytes.meets(used_[kStored]) || (use != kLoaded && bytes.meets(used_[kLoaded])) ||
           (use != kUpdated && bytes.meets(used_[kUpdated]));
  }
  void note(Traits traits, Interval bytes) { used_[use_of(traits)].take_in(bytes); }
  [[nodiscard]] bool is_full() const { return entries.size() == kMostEntries; }

  void clear() {
    entries.clear();
    used_ = {};
  }

  std::vector<Entry> entries;

 private:
  enum Use : std::uint8_t { kLoaded, kStored, kUpdated };
  static constexpr std::size_t kMostEntries = std::size_t{1} << 16;

  static Use use_of(Traits traits) {
    return (traits & kWrites) == 0 ? kLoaded : (traits & kReads) == 0 ? kStored : kUpdated;
  }

  std::array<Interval, 3> used_;
};

}  // namespace histeq::simulator
