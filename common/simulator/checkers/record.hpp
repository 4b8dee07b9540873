/// @file
/// What the race checker remembers of an access.
#pragma once

#include "common/simulator/program.hpp"

namespace histeq::simulator {

// Counts a launch's memory instructions. 0 is before the launch.
using Tick = std::uint64_t;
inline constexpr unsigned kThreadBits = 10;

// Accesses to one word by lanes of one warp, from one line, with no barrier or fence between them.
struct Record {
  using Link = std::uint32_t;
  static constexpr Link kNone = 0;

  Tick tick = 0;          // Of the latest.
  std::uint32_t who = 0;  // The block's number, then that of the warp's first thread.
  std::uint32_t lanes = 0;
  std::uint16_t place = 0;
  Traits traits = 0;
  std::uint8_t bytes = 0;  // A bit for each byte of the word.
  Link older = kNone;      // The next record with the same traits.
  Link next_list = kNone;  // In the first of those: the word's list with other traits.

  [[nodiscard]] std::uint32_t block() const { return who >> kThreadBits; }
  [[nodiscard]] std::uint32_t first_thread() const { return who % (1U << kThreadBits); }
};

}  // namespace histeq::simulator
