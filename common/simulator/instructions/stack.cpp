// A recursive function has one set of registers, which each call saves and each return restores.
// Its local variables lie beyond the kernel's own, so a pointer to them stays good in deeper calls.
#include <algorithm>

#include "common/simulator/instructions/lanewise.hpp"

namespace histeq::simulator {
namespace {

void grow(Region& local, std::size_t lane_bytes) {
  Region grown(local.name, local.space);
  grown.own(kLanes * lane_bytes);
  grown.base = local.base;
  grown.end = grown.lane_bytes = lane_bytes;
  if (!local.origins.empty()) grown.origins.resize(grown.data.size(), kDefined);
  for (std::size_t lane = 0; lane < kLanes; ++lane) {
    const std::size_t from = lane * local.lane_bytes;
    std::copy_n(&local.data[from], local.lane_bytes, &grown.data[lane * lane_bytes]);
    if (!local.origins.empty())
      std::copy_n(&local.origins[from], local.lane_bytes, &grown.origins[lane * lane_bytes]);
  }
  local = std::move(grown);
}

// Or the stack could come round unseen, and a long recursion be taken for an endless loop.
void note_stack_change(Warp& warp) {
  warp.grid.last_change = warp.grid.last_steering_load = ++warp.grid.now;
}

}  // namespace

void enter_function(Warp& warp, const Instruction& call, Mask lanes) {
  const StackFrame& frame = warp.grid.kernel.stack_frames[call.mode];
  note_stack_change(warp);
  warp.saved.resize(kLanes);
  for_lanes(lanes, [&](unsigned lane) {
    for (const auto& [index, is_predicate] : frame.registers) {
      const Garbage garbage = warp.garbage[index];
      warp.saved[lane].emplace_back(is_predicate ? warp.predicate(index) : warp[index][lane],
                                    (garbage.lanes & bit(lane)) != 0 ? garbage.origin : kDefined);
    }
    warp.saved[lane].emplace_back(warp[call.source(0)][lane], kDefined);
    U64& used = warp[call.operands[0]][lane];
    const U64 start = warp.grid.kernel.local_bytes + used;
    const U64 end = start + frame.bytes;
    if (end > kMostLocalBytes) {
      warp.grid.world.findings.stop(
          {FindingType::stack_overflow,
           warp.place(call),
           {},
           fmt::format("{} is so deep in a recursion that it needs more stack than any GPU has.",
                       warp.describe(lane))});
    }
    if (end > warp.local.lane_bytes) grow(warp.local, 2 * end);
    warp[call.operands[1]][lane] = start;
    used += frame.bytes;
  });
}

void leave_function(Warp& warp, const Instruction& back, Mask lanes) {
  const StackFrame& frame = warp.grid.kernel.stack_frames[back.mode];
  note_stack_change(warp);
  for_lanes(lanes, [&](unsigned lane) {
    const auto pop = [&stack = warp.saved[lane]] {
      const auto top = stack.back();
      stack.pop_back();
      return top;
    };
    warp[back.operands[0]][lane] -= frame.bytes;
    warp[back.operands[1]][lane] = pop().first;
    std::for_each(frame.registers.rbegin(), frame.registers.rend(), [&](StackFrame::Saved saved) {
      const auto [value, origin] = pop();
      if (saved.is_predicate) {
        warp.set_predicate(saved.index, bit(lane), static_cast<Mask>(value));
      } else {
        warp[saved.index][lane] = value;
      }
      warp.set_garbage(saved.index, bit(lane), {origin != kDefined ? kAllLanes : 0, origin});
    });
  });
}

void call_nothing(Warp& warp, const Instruction& call, Mask lanes) {
  const unsigned lane = first_lane(lanes);
  warp.grid.world.findings.stop(
      {FindingType::bad_call,
       warp.place(call),
       {},
       fmt::format("{} calls through a pointer that {}.", warp.describe(lane),
                   warp[call.source(0)][lane] == 0
                       ? "is null"
                       : "is not to a __device__ function with these parameters")});
}

}  // namespace histeq::simulator
