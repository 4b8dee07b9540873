#include "common/simulator/checkers/races.hpp"

namespace histeq::simulator {
namespace {

constexpr bool conflict(unsigned earlier, unsigned later) {
  const unsigned both = earlier & later;
  if (((earlier | later) & kWrites) == 0 || (both & kStrong) != 0) return false;
  if ((both & kTested) != 0) return false;
  return (earlier & kAgreed) == 0 || (later & kWrites) != 0;
}

const char* verb(unsigned traits, bool past) {
  if ((traits & kWrites) == 0) return past ? "read" : "reads";
  if ((traits & kReads) != 0) return past ? "atomically updated" : "atomically updates";
  return past ? "wrote" : "writes";
}

class Access {
 public:
  Access(Warp& warp, Stamp stamp, Target target, bool observes)
      : warp_(warp),
        target_(target),
        stamp_(stamp),
        settled_(target.region->space == Space::shared ? warp.block.synced : 1),
        observes_(observes) {}

  void read(Cell& cell) const {
    check(cell.write);
    check(cell.other);
    replace(cell.read, cell);
  }

  void write(Cell& cell) const {
    check(cell.write);
    check(cell.read);
    check(cell.other);
    replace(cell.write, cell);
    // A ticket shows the atomics that came before it, so whatever follows it follows those too.
    if (observes_ && (cell.other.traits & kStrong) != 0) cell.other = {};
  }

  // Whoever reads meanwhile sees the same value either way, so it races with nothing.
  void write_silently(Cell& cell) const {
    if (is_ordered(cell.write)) return;
    if ((cell.write.traits & kReads) != 0) {
      check(cell.write);
      return;
    }
    cell.write.traits |= kAgreed;
    warp_.grid.world.findings.note_collision(place_of(stamp_));
  }

 private:
  [[nodiscard]] bool is_ordered(const Stamp& earlier) const {
    if (earlier.tick < settled_ || earlier.who == stamp_.who) return true;
    const bool same_block = earlier.block() == stamp_.block();
    if (same_block && earlier.tick < warp_.block.synced) return true;
    if (in_same_warp(earlier)) {
      if (earlier.tick < warp_.all_synced) return true;
      if (!warp_.pair_synced.empty() &&
          earlier.tick < warp_.pair_synced[stamp_.who % kLanes][earlier.who % kLanes])
        return true;
    }
    return (!warp_.acquired.empty() && warp_.acquired.covers(earlier, same_block)) ||
           (!warp_.block.acquired.empty() && warp_.block.acquired.covers(earlier, same_block));
  }

  [[nodiscard]] bool in_same_warp(const Stamp& other) const {
    return other.who / kLanes == stamp_.who / kLanes;
  }
  [[nodiscard]] const Place& place_of(const Stamp& stamp) const {
    return warp_.grid.kernel.places[stamp.place];
  }

  void check(const Stamp& earlier) const {
    if (earlier.tick >= settled_ && conflict(earlier.traits, stamp_.traits) && !is_ordered(earlier))
      report(earlier);
  }

  // Of the accesses that are pushed out, one from another warp is the likeliest to race later.
  void replace(Stamp& slot, Cell& cell) const {
    if (slot.tick >= settled_ && (!in_same_warp(slot) || cell.other.tick < warp_.block.synced) &&
        !is_ordered(slot))
      cell.other = slot;
    slot = stamp_;
  }

  [[nodiscard]] const char* kind_of_race(const Stamp& earlier) const {
    const bool both_write = (earlier.traits & stamp_.traits & kWrites) != 0;
    if (target_.region->space == Space::shared)
      return in_same_warp(earlier) && !both_write ? "warp_lockstep" : "shared_race";
    const auto signal = warp_.grid.last_signal.find(earlier.block());
    const bool was_signalled = signal != warp_.grid.last_signal.end() &&
                               signal->second > earlier.tick && warp_.block.has_polled;
    return earlier.block() != stamp_.block() && (earlier.traits & kWrites) != 0 && !both_write &&
                   was_signalled
               ? "missing_fence"
               : "global_race";
  }

  void report(const Stamp& earlier) const {
    // Between two lines of a library there is nothing that a student could mend.
    if (earlier.place == 0 && stamp_.place == 0) return;
    Findings& findings = warp_.grid.world.findings;
    const char* kind = kind_of_race(earlier);
    if (findings.has(kind, place_of(stamp_), place_of(earlier))) return;
    findings.add(
        {kind, place_of(stamp_), place_of(earlier),
         fmt::format("{} {} byte {} of {}, which {} {} at line {}, with nothing to order the two.",
                     warp_.grid.describe(stamp_.who), verb(stamp_.traits, false),
                     target_.offset - target_.region->begin, target_.region->name,
                     warp_.grid.describe(earlier.who), verb(earlier.traits, true),
                     place_of(earlier).line)});
  }

  Warp& warp_;
  Target target_;
  Stamp stamp_;
  Tick settled_;  // Anything earlier is ordered. A shared cell may be an earlier block's.
  bool observes_;
};

// A strong write publishes what its warp has fenced, and a strong read takes that in.
void publish(Warp& warp, const std::uint8_t* flag) {
  if (!warp.released.empty()) warp.grid.flags[flag].merge(warp.released);
}

void acquire(Warp& warp, const std::uint8_t* flag) {
  if (const auto found = warp.grid.flags.find(flag); found != warp.grid.flags.end())
    warp.acquired.merge(found->second);
}

}  // namespace

void check_races(Warp& warp, const Instruction& instruction, const Targets& targets, Mask lanes,
                 Mask silent) {
  const Stamp first{warp.grid.now, warp.who(0), instruction.place, instruction.traits};
  const unsigned bytes = instruction.bytes();
  const bool acquires = instruction.acquires;
  const bool writes = (first.traits & kWrites) != 0;
  for_lanes(lanes, [&](unsigned lane) {
    const Target target = targets[lane];
    if (!target.can_race()) return;
    if (acquires) acquire(warp, target.pointer());
    const Access access(warp, {first.tick, first.who + lane, first.place, first.traits}, target,
                        acquires);
    for (Cell& cell : target.region->shadow.cells(target.offset, bytes)) {
      if (!writes) {
        access.read(cell);
      } else if ((silent & bit(lane)) != 0) {
        access.write_silently(cell);
      } else {
        access.write(cell);
      }
    }
    if (writes && (first.traits & kStrong) != 0) publish(warp, target.pointer());
  });
}

void order_block(Block& block) {
  Knowledge released;
  for (const Warp& warp : block.warps) {
    block.acquired.merge(warp.acquired);
    released.merge(warp.released);
  }
  for (Warp& warp : block.warps) {
    warp.acquired = {};
    warp.released = released;
  }
  block.synced = ++block.warps.front().grid.now;
}

void order_lanes(Warp& warp, Mask lanes) {
  const Tick now = ++warp.grid.now;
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
  warp.released.merge(warp.acquired);
  warp.released.merge(warp.block.acquired);
  warp.released.merge({warp.block.index, Knowledge::kWholeBlock, scope, warp.block.synced});
  warp.released.merge({warp.block.index, warp.index, scope, ++warp.grid.now});
}

}  // namespace histeq::simulator
