// Barriers, fences, flags and locks: all that orders one thread's accesses before another's.
#include <algorithm>

#include "common/simulator/checkers/races.hpp"
#include "common/simulator/executor/share.hpp"

namespace histeq::simulator {
namespace {

void acquire_from_locks(Warp& warp, Scope scope) {
  warp.acquired.merge(std::exchange(warp.behind_fence[0], {}));
  if (scope == Scope::device) warp.acquired.merge(std::exchange(warp.behind_fence[1], {}));
  warp.locks.fenced = std::max(warp.locks.fenced, scope);
}

void take_lock(Warp& warp, const Instruction& instruction, const std::uint8_t* word) {
  if (warp.locks.taken != warp.grid.now)
    warp.locks = {{}, warp.grid.now, warp.released, instruction.has_own_fence};
  warp.locks.words.push_back(word);
}

// Had this thread come second, nothing would have ordered what it did before its first fence. So
// the next holder is not told of that either, and the race shows in whichever order they come.
void give_lock_back(Warp& warp, Flag& lock) {
  const HeldLocks& held = warp.locks;
  lock.published.merge(held.fenced_when_used == Scope::device ? warp.released
                                                              : held.released_before);
  if (held.fenced_when_used == Scope::block)
    lock.published.merge(warp.released.within(warp.block.index));
  lock = {lock.published, true, warp.block.index, held.taken, warp.grid.now};
}

}  // namespace

// A fence on the writer's side is enough for a flag, but not for a lock.
void order_by_read(Warp& warp, const Instruction& instruction, Target word) {
  const auto found = warp.grid.flags.find(word.pointer());
  if (found == warp.grid.flags.end()) return;
  const Flag& flag = found->second;
  VectorClock& into =
      flag.is_lock && instruction.takes_lock && instruction.has_own_fence == Scope::none
          ? warp.behind_fence[flag.holder == warp.block.index ? 0 : 1]
          : warp.acquired;
  into.merge(flag.published);
}

void order_by_write(Warp& warp, const Instruction& instruction, Target word, bool has_changed) {
  std::vector<const std::uint8_t*>& held = warp.locks.words;
  if (const auto own = std::ranges::find(held, word.pointer()); has_changed && own != held.end()) {
    held.erase(own);
    give_lock_back(warp, warp.grid.flags[word.pointer()]);
    return;
  }
  if (has_changed && instruction.takes_lock) take_lock(warp, instruction, word.pointer());
  if (!warp.released.empty()) warp.grid.flags[word.pointer()].published.merge(warp.released);
}

void note_use_of_locks(Warp& warp, const Request& request) {
  HeldLocks& held = warp.locks;
  if (std::ranges::count(held.words, request[first_lane(request.lanes)].pointer()) == 0)
    held.fenced_when_used = std::min(held.fenced_when_used, held.fenced);
}

void note_signals(Warp& warp, const Instruction& instruction, Target flag) {
  if (flag.region->space != Space::global || flag.region->base == warp.grid.shape.grid_barrier)
    return;
  if (instruction.acquires) warp.block.polled[flag.address()] = warp.grid.now;
  if ((instruction.traits & kWrites) != 0)
    warp.grid.pasts[warp.block.index].last_signal = {flag.address(), warp.grid.now};
}

void order_block_start(Block& block) {
  block.acquired = {};
  block.polled.clear();
  for (Warp& warp : block.warps) {
    warp.acquired = warp.released = {};
    warp.locks = {};
    warp.behind_fence = {};
  }
  order_block(block);
}

void order_block_end(Block& block) { block.warps.front().grid.pasts[block.index].has_ended = true; }

void order_block(Block& block) {
  VectorClock released;
  for (const Warp& warp : block.warps) {
    block.acquired.merge(warp.acquired);
    released.merge(warp.released);
  }
  block.synced = ++block.warps.front().grid.now;
  for (Warp& warp : block.warps) {
    warp.acquired = {};
    warp.released = released;
    warp.last_ordering = block.synced;
  }
  for (Region& region : block.shared) region.shadow.forget();
  if (Share* share = block.warps.front().grid.share) share->forget_accesses();
}

void order_lanes(Warp& warp, Mask lanes) {
  const Tick now = warp.last_ordering = ++warp.grid.now;
  if (lanes == warp.alive) {
    warp.all_synced = now;
    return;
  }
  warp.pair_synced.resize(kLanes);
  // Each lane learns all that any of them knew.
  std::array<Tick, kLanes> known{};
  for_lanes(lanes, [&](unsigned lane) {
    for (unsigned other = 0; other < kLanes; ++other)
      known[other] = std::max(known[other], warp.pair_synced[lane][other]);
    known[lane] = now;
  });
  for_lanes(lanes, [&](unsigned lane) { warp.pair_synced[lane] = known; });
}

void order_by_fence(Warp& warp, Scope scope) {
  warp.last_ordering = ++warp.grid.now;
  // Only a strong read can learn of a fence.
  if (!warp.grid.kernel.reads_flags) return;
  acquire_from_locks(warp, scope);
  warp.released.merge(warp.acquired);
  warp.released.merge(warp.block.acquired);
  warp.released.merge({warp.block.index, VectorClock::kWholeBlock, scope, warp.block.synced});
  warp.released.merge({warp.block.index, warp.index, scope, warp.last_ordering});
  if (scope != Scope::device) return;
  warp.released.widen(warp.block.index);
  warp.grid.pasts[warp.block.index].has_fenced = true;
}

}  // namespace histeq::simulator
