// A record is dropped only for a later one that stands in for it: one that is ordered after it, and
// conflicts with all that it does. So whatever races with the one races with the other.
#include "common/simulator/checkers/races.hpp"

namespace histeq::simulator {
namespace {

using Link = Record::Link;
constexpr Link kNone = Record::kNone;
constexpr unsigned kWordBytes = Shadow::kWordBytes;

constexpr bool changes(unsigned traits) { return (traits & (kWrites | kSilent)) == kWrites; }

// Two strong accesses conflict only if they are in different blocks, which the caller tests.
constexpr bool may_conflict(unsigned earlier, unsigned later) {
  if (!changes(earlier) && !changes(later)) return false;
  // Storing what is there agrees with the store that put it there, but may undo an atomic.
  if ((later & kSilent) != 0 && (earlier & kReads) == 0) return false;
  if ((earlier & later & kStrong) != 0) return ((earlier | later) & kBlockScope) != 0;
  return (earlier & later & kTested) == 0;
}

// One lane's access to one word.
class WordAccess {
 public:
  WordAccess(Warp& warp, const Instruction& instruction, Target target, const Record& mine)
      : warp_(warp),
        instruction_(instruction),
        target_(target),
        shadow_(target.region->shadow),
        lists_(shadow_.lists_of(target.offset / kWordBytes, target.region->data.size())),
        mine_(mine) {}

  void check_and_record() {
    for (Link* list = &lists_; *list != kNone;) {
      const Link rest = shadow_[*list].next_list;
      *list = visit(*list);
      if (*list == kNone) {
        *list = rest;
      } else {
        shadow_[*list].next_list = rest;
        if (shadow_[*list].traits == mine_.traits) own_list_ = *list;
        list = &shadow_[*list].next_list;
      }
    }
    if (!is_recorded_) record();
  }

 private:
  // The lanes of `earlier` whose access nothing orders before this one.
  [[nodiscard]] Mask unordered(const Record& earlier) const {
    const bool same_block = earlier.block() == mine_.block();
    if (same_block && earlier.tick < warp_.block.synced) return 0;
    Mask left = earlier.lanes;
    if (earlier.who == mine_.who) {
      if (earlier.tick < warp_.all_synced) return 0;
      left &= ~mine_.lanes;
      if (earlier.tick < warp_.last_ordering && !warp_.pair_synced.empty()) {
        const auto& synced = warp_.pair_synced[first_lane(mine_.lanes)];
        for_lanes(left,
                  [&](unsigned lane) { left &= earlier.tick < synced[lane] ? ~bit(lane) : left; });
      }
    }
    const bool is_known =
        (!warp_.acquired.empty() && warp_.acquired.covers(earlier, same_block)) ||
        (!warp_.block.acquired.empty() && warp_.block.acquired.covers(earlier, same_block));
    return is_known ? 0 : left;
  }

  // Checks one list, and drops what this access stands in for. Returns its new first record.
  Link visit(Link first) {
    const unsigned traits = shadow_[first].traits;
    const bool is_alike = traits == mine_.traits;
    const bool conflicts = may_conflict(traits, mine_.traits);
    if ((mine_.traits & kSilent) != 0 && traits == kWrites) note_collision(shadow_[first]);
    if (!conflicts && !is_alike) return first;
    // A ticket shows the atomics that came before it, so whatever follows it follows those too.
    const bool observes = is_alike && instruction_.acquires && changes(traits);
    const bool stands_in = is_alike || mine_.traits == kWrites;
    for (Link* link = &first; *link != kNone;) {
      Record& earlier = shadow_[*link];
      // With nothing to check, only this warp's latest records are worth tidying.
      if (!conflicts && !observes && earlier.who != mine_.who) break;
      if ((earlier.bytes & mine_.bytes) != 0) {
        const Mask lanes = unordered(earlier);
        // A race with another warp is the one to tell, so one within this warp ends nothing.
        if (conflicts && is_wrong(earlier, lanes) && earlier.who != mine_.who && !observes) break;
        // An atomic of a block's scope conflicts with other blocks only, so it speaks for none.
        const bool is_foreign =
            is_alike && (traits & kBlockScope) != 0 && earlier.block() != mine_.block();
        if (stands_in && !is_foreign && (earlier.bytes & ~mine_.bytes) == 0)
          earlier.lanes = observes ? 0 : lanes;
        if (is_alike && !is_recorded_ && can_join(earlier)) {
          earlier.lanes |= mine_.lanes;
          earlier.tick = mine_.tick;
          is_recorded_ = true;
        }
      }
      if (earlier.lanes == 0) {
        shadow_.remove(std::exchange(*link, earlier.older));
      } else {
        link = &earlier.older;
      }
    }
    return first;
  }

  [[nodiscard]] bool can_join(const Record& earlier) const {
    return earlier.who == mine_.who && earlier.place == mine_.place &&
           earlier.bytes == mine_.bytes && earlier.tick > warp_.last_ordering;
  }

  // Reports it too.
  bool is_wrong(Record earlier, Mask unordered_lanes) {
    const Target byte{target_.region, target_.offset / kWordBytes * kWordBytes +
                                          first_lane(earlier.bytes & mine_.bytes)};
    const bool are_atomic = (earlier.traits & mine_.traits & kStrong) != 0;
    if (unordered_lanes != 0 && !(are_atomic && earlier.block() == mine_.block()) &&
        !has_stored_the_same(earlier)) {
      earlier.lanes = unordered_lanes;
      report_race(warp_, byte, earlier, mine_);
      return true;
    }
    if (instruction_.is_read_only_path) report_stale_read(warp_, byte, earlier, mine_);
    return instruction_.is_read_only_path;
  }

  // Then this read sees that value whether or not it sees the store.
  [[nodiscard]] bool has_stored_the_same(const Record& store) const {
    if ((mine_.traits & kWrites) != 0 || (store.traits & kReads) != 0) return false;
    for (Link list = lists_; list != kNone; list = shadow_[list].next_list) {
      if ((shadow_[list].traits & kSilent) == 0) continue;
      for (Link link = list; link != kNone; link = shadow_[link].older) {
        const Record& again = shadow_[link];
        if (again.tick >= store.tick && (store.bytes & mine_.bytes & ~again.bytes) == 0 &&
            unordered(again) != again.lanes)
          return true;
      }
    }
    return false;
  }

  void note_collision(const Record& store) const {
    Findings& findings = warp_.grid.world.findings;
    if (findings.size() > 0 && (store.bytes & mine_.bytes) != 0 && unordered(store) != 0)
      findings.note_collision(warp_.place(instruction_));
  }

  void record() {
    if (own_list_ == kNone) {
      mine_.next_list = lists_;
      lists_ = shadow_.add(mine_);
      return;
    }
    const Record first = shadow_[own_list_];
    // A block that ended with no fence can never be ordered, so its record stands in for this one.
    if (warp_.grid.pasts[first.block()].is_out_of_reach() && (mine_.bytes & ~first.bytes) == 0 &&
        (mine_.traits & kSilent) == 0)
      return;
    mine_.next_list = first.next_list;
    mine_.older = shadow_.add(first);
    shadow_[own_list_] = mine_;
  }

  Warp& warp_;
  const Instruction& instruction_;
  Target target_;
  Shadow& shadow_;
  Link& lists_;
  Record mine_;
  Link own_list_ = kNone;
  bool is_recorded_ = false;
};

// A strong write publishes what its warp has fenced, and a strong read takes that in.
void publish(Warp& warp, Target flag) {
  if (!warp.released.empty()) warp.grid.flags[flag.pointer()].merge(warp.released);
}

void acquire(Warp& warp, Target flag) {
  if (const auto found = warp.grid.flags.find(flag.pointer()); found != warp.grid.flags.end())
    warp.acquired.merge(found->second);
}

// So that a race behind a flag can be told from any other.
void note_signals(Warp& warp, const Instruction& instruction, Target flag) {
  if (flag.region->space != Space::global || flag.region->base == warp.grid.shape.grid_barrier)
    return;
  if (instruction.acquires) warp.block.polled[flag.address()] = warp.grid.now;
  if ((instruction.traits & kWrites) != 0)
    warp.grid.pasts[warp.block.index].last_signal = {flag.address(), warp.grid.now};
}

}  // namespace

void check_races(Warp& warp, const Instruction& instruction, const Targets& targets, Mask lanes,
                 Mask silent) {
  if (warp.grid.world.simulation.depth != Depth::checked) return;
  const bool is_strong = (instruction.traits & kStrong) != 0;
  const unsigned size = instruction.bytes();
  for_lanes(lanes, [&](unsigned lane) {
    const Target target = targets[lane];
    if (!target.can_race()) return;
    if (instruction.acquires) acquire(warp, target);
    const Record mine{warp.grid.now,
                      warp.who(0),
                      bit(lane),
                      instruction.place,
                      static_cast<std::uint8_t>((instruction.traits & ~kVolatile) |
                                                ((silent & bit(lane)) != 0 ? kSilent : 0)),
                      static_cast<std::uint8_t>(((1U << std::min(size, kWordBytes)) - 1)
                                                << target.offset % kWordBytes)};
    for (unsigned at = 0; at < size; at += kWordBytes)
      WordAccess(warp, instruction, {target.region, target.offset + at}, mine).check_and_record();
    if (is_strong && (instruction.traits & kWrites) != 0) publish(warp, target);
  });
  if (is_strong && lanes != 0 && warp.grid.kernel.reads_flags)
    note_signals(warp, instruction, targets[first_lane(lanes)]);
}

void order_block_start(Block& block) {
  block.acquired = {};
  block.polled.clear();
  for (Warp& warp : block.warps) warp.acquired = warp.released = {};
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
  warp.released.merge(warp.acquired);
  warp.released.merge(warp.block.acquired);
  warp.released.merge({warp.block.index, VectorClock::kWholeBlock, scope, warp.block.synced});
  warp.released.merge({warp.block.index, warp.index, scope, warp.last_ordering});
  if (scope != Scope::device) return;
  warp.released.widen(warp.block.index);
  warp.grid.pasts[warp.block.index].has_fenced = true;
}

}  // namespace histeq::simulator
