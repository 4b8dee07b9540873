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
};

// The lanes of one memory instruction that go to one region.
struct Request {
  Region* region;
  Mask lanes;
  Interval bytes;  // From the first that it touches to the last.
  // Each other lane has that of the first of `lanes`, so a loop may take in all 32.
  Offsets offsets;

  static Request of_lane(unsigned lane, Target target, unsigned size);

  [[nodiscard]] Target operator[](unsigned lane) const { return {region, offsets[lane]}; }
  // Whether each lane's offset is past that of the lane before it.
  [[nodiscard]] bool is_rising() const;
};

// Where one lane's generic address points. Stops the kernel if it may not go there.
Target locate(Warp& warp, unsigned lane, const Instruction& instruction, std::uint64_t address);

// One lane's access to global memory: located, noted, and checked for races. It is not counted.
Target touch(Warp& warp, unsigned lane, const Instruction& access, std::uint64_t address);

// Locates and counts those of the lanes in `left` that go where the first does.
Request begin_request(Warp& warp, const Instruction& instruction, Mask left, bool is_first);

// Nearly always, a memory instruction makes a single request.
template <class Visit>
void for_requests(Warp& warp, const Instruction& instruction, Mask lanes, Visit visit) {
  for (Mask left = lanes; left != 0;) {
    const Request request = begin_request(warp, instruction, left, left == lanes);
    left &= ~request.lanes;
    visit(request);
  }
}

// Adds a request to the instruction's counts. Only an instruction's first counts as one.
void count_request(Counts& counts, const Instruction& instruction, const Request& request,
                   bool is_first);

// Where the value at `target` came from if it is garbage, noting this read if it is the first.
Origin origin_at(Warp& warp, unsigned lane, const Instruction& instruction, Target target,
                 std::size_t bytes);

}  // namespace histeq::simulator
