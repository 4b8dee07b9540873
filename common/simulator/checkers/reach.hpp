/// @file
/// Estimates, from a few blocks of each launch, whether the grids reach all of a large input.
#pragma once

#include <map>

#include "common/simulator/memory/region.hpp"

namespace histeq::simulator {

// An estimate is no verdict. It only decides whether the case is worth running in full.
class Reach {
 public:
  void note_read(const Region& input, std::size_t offset, unsigned bytes);
  // Something may read any amount: a library, a copy, or a block that loops for long.
  void note_unknown_work() { is_unknown_ = true; }
  // `is_typical` if the launch's other blocks may be taken to read as much.
  void end_block(bool is_typical);
  void end_launch(const std::string& kernel, std::uint64_t blocks);

  // `has_input` if the call was given one that is large.
  [[nodiscard]] bool seems_too_small(bool has_input) const;

  static bool is_large(const Region& input) { return input.end - input.begin >= kLargeBytes; }

 private:
  static constexpr std::size_t kLargeBytes = std::size_t{256} << 10;

  struct KernelReach {
    std::uint64_t blocks = 0;
    std::map<const Region*, double> shares;  // Of each large input that it reads.
    bool reaches_an_end = false;
  };

  std::map<const Region*, std::size_t> in_block_;
  std::map<const Region*, std::size_t> in_typical_block_;
  bool has_read_an_end_ = false;
  bool is_unknown_ = false;
  std::map<std::string, KernelReach> kernels_;
};

}  // namespace histeq::simulator
