// Lanes diverge into paths. The path at the lowest rank runs, and paths that meet are merged.
#include <algorithm>
#include <numeric>

#include "common/simulator/checkers/loops.hpp"
#include "common/simulator/executor/executor.hpp"

namespace histeq::simulator {
namespace {

using State = Path::State;

// What a turn of a polling loop costs in patience: it is slow to simulate, and seldom useful.
constexpr unsigned kYieldCost = 16;

class WarpRunner {
 public:
  explicit WarpRunner(Warp& warp) : warp_(warp), code_(warp.grid.kernel.instructions) {}

  void run() {
    // Waking the pollers in the middle of a turn could starve the lane that they wait for.
    if (!std::exchange(warp_.is_interrupted, false)) {
      for (Path& path : warp_.paths) {
        if (path.state == State::yielded) path.state = State::runnable;
      }
    }
    do {
      for (Path path = take_next(); path.lanes != 0; path = take_next()) {
        follow(path);
        if (const Instruction* end = std::exchange(loop_end_, nullptr))
          watch_loop(warp_, *end, first_lane(path.lanes));
        if (warp_.is_interrupted) return;
      }
    } while (release_waiting());
  }

 private:
  // Takes out the first runnable path, with all others at its instruction that may join it.
  Path take_next() {
    const Path* first = nullptr;
    for (const Path& path : warp_.paths) {
      if (path.state == State::runnable &&
          (first == nullptr || code_[path.next].rank < code_[first->next].rank))
        first = &path;
    }
    if (first == nullptr) return {};
    Path merged = *first;
    std::erase_if(warp_.paths, [&](const Path& path) {
      const bool joins = path.next == merged.next &&
                         (path.state == State::runnable || path.state == State::at_warp_sync);
      if (joins) merged.lanes |= path.lanes;
      return joins;
    });
    return merged;
  }

  void park(std::uint32_t next, Mask lanes, State state) {
    if (lanes != 0) warp_.paths.push_back({next, lanes, state});
  }

  void go_to(const Instruction& from, std::uint32_t next, Mask lanes) {
    if (lanes == 0) return;
    const bool comes_round = code_[next].rank <= from.rank;
    const bool yields = comes_round && code_[next].starts_polling_loop;
    if (yields) warp_.grid.spent += kYieldCost;
    park(next, lanes, yields ? State::yielded : State::runnable);
    if (comes_round) loop_end_ = &from;
  }

  Mask guarded(const Instruction& instruction, Mask lanes) {
    if (instruction.guard == kNoGuard) return lanes;
    const Garbage garbage = warp_.garbage[instruction.guard];
    if ((garbage.lanes & lanes) != 0)
      warp_.grid.world.findings.blame(garbage.origin, warp_.place(instruction), "decides a branch");
    return lanes & (instruction.guard_negated ? ~warp_.predicate(instruction.guard)
                                              : warp_.predicate(instruction.guard));
  }

  void execute(const Instruction& instruction, Mask lanes) {
    if (warp_.has_garbage && !instruction.tracks_undefined) {
      Garbage any;
      for (unsigned i = instruction.results; i < instruction.count; ++i) {
        const Garbage garbage = warp_.garbage[instruction.operands[i]];
        if ((garbage.lanes & lanes) != 0) any = {any.lanes | garbage.lanes, garbage.origin};
      }
      for (unsigned i = 0; i < instruction.results; ++i)
        warp_.set_garbage(instruction.operands[i], lanes, any);
    }
    instruction.run(warp_, instruction, lanes);
  }

  // To the end of the basic block, or to the first wait.
  void follow(Path path) {
    const int lane_count = std::popcount(path.lanes);
    for (std::uint32_t at = path.next;; ++at) {
      const Instruction& instruction = code_[at];
      const Mask active = guarded(instruction, path.lanes);
      Counts& counts = warp_.counts(instruction);
      ++counts[Counter::instructions];
      counts[Counter::instruction_lanes] += lane_count;
      ++warp_.grid.spent;

      const bool must_wait =
          instruction.flow == Flow::warp_sync && (awaited(instruction, active) & ~active) != 0;
      if (active != 0 && instruction.flow != Flow::next &&
          (instruction.flow != Flow::warp_sync || must_wait)) {
        leave(instruction, at, active);
        go_to(instruction, at + 1, path.lanes & ~active);
        return;
      }
      if (active != 0) execute(instruction, active);
      warp_.is_interrupted = warp_.grid.is_shuffled && active != 0 && instruction.acquires;
      if (instruction.ends_block || warp_.is_interrupted) {
        go_to(instruction, at + 1, path.lanes);
        return;
      }
    }
  }

  void leave(const Instruction& instruction, std::uint32_t at, Mask lanes) {
    if (instruction.flow == Flow::branch) {
      go_to(instruction, instruction.mode, lanes);
    } else if (instruction.flow == Flow::exit) {
      warp_.alive &= ~lanes;
    } else {
      park(at, lanes, instruction.flow == Flow::barrier ? State::at_barrier : State::at_warp_sync);
    }
  }

  // The living lanes that the member masks of `lanes` name.
  Mask awaited(const Instruction& instruction, Mask lanes) {
    const auto& masks = warp_[instruction.operands[instruction.count - 1]];
    Mask named = 0;
    for_lanes(lanes, [&](unsigned lane) {
      const auto mask = static_cast<Mask>(masks[lane]);
      if ((mask & bit(lane)) == 0)
        stop_for_mask(
            instruction,
            fmt::format("{} calls this with the mask {:#010x}, which leaves out its own lane, {}.",
                        warp_.describe(lane), mask, lane));
      named |= mask;
    });
    return named & warp_.alive;
  }

  [[noreturn]] void stop_for_mask(const Instruction& instruction, std::string message) {
    warp_.grid.world.findings.stop(
        {FindingType::shuffle_mask, warp_.place(instruction), {}, std::move(message)});
  }

  // Nothing is runnable. Returns whether that has changed.
  bool release_waiting() {
    const auto waiting = std::ranges::find(warp_.paths, State::at_warp_sync, &Path::state);
    if (waiting == warp_.paths.end()) return false;
    for (Path& path : warp_.paths) {
      if (path.state == State::at_warp_sync && try_release(path)) return true;
    }
    if (std::ranges::count(warp_.paths, State::yielded, &Path::state) > 0) return false;
    const Instruction& instruction = code_[waiting->next];
    const Mask missing = awaited(instruction, waiting->lanes) & ~waiting->lanes;
    stop_for_mask(
        instruction,
        fmt::format(
            "{} waits here for lane {}, which its mask names, but which is waiting elsewhere.",
            warp_.describe(first_lane(waiting->lanes)), first_lane(missing)));
  }

  bool try_release(Path& path) {
    const Instruction& instruction = code_[path.next];
    const Mask needed = awaited(instruction, path.lanes);
    if ((needed & ~path.lanes) == 0) {  // The others have exited.
      path.state = State::runnable;
      return true;
    }
    // Calls of one kind may meet from different lines.
    const auto is_partner = [&](const Path& other) {
      return other.state == State::at_warp_sync && code_[other.next].run == instruction.run &&
             (other.lanes & needed) != 0;
    };
    Mask present = 0;
    for (const Path& other : warp_.paths) present |= is_partner(other) ? other.lanes : 0;
    if ((needed & ~present) != 0) return false;
    std::vector<Path*> partners;
    for (Path& other : warp_.paths) {
      if (is_partner(other)) partners.push_back(&other);
    }
    execute_together(partners, present);
    return true;
  }

  // Their operands are gathered in the spare registers, and their results handed back from there.
  void execute_together(const std::vector<Path*>& partners, Mask lanes) {
    Instruction joint = code_[partners.front()->next];
    std::iota(joint.operands.begin(), joint.operands.end(), warp_.grid.kernel.registers);
    const auto transfer = [&](RegisterIndex to, RegisterIndex from, Mask part, bool is_predicate) {
      warp_.set_garbage(to, part, warp_.garbage[from]);
      if (is_predicate) {
        warp_.set_predicate(to, part, warp_.predicate(from));
      } else {
        for_lanes(part, [&](unsigned lane) { warp_[to][lane] = warp_[from][lane]; });
      }
    };
    for (const Path* path : partners) {
      const Instruction& own = code_[path->next];
      if (own.source_negated != joint.source_negated)
        throw Unsupported("opposite votes that meet from different branches");
      for (unsigned i = own.results; i < own.count; ++i)
        transfer(joint.operands[i], own.operands[i], path->lanes, (own.predicates >> i & 1) != 0);
    }
    execute(joint, lanes);
    for (Path* path : partners) {
      const Instruction& own = code_[path->next];
      for (unsigned i = 0; i < own.results; ++i)
        transfer(own.operands[i], joint.operands[i], path->lanes, (own.predicates >> i & 1) != 0);
      *path = {path->next + 1, path->lanes, State::runnable};
      if (code_[path->next].rank <= own.rank) loop_end_ = &own;
    }
    if (joint.results == 0) return;
    warp_.grid.world.findings.add(
        {FindingType::split_shuffle, warp_.place(joint),
         warp_.place(code_[partners.back()->next - 1]),
         "the lanes of one warp meet at two different shuffles or votes."});
  }

  Warp& warp_;
  const std::vector<Instruction>& code_;
  const Instruction* loop_end_ = nullptr;  // From where the last path went round again.
};

}  // namespace

void run_warp(Warp& warp) { WarpRunner(warp).run(); }

}  // namespace histeq::simulator
