/// @file
/// The ways in which the simulator can run one call.
#pragma once

#include <cstdint>

namespace histeq {

/// How much of each launch is run.
enum class Depth : std::uint8_t {
  checked,  ///< All of it, with every check.
  unraced,  ///< All of it, with no search for races, which would need too much memory.
  sampled,  ///< A few blocks. The answer means nothing.
};

/// A GPU ignores these.
struct Simulation {
  std::uint32_t order = 0;         ///< Seeds the order of blocks and warps. With 0 they count up.
  Depth depth = Depth::checked;    ///< How much of each launch is run.
  bool is_eager = false;           ///< Work runs as it is queued, and not when the host waits.
  bool repeats_last_call = false;  ///< What it makes again, beside what that one made, is a leak.
  bool is_whole_program = false;  ///< It is no stage, so no answer is known and nothing is skipped.
  bool is_strict = false;         ///< Harmless races are findings too.
  unsigned cores = 0;             ///< If not 0, so many may share the blocks of a large launch.
};

}  // namespace histeq
