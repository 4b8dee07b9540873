/// @file
/// Who last touched each word of memory.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

/// @cond
namespace histeq::simulator {

// Counts a launch's memory instructions. 0 is before the launch.
using Tick = std::uint32_t;
inline constexpr unsigned kThreadBits = 10;

struct Stamp {
  Tick tick = 0;
  std::uint32_t who = 0;  // The block's number, then the thread's.
  std::uint16_t place = 0;
  std::uint16_t traits = 0;

  [[nodiscard]] std::uint32_t block() const { return who >> kThreadBits; }
  [[nodiscard]] std::uint32_t thread() const { return who % (1U << kThreadBits); }
};

struct Cell {
  Stamp write;
  Stamp read;
  Stamp other;  // One that a later access displaced without being ordered after it.
};

// A cell a word, in pages that are made when first touched. A page that meets a narrower access
// changes to a cell a byte.
class Shadow {
 public:
  // The access is aligned to its size, so it lies in one page.
  std::span<Cell> cells(std::size_t offset, unsigned bytes) {
    const std::size_t index = offset / kPageBytes;
    const std::size_t wanted = bytes < kWord ? kPageBytes : kPageBytes / kWord;
    if (index >= pages_.size() || pages_[index].size() < wanted) refine(index, wanted);
    std::vector<Cell>& page = pages_[index];
    const unsigned shift = page.size() == kPageBytes ? 0 : 2;
    return {&page[offset % kPageBytes >> shift], bytes >> shift};
  }

  void clear() { pages_.clear(); }

 private:
  static constexpr std::size_t kPageBytes = 1024;
  static constexpr unsigned kWord = 4;

  [[gnu::noinline]] void refine(std::size_t index, std::size_t cells) {
    if (index >= pages_.size()) pages_.resize(index + 1);
    std::vector<Cell>& page = pages_[index];
    std::vector<Cell> finer(cells);
    for (std::size_t i = 0; i < page.size() * kWord; ++i) finer[i] = page[i / kWord];
    page = std::move(finer);
  }

  std::vector<std::vector<Cell>> pages_;
};

}  // namespace histeq::simulator
/// @endcond
