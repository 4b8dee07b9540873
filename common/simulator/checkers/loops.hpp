/// @file
/// Tells an endless loop from a long one.
#pragma once

#include "common/simulator/executor/state.hpp"

namespace histeq::simulator {

// Thrown when a sampled block has run for long enough to show that it loops over its data.
struct SampleEnded {};

// A block has started or finished, so nothing is stuck yet.
void note_progress(Grid& grid);

void look_at_loop(Warp& warp, const Instruction& end, unsigned lane);

// Called each time that some lanes go round a loop, from its `end`. It stops the kernel with a
// finding only if it can prove that the loop is endless. A loop that is just long is Unsupported.
inline void watch_loop(Warp& warp, const Instruction& end, unsigned lane) {
  const Grid& grid = warp.grid;
  if (grid.spent > grid.watch.next_look || grid.watch.comparisons_left > 0)
    look_at_loop(warp, end, lane);
}

}  // namespace histeq::simulator
