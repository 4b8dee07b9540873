// Tells the types of race apart, since each has another cure.
#include <algorithm>

#include "common/simulator/checkers/races.hpp"

namespace histeq::simulator {
namespace {

using enum FindingType;

bool is_update(const Record& access) {
  return (access.traits & (kReads | kWrites)) == (kReads | kWrites);
}
bool is_store(const Record& access) { return (access.traits & (kReads | kWrites)) == kWrites; }
bool is_read(const Record& access) { return (access.traits & kWrites) == 0; }

const char* verb(const Record& access, bool past) {
  if (is_read(access)) return past ? "read" : "reads";
  if (is_update(access)) return past ? "atomically updated" : "atomically updates";
  return past ? "wrote" : "writes";
}

bool was_under_the_same_lock(const Warp& warp, const Record& earlier) {
  return std::ranges::any_of(warp.locks.words, [&](const std::uint8_t* word) {
    const auto lock = warp.grid.flags.find(word);
    return lock != warp.grid.flags.end() && lock->second.holder == earlier.block() &&
           lock->second.taken < earlier.tick && earlier.tick < lock->second.given_back;
  });
}

// The writer's block set a flag afterwards, and this block has looked at that flag since.
bool was_signalled(const Warp& warp, const Record& write) {
  const auto [flag, tick] = warp.grid.pasts[write.block()].last_signal;
  const auto poll = warp.block.polled.find(flag);
  return tick > write.tick && poll != warp.block.polled.end() && poll->second > tick;
}

FindingType type_between_blocks(const Warp& warp, const Record& earlier, const Record& later) {
  if (!is_read(earlier) && is_read(later) && was_signalled(warp, earlier))
    return warp.grid.pasts[earlier.block()].has_fenced ? misplaced_fence : missing_fence;
  if (warp.grid.shape.grid_barrier != 0) return missing_grid_barrier;
  if ((is_store(earlier) && is_update(later)) || (is_update(earlier) && is_store(later)))
    return cleared_in_kernel;
  return ((is_read(earlier) ? later : earlier).traits & kStrong) != 0 ? plain_read_of_atomic
                                                                      : blocks_race;
}

FindingType type_of_race(const Warp& warp, Space space, const Record& earlier,
                         const Record& later) {
  if ((earlier.traits & later.traits & kStrong) != 0 && earlier.block() != later.block() &&
      ((earlier.traits | later.traits) & kBlockScope) != 0)
    return atomic_scope;
  if (was_under_the_same_lock(warp, earlier)) return unfenced_lock;
  const bool on_one_line = earlier.place == later.place;
  const bool overwrites = on_one_line && is_store(earlier) && is_store(later);
  const bool has_read = is_read(earlier) || is_read(later);
  const bool in_place = on_one_line && has_read;
  if (space == Space::shared) {
    if (earlier.who == later.who && has_read) return in_place ? lockstep_in_place : warp_lockstep;
    return overwrites ? shared_overwrite : in_place ? shared_in_place : missing_barrier;
  }
  if (overwrites) return global_overwrite;
  const FindingType type = earlier.block() == later.block()
                               ? missing_block_barrier
                               : type_between_blocks(warp, earlier, later);
  return in_place && (type == missing_block_barrier || type == blocks_race) ? global_in_place
                                                                            : type;
}

void add_pair(Warp& warp, FindingType type, Target target, const Record& earlier,
              const Record& later, const char* ending) {
  // Between two lines of a library there is nothing that a student could mend.
  if (earlier.place == 0 && later.place == 0) return;
  const Grid& grid = warp.grid;
  const Place& here = grid.kernel.places[later.place];
  const Place& there = grid.kernel.places[earlier.place];
  if (grid.world.findings.has(type, here, there)) return;
  const std::string file = there.line == 0 || there.file == here.file
                               ? ""
                               : " of " + there.file.substr(there.file.rfind('/') + 1);
  grid.world.findings.add(
      {type, here, there,
       fmt::format("{} {} byte {} of {}, which {} {} at line {}{}, {}.",
                   grid.describe(later.who + first_lane(later.lanes)), verb(later, false),
                   target.offset - target.region->begin, target.region->name,
                   grid.describe(earlier.who + first_lane(earlier.lanes)), verb(earlier, true),
                   there.line, file, ending)});
}

}  // namespace

void report_race(Warp& warp, Target target, const Record& earlier, const Record& later,
                 bool is_harmless) {
  const FindingType type =
      is_harmless ? harmless_race : type_of_race(warp, target.region->space, earlier, later);
  add_pair(
      warp, type, target, earlier, later,
      type == atomic_scope ? "and the scope is only a block" : "with nothing to order the two");
}

void report_stale_read(Warp& warp, Target target, const Record& write, const Record& read) {
  add_pair(warp, stale_read, target, write, read,
           "in the same launch. This read goes through the read-only cache");
}

}  // namespace histeq::simulator
