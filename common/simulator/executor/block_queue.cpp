#include "common/simulator/executor/block_queue.hpp"

#include <algorithm>

#include "common/simulator/executor/executor.hpp"

namespace histeq::simulator {
namespace {

constexpr std::uint64_t kLeastThreadsToSkip = std::uint64_t{1} << 16;
constexpr unsigned kIdleBeforeSkipping = 4;
constexpr unsigned kSamples = 4;
constexpr std::size_t kMostCorners = 16;

}  // namespace

BlockQueue::BlockQueue(Grid& grid)
    : grid_(grid), waiting_(order_of(grid, static_cast<std::uint32_t>(grid.shape.grid.count()))) {
  std::ranges::reverse(waiting_);
}

bool BlockQueue::is_beyond(std::uint32_t block, std::uint32_t corner) const {
  const Extent& extent = grid_.shape.grid;
  if (block < corner || extent.count() == extent.sides[0]) return block >= corner;
  return std::ranges::all_of(std::array{0U, 1U, 2U}, [&](unsigned axis) {
    return extent.coordinate(block, axis) >= extent.coordinate(corner, axis);
  });
}

std::optional<std::uint32_t> BlockQueue::take() {
  while (!waiting_.empty()) {
    const std::uint32_t block = waiting_.back();
    waiting_.pop_back();
    if (phase_ != Phase::in_order || idle_blocks_ < kIdleBeforeSkipping ||
        std::ranges::none_of(
            idle_corners_, [&](std::uint32_t corner) { return is_beyond(block, corner); }))
      return block;
    put_off_.push_back(block);
  }
  if (put_off_.empty()) return std::nullopt;
  phase_ = Phase::sampling;
  // The grid's last block often has a job of its own, so it is always among the samples.
  std::iter_swap(samples_ == 0 ? std::ranges::max_element(put_off_)
                               : put_off_.begin() + static_cast<std::ptrdiff_t>(
                                                        grid_.world.random() % put_off_.size()),
                 put_off_.end() - 1);
  const std::uint32_t block = put_off_.back();
  put_off_.pop_back();
  before_sample_ = grid_.counts;
  return block;
}

void BlockQueue::note_first_turn(const Block& block, bool has_finished) {
  const bool is_idle = has_finished && block.is_idle;
  if (phase_ == Phase::sampling) note_sample(is_idle && block.loads == idle_loads_);
  if (phase_ == Phase::in_order && is_idle) note_idle(block);
}

void BlockQueue::note_idle(const Block& block) {
  if (grid_.shape.grid.count() * grid_.shape.block.count() < kLeastThreadsToSkip) return;
  // A block that looked at data of its own may just have found nothing there.
  if (block.loads != idle_loads_) {
    if (idle_blocks_ >= kIdleBeforeSkipping) return;
    idle_loads_ = block.loads;
    idle_blocks_ = 0;
    idle_corners_.clear();
  }
  ++idle_blocks_;
  std::erase_if(idle_corners_,
                [&](std::uint32_t corner) { return is_beyond(corner, block.index); });
  if (idle_corners_.size() < kMostCorners) idle_corners_.push_back(block.index);
}

void BlockQueue::note_sample(bool is_idle) {
  std::vector<Counts> own = grid_.counts;
  for (std::size_t place = 0; place < own.size(); ++place)
    own[place].add(before_sample_[place], -1);
  if (!is_idle || (samples_ > 0 && own != of_sample_)) {
    phase_ = Phase::put_off;
    waiting_.assign(put_off_.rbegin(), put_off_.rend());
    put_off_.clear();
    return;
  }
  of_sample_ = std::move(own);
  if (++samples_ < kSamples) return;
  for (std::size_t place = 0; place < of_sample_.size(); ++place)
    grid_.counts[place].add(of_sample_[place], std::ssize(put_off_));
  put_off_.clear();
}

}  // namespace histeq::simulator
