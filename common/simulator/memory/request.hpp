/// @file
/// One warp's access to memory: checked, then counted.
#pragma once

#include "common/simulator/executor/state.hpp"

namespace histeq::simulator {

struct Target {
  Region* region;
  std::size_t offset;

  [[nodiscard]] std::uint8_t* pointer() const { return region->data.data() + offset; }
  [[nodiscard]] std::uint64_t address() const { return region->base + offset; }
  // Other threads can reach it, and somebody may write it.
  [[nodiscard]] bool can_race() const {
    return region->space == Space::shared || (region->space == Space::global && !region->is_input);
  }
};

using Targets = std::array<Target, kLanes>;

// Where one lane's generic address points. Stops the kernel if it may not go there.
Target locate(Warp& warp, unsigned lane, const Instruction& instruction, std::uint64_t address);

// The same for every lane of a memory instruction. It also counts the request and starts a tick.
Targets begin_request(Warp& warp, const Instruction& instruction, Mask lanes);

// Tells all who keep track of global memory about lanes that go to one allocation.
void note_global(Warp& warp, const Instruction& instruction, const Targets& targets, Mask lanes);

// Adds a request whose lanes all go to one space to the instruction's counts.
void count_request(Counts& counts, const Instruction& instruction, const Targets& targets,
                   Mask lanes);

// Where the value at `target` came from if it is garbage, noting this read if it is the first.
Origin origin_at(Warp& warp, unsigned lane, const Instruction& instruction, Target target,
                 std::size_t bytes);

}  // namespace histeq::simulator
