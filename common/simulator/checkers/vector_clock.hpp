/// @file
/// What fences and flags have told a warp about the past of others.
#pragma once

#include <memory>

#include "common/simulator/checkers/record.hpp"

namespace histeq::simulator {

// For some warps and whole blocks, the tick before which their accesses are known. A value that
// is cheap to copy, and to merge with itself.
class VectorClock {
 public:
  static constexpr unsigned kWholeBlock = 32;

  VectorClock() = default;
  VectorClock(std::uint32_t block, unsigned warp, Scope scope, Tick before);

  [[nodiscard]] bool empty() const { return !entries_; }
  void merge(const VectorClock& other);
  // What is known about `block` inside it may now be told to other blocks.
  void widen(std::uint32_t block);
  // What it knows of `block`, to be told only inside it.
  [[nodiscard]] VectorClock within(std::uint32_t block) const;
  [[nodiscard]] bool covers(const Record& record, bool in_same_block) const;

 private:
  using Entry = std::pair<std::uint32_t, Tick>;
  std::shared_ptr<const std::vector<Entry>> entries_;
};

}  // namespace histeq::simulator
