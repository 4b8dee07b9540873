// Shuffles, votes, matches and reductions. The executor calls these once all named lanes are here.
#include <algorithm>
#include <functional>

#include "common/simulator/checkers/races.hpp"
#include "common/simulator/instructions/lanewise.hpp"

namespace histeq::simulator {
namespace {

// Calls `visit` with each set of lanes that named each other.
template <class Visit>
void for_groups(Warp& warp, const Instruction& instruction, Mask lanes, Visit visit) {
  const auto masks = warp[instruction.operands[instruction.count - 1]];
  for (Mask left = lanes; left != 0;) {
    const unsigned leader = first_lane(left);
    const Mask group = static_cast<Mask>(masks[leader]) & lanes;
    for_lanes(group, [&](unsigned lane) {
      if ((static_cast<Mask>(masks[lane]) & lanes) == group) return;
      warp.grid.world.findings.stop(
          {FindingType::shuffle_mask,
           warp.place(instruction),
           {},
           fmt::format("{} names lane {} in its mask {:#010x}, but that lane's mask is {:#010x}.",
                       warp.describe(leader), lane, static_cast<Mask>(masks[leader]),
                       static_cast<Mask>(masks[lane]))});
    });
    order_lanes(warp, group);
    visit(group);
    left &= ~group;
  }
}

enum class Shuffle : std::uint8_t { up, down, butterfly, index };

// Returns the lane that is read, and whether it is in range.
template <Shuffle kShuffle>
std::pair<unsigned, bool> partner(int lane, U64 b, U64 c) {
  const int distance = static_cast<int>(b % kLanes);
  const int segment = static_cast<int>(c >> 8 & 31);
  const int limit = (lane & segment) | (static_cast<int>(c & 31) & ~segment);
  const int other = kShuffle == Shuffle::up          ? lane - distance
                    : kShuffle == Shuffle::down      ? lane + distance
                    : kShuffle == Shuffle::butterfly ? lane ^ distance
                                                     : (lane & segment) | (distance & ~segment);
  const bool in_range = kShuffle == Shuffle::up ? other >= limit : other <= limit;
  return {in_range ? other : lane, in_range};
}

template <Shuffle kShuffle>
void shuffle(Warp& warp, const Instruction& instruction, Mask lanes) {
  ++warp.counts(instruction)[Counter::shuffles];
  const auto values = warp[instruction.source(0)];
  const Garbage before = warp.garbage[instruction.source(0)];
  Garbage after{0, before.origin};
  Mask found = 0;
  for_groups(warp, instruction, lanes, [&](Mask group) {
    for_lanes(group, [&](unsigned lane) {
      const auto read = partner<kShuffle>(static_cast<int>(lane), warp[instruction.source(1)][lane],
                                          warp[instruction.source(2)][lane]);
      const unsigned other = read.first;
      warp[instruction.operands[0]][lane] = values[other];
      found |= Mask{read.second} << lane;
      if (((before.lanes | ~group) & bit(other)) != 0) after.lanes |= bit(lane);
      if ((group & bit(other)) != 0) return;
      after.origin =
          warp.grid.world.findings.suspect(FindingType::absent_lane, warp.place(instruction), [&] {
            return fmt::format("{} reads lane {}, which takes no part in this shuffle.",
                               warp.describe(lane), other);
          });
    });
  });
  warp.set_predicate(instruction.operands[1], lanes, found);
  warp.set_garbage(instruction.operands[0], lanes, after);
}

enum class Vote : std::uint8_t { all, any, uniform, ballot };

template <Vote kVote>
void vote(Warp& warp, const Instruction& instruction, Mask lanes) {
  const Mask yes =
      warp.predicate(instruction.source(0)) ^ (instruction.source_negated ? kAllLanes : 0);
  for_groups(warp, instruction, lanes, [&](Mask group) {
    const bool all = (yes & group) == group;
    const bool any = (yes & group) != 0;
    if (kVote == Vote::ballot) {
      for_lanes(group, [&](unsigned lane) { warp[instruction.operands[0]][lane] = yes & group; });
    } else {
      warp.set_predicate(instruction.operands[0], group,
                         (kVote == Vote::all   ? all
                          : kVote == Vote::any ? any
                                               : all || !any)
                             ? kAllLanes
                             : 0);
    }
  });
}

template <class T, bool kAll>
void match(Warp& warp, const Instruction& instruction, Mask lanes) {
  const auto values = warp[instruction.source(0)];
  for_groups(warp, instruction, lanes, [&](Mask group) {
    for_lanes(group, [&](unsigned lane) {
      Mask same = 0;
      for_lanes(group, [&](unsigned other) {
        same |= Mask{static_cast<T>(values[other]) == static_cast<T>(values[lane])} << other;
      });
      warp[instruction.operands[0]][lane] = kAll && same != group ? 0 : same;
      if (kAll)
        warp.set_predicate(instruction.operands[1], bit(lane), same == group ? kAllLanes : 0);
    });
  });
}

template <class T, class Combine>
Form reduction(Combine /*combine*/) {
  const Handler run = [](Warp& warp, const Instruction& instruction, Mask lanes) {
    ++warp.counts(instruction)[Counter::shuffles];
    for_groups(warp, instruction, lanes, [&](Mask group) {
      const auto& values = warp[instruction.source(0)];
      T total = static_cast<T>(values[first_lane(group)]);
      for_lanes(group & (group - 1),
                [&](unsigned lane) { total = Combine{}(total, static_cast<T>(values[lane])); });
      const Garbage garbage = warp.garbage[instruction.source(0)];
      warp.set_garbage(instruction.operands[0], group,
                       {(garbage.lanes & group) != 0 ? kAllLanes : 0, garbage.origin});
      for_lanes(group,
                [&](unsigned lane) { warp[instruction.operands[0]][lane] = to_register(total); });
    });
  };
  return {run, {Type::b32}, {Type::b32, Type::b32}, 0, Flow::warp_sync, true};
}

}  // namespace

void add_warp_forms(FormTable& table) {
  using enum Type;
  const auto add = [&](const std::string& name, Handler run, std::vector<Type> results,
                       std::vector<Type> sources) {
    sources.push_back(b32);
    table[name] = {run, std::move(results), std::move(sources),
                   0,   Flow::warp_sync,    name.starts_with("shfl")};
  };
  add("shfl.sync.up.b32", shuffle<Shuffle::up>, {b32, pred}, {b32, b32, b32});
  add("shfl.sync.down.b32", shuffle<Shuffle::down>, {b32, pred}, {b32, b32, b32});
  add("shfl.sync.bfly.b32", shuffle<Shuffle::butterfly>, {b32, pred}, {b32, b32, b32});
  add("shfl.sync.idx.b32", shuffle<Shuffle::index>, {b32, pred}, {b32, b32, b32});
  add("vote.sync.all.pred", vote<Vote::all>, {pred}, {pred});
  add("vote.sync.any.pred", vote<Vote::any>, {pred}, {pred});
  add("vote.sync.uni.pred", vote<Vote::uniform>, {pred}, {pred});
  add("vote.sync.ballot.b32", vote<Vote::ballot>, {b32}, {pred});
  add("vote.ballot.sync.b32", vote<Vote::ballot>, {b32}, {pred});
  add("match.any.sync.b32", match<U32, false>, {b32}, {b32});
  add("match.any.sync.b64", match<U64, false>, {b32}, {b64});
  add("match.all.sync.b32", match<U32, true>, {b32, pred}, {b32});
  add("match.all.sync.b64", match<U64, true>, {b32, pred}, {b64});
  add("bar.warp.sync",
      [](Warp& warp, const Instruction& instruction, Mask lanes) {
        for_groups(warp, instruction, lanes, [](Mask) {});
      },
      {}, {});
  for_types<U32, S32>([&]<class T>(T) {
    table["redux.sync.add" + suffix<T>()] = reduction<U32>(std::plus<>{});
    table["redux.sync.min" + suffix<T>()] = reduction<T>([](T a, T b) { return std::min(a, b); });
    table["redux.sync.max" + suffix<T>()] = reduction<T>([](T a, T b) { return std::max(a, b); });
  });
  table["redux.sync.and.b32"] = reduction<U32>(std::bit_and<>{});
  table["redux.sync.or.b32"] = reduction<U32>(std::bit_or<>{});
  table["redux.sync.xor.b32"] = reduction<U32>(std::bit_xor<>{});
  table["activemask.b32"] = {
      [](Warp& warp, const Instruction& instruction, Mask lanes) {
        for_lanes(lanes, [&](unsigned lane) { warp[instruction.operands[0]][lane] = lanes; });
      },
      {b32},
      {}};
}

}  // namespace histeq::simulator
