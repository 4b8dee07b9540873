/// @file
/// The memory that the runner and a worker share.
#pragma once

#include <span>

#include "common/worker/protocol.hpp"

namespace histeq {

/// A mapping of the arena's file, which only ever grows.
class Arena {
 public:
  /// Borrows the descriptor.
  explicit Arena(int descriptor) : descriptor_(descriptor) {}
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena();

  /// Makes room for `regions`. Earlier spans are then invalid. @throws KitError.
  void cover(const std::vector<Region>& regions);

  /// A region's bytes, with its guards.
  [[nodiscard]] std::span<std::uint8_t> of(const Region& region) const {
    return mapped_.subspan(region.start, region.total());
  }

 private:
  int descriptor_;
  std::span<std::uint8_t> mapped_;
};

}  // namespace histeq
