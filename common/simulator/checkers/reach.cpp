#include "common/simulator/checkers/reach.hpp"

#include <algorithm>
#include <utility>

namespace histeq::simulator {
namespace {

// A launch of no more blocks than this is for ragged ends, or a table.
constexpr std::uint64_t kFewBlocks = 4;
constexpr double kNearlyAll = 0.9999;

}  // namespace

void Reach::note_read(const Region& input, std::size_t offset, unsigned bytes) {
  if (!is_large(input)) return;
  in_block_[&input] += bytes;
  has_read_an_end_ |= offset + bytes == input.end;
}

void Reach::end_block(bool is_typical) {
  for (const auto& [input, bytes] : std::exchange(in_block_, {}))
    in_typical_block_[input] = std::max(in_typical_block_[input], is_typical ? bytes : 0);
}

void Reach::end_launch(const std::string& kernel, std::uint64_t blocks) {
  KernelReach& reach = kernels_[kernel];
  reach.blocks += blocks;
  reach.reaches_an_end |= has_read_an_end_ || is_unknown_;
  for (const auto& [input, bytes] : std::exchange(in_typical_block_, {})) {
    reach.shares[input] +=
        static_cast<double>(bytes * blocks) / static_cast<double>(input->end - input->begin);
  }
  in_block_.clear();
  has_read_an_end_ = is_unknown_ = false;
}

bool Reach::seems_too_small(bool has_input) const {
  bool is_read = !has_input;
  for (const auto& [name, reach] : kernels_) {
    const bool reads_all =
        reach.reaches_an_end || std::ranges::any_of(reach.shares, [](const auto& share) {
          return share.second >= kNearlyAll;
        });
    if (!reads_all && !reach.shares.empty() && reach.blocks > kFewBlocks) return true;
    is_read |= reads_all;
  }
  return !is_read;
}

}  // namespace histeq::simulator
