// A record is dropped only for a later one that stands in for it: one that is ordered after it, and
// conflicts with all that it does. So whatever races with the one races with the other.
#include "common/simulator/checkers/races.hpp"

#include "common/simulator/executor/share.hpp"

namespace histeq::simulator {
namespace {

using Link = Record::Link;
constexpr Link kNone = Record::kNone;
constexpr unsigned kWordBytes = Shadow::kWordBytes;

enum class Conflict : std::uint8_t { none, harmless, harmful };

constexpr Conflict conflict_of(Traits earlier, Traits later, bool in_same_block) {
  const unsigned both = earlier & later;
  const unsigned either = earlier | later;
  const bool one_only_reads = (both & kWrites) == 0;
  if ((either & kWrites) == 0) return Conflict::none;
  if ((both & kStrong) != 0 && (in_same_block || (either & kBlockScope) == 0)) {
    if (one_only_reads) return (either & kExcused) != 0 ? Conflict::harmless : Conflict::none;
    if ((either & (kVolatile | kWaits)) != kVolatile) return Conflict::none;
  }
  // With other data, a store of anything but a constant would have changed what the read sees.
  const auto changes = [&](Traits traits) {
    return (traits & kWrites) != 0 &&
           ((traits & kSilent) == 0 || (one_only_reads && (traits & kConstant) == 0));
  };
  if (!changes(earlier) && !changes(later)) return Conflict::harmless;
  // Storing what is there agrees with the store that put it there, but may undo an atomic.
  if ((later & kSilent) != 0 && (earlier & kReads) == 0) return Conflict::harmless;
  return (both & (kTested | kStrong)) == kTested ? Conflict::harmless : Conflict::harmful;
}

bool is_plain_store(Traits traits) { return (traits & ~kConstant) == kWrites; }

// What all lanes of a request have in common.
struct Occasion {
  Warp& warp;
  Region& region;
  Shadow& shadow;
  Tick last_ordering;
  // Null for one from the backlog. That conflicts with nothing, and what its warp knew is lost.
  const Instruction* instruction;
};

// One lane's access to one word.
class WordAccess {
 public:
  WordAccess(const Occasion& occasion, std::size_t word, const Record& mine)
      : occasion_(occasion),
        warp_(occasion.warp),
        instruction_(occasion.instruction),
        shadow_(occasion.shadow),
        word_(word),
        lists_(shadow_.lists_of(word, occasion.region.data.size())),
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
    if (instruction_ == nullptr)
      return earlier.lanes & (earlier.who == mine_.who ? ~mine_.lanes : kAllLanes);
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
    const Traits traits = shadow_[first].traits;
    const bool is_alike = traits == mine_.traits;
    const bool conflicts =
        instruction_ != nullptr && counts(conflict_of(traits, mine_.traits, false));
    if ((mine_.traits & kSilent) != 0 && is_plain_store(traits)) note_collision(shadow_[first]);
    if (!conflicts && !is_alike) return first;
    // A ticket shows the atomics that came before it, so whatever follows it follows those too.
    const bool observes =
        is_alike && instruction_ != nullptr && instruction_->acquires && (traits & kWrites) != 0;
    const bool stands_in = is_alike || mine_.traits == kWrites ||
                           (is_plain_store(mine_.traits) && (traits & kWrites) == 0);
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
           earlier.bytes == mine_.bytes && earlier.tick > occasion_.last_ordering;
  }

  [[nodiscard]] bool counts(Conflict conflict) const {
    return conflict == Conflict::harmful ||
           (conflict == Conflict::harmless && warp_.grid.world.simulation.is_strict);
  }

  // Reports it too.
  bool is_wrong(Record earlier, Mask unordered_lanes) {
    const Target byte{&occasion_.region,
                      word_ * kWordBytes + first_lane(earlier.bytes & mine_.bytes)};
    Conflict conflict = unordered_lanes == 0 ? Conflict::none
                                             : conflict_of(earlier.traits, mine_.traits,
                                                           earlier.block() == mine_.block());
    if (conflict != Conflict::none && are_signals(earlier)) conflict = Conflict::none;
    if (conflict == Conflict::harmful && has_stored_the_same(earlier))
      conflict = Conflict::harmless;
    if (counts(conflict)) {
      earlier.lanes = unordered_lanes;
      report_race(warp_, byte, earlier, mine_, conflict == Conflict::harmless);
      return true;
    }
    if (!instruction_->is_read_only_path ||
        conflict_of(earlier.traits, mine_.traits, false) != Conflict::harmful)
      return false;
    report_stale_read(warp_, byte, earlier, mine_);
    return true;
  }

  // Threads take turns to write a word that they wait on.
  [[nodiscard]] bool are_signals(const Record& earlier) const {
    if ((earlier.traits & mine_.traits & (kStrong | kWrites)) != (kStrong | kWrites) ||
        (((earlier.traits | mine_.traits) & kBlockScope) != 0 && earlier.block() != mine_.block()))
      return false;
    for (Link list = lists_; list != kNone; list = shadow_[list].next_list) {
      if ((shadow_[list].traits & kWaits) != 0) return true;
    }
    return false;
  }

  // Then this read sees that value whether or not it sees the store.
  [[nodiscard]] bool has_stored_the_same(const Record& store) const {
    if ((mine_.traits & kWrites) != 0 || (store.traits & kConstant) == 0) return false;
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
      findings.note_collision(warp_.grid.kernel.places[mine_.place]);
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

  const Occasion& occasion_;
  Warp& warp_;
  const Instruction* instruction_;
  Shadow& shadow_;
  std::size_t word_;
  Link& lists_;
  Record mine_;
  Link own_list_ = kNone;
  bool is_recorded_ = false;
};

void check_lane(const Occasion& occasion, const Backlog::Entry& access, unsigned lane) {
  const std::uint32_t offset = access.offsets[lane];
  Record mine = access.record;
  mine.lanes = bit(lane);
  mine.bytes = static_cast<std::uint8_t>(((1U << std::min(access.size, kWordBytes)) - 1)
                                         << offset % kWordBytes);
  if ((access.silent & bit(lane)) != 0) mine.traits |= kSilent;
  for (unsigned at = 0; at < access.size; at += kWordBytes)
    WordAccess(occasion, (offset + at) / kWordBytes, mine).check_and_record();
}

void catch_up(Warp& warp, Region& region, Shadow& shadow) {
  for (const Backlog::Entry& entry : shadow.backlog.entries) {
    const Occasion occasion{warp, region, shadow, entry.last_ordering, nullptr};
    for_lanes(entry.record.lanes, [&](unsigned lane) { check_lane(occasion, entry, lane); });
  }
  shadow.backlog.entries.clear();
}

// Null if no other thread can reach the memory, or none writes it.
Shadow* shadow_of(Grid& grid, Region& region) {
  if (region.space == Space::shared) return &region.shadow;
  if (region.space != Space::global || region.is_input) return nullptr;
  return grid.share != nullptr ? grid.share->last_shadow() : &region.shadow;
}

bool can_be_put_off(const Warp& warp, const Instruction& instruction, const Request& request,
                    const Backlog& backlog) {
  const bool is_store = (instruction.traits & (kReads | kWrites)) == kWrites;
  const bool publishes =
      (instruction.traits & kStrong) != 0 && (!warp.released.empty() || !warp.locks.words.empty());
  return !instruction.acquires && !publishes && !backlog.is_full() &&
         !backlog.may_conflict(instruction.traits, request.bytes) &&
         (!is_store || request.is_rising());
}

}  // namespace

void check_races(Warp& warp, const Instruction& instruction, const Request& request,
                 Mask unchanged) {
  Grid& grid = warp.grid;
  Region& region = *request.region;
  Shadow* shadow = shadow_of(grid, region);
  if (shadow == nullptr || grid.world.simulation.depth != Depth::checked) return;
  const bool writes = (instruction.traits & kWrites) != 0;
  if (!warp.locks.words.empty() &&
      (instruction.traits & (kWaits | kReads | kWrites)) != (kWaits | kReads | kWrites))
    note_use_of_locks(warp, request);
  const auto describe = [&] {
    return Backlog::Entry{{grid.now, warp.who(0), request.lanes, instruction.place,
                           static_cast<Traits>(instruction.traits & (writes ? ~0 : ~kVolatile))},
                          (instruction.traits & kReads) != 0 ? 0 : unchanged,
                          instruction.bytes(),
                          warp.last_ordering,
                          request.offsets};
  };
  // A backlog pays only where a barrier ends all that came before it.
  if (region.space == Space::shared || grid.share != nullptr) {
    const bool is_put_off = can_be_put_off(warp, instruction, request, shadow->backlog);
    shadow->backlog.note(instruction.traits, request.bytes);
    if (is_put_off) {
      shadow->backlog.entries.push_back(describe());
      return;
    }
    catch_up(warp, region, *shadow);
  }
  const Backlog::Entry access = describe();
  const Occasion occasion{warp, region, *shadow, warp.last_ordering, &instruction};
  const bool is_strong = (instruction.traits & kStrong) != 0;
  for_lanes(request.lanes, [&](unsigned lane) {
    if (instruction.acquires) order_by_read(warp, instruction, request[lane]);
    check_lane(occasion, access, lane);
    if (is_strong && writes)
      order_by_write(warp, instruction, request[lane], (unchanged & bit(lane)) == 0);
  });
  if (is_strong && grid.kernel.reads_flags)
    note_signals(warp, instruction, request[first_lane(request.lanes)]);
}

}  // namespace histeq::simulator
