/// @file
/// Which block of a grid starts next.
#pragma once

#include "common/simulator/executor/state.hpp"

namespace histeq::simulator {

// A huge grid over a small input is mostly idle blocks, which change nothing and all load the same,
// if anything. Those beyond a block that was idle are put off. If a sample of them is idle too,
// with the same counts in each, the rest are counted and not run.
class BlockQueue {
 public:
  explicit BlockQueue(Grid& grid);

  std::optional<std::uint32_t> take();
  // Called after the first turn of the block that take() gave last.
  void note_first_turn(const Block& block, bool has_finished);

 private:
  enum class Phase : std::uint8_t { in_order, sampling, put_off };

  [[nodiscard]] bool is_beyond(std::uint32_t block, std::uint32_t corner) const;
  void note_idle(const Block& block);
  void note_sample(bool is_idle);

  Grid& grid_;
  Phase phase_ = Phase::in_order;
  std::vector<std::uint32_t> waiting_;  // The next is at the back.
  std::vector<std::uint32_t> put_off_;
  std::vector<std::uint32_t> idle_corners_;
  std::size_t idle_loads_ = 0;
  unsigned idle_blocks_ = 0;
  unsigned samples_ = 0;
  std::vector<Counts> before_sample_;
  std::vector<Counts> of_sample_;
};

}  // namespace histeq::simulator
