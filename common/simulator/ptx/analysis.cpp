#include <algorithm>
#include <set>
#include <span>
#include <utility>

#include "common/simulator/ptx/decoder.hpp"

namespace histeq::simulator {
namespace {

using Code = std::vector<Instruction>;
using Marks = std::vector<bool>;

bool reads_memory(const Instruction& instruction) { return (instruction.traits & kReads) != 0; }

bool has_result_in(const Instruction& instruction, const Marks& marks) {
  return std::any_of(instruction.operands.begin(),
                     instruction.operands.begin() + instruction.results,
                     [&](RegisterIndex result) { return result != kSink && marks[result]; });
}

// The registers that `seed` marks, and all that those are computed from: back as far as a load, or
// on through its address.
template <class Seed>
Marks feeding(const Kernel& kernel, Seed seed, bool through_loads = false) {
  Marks marks(kernel.registers);
  for (const Instruction& instruction : kernel.instructions) seed(instruction, marks);
  for (Marks before; before != marks;) {
    before = marks;
    std::for_each(
        kernel.instructions.rbegin(), kernel.instructions.rend(),
        [&](const Instruction& instruction) {
          if ((reads_memory(instruction) && !through_loads) || !has_result_in(instruction, marks))
            return;
          for (unsigned i = instruction.results; i < instruction.count; ++i)
            marks[instruction.operands[i]] = true;
        });
  }
  return marks;
}

// Constants, and registers that are set once from constants alone, such as a variable's address.
Marks fixed_registers(const Kernel& kernel) {
  Marks constants(kernel.registers);
  for (const auto& [index, value] : kernel.constants) constants[index] = true;
  Marks fixed = constants;
  Marks written(kernel.registers);
  for (const Instruction& instruction : kernel.instructions) {
    const bool is_fixed = !reads_memory(instruction) &&
                          std::all_of(instruction.operands.begin() + instruction.results,
                                      instruction.operands.begin() + instruction.count,
                                      [&](RegisterIndex source) { return constants[source]; });
    for (const RegisterIndex result : std::span(instruction.operands).first(instruction.results)) {
      fixed[result] = is_fixed && !written[result];
      written[result] = true;
    }
  }
  return fixed;
}

void mark_guard(const Instruction& instruction, Marks& marks) { marks[instruction.guard] = true; }

void find_steering(Kernel& kernel) {
  const Marks steers = feeding(kernel, mark_guard, true);
  for (RegisterIndex index = kSink + 1; index < kernel.registers; ++index) {
    if (steers[index]) kernel.steering.push_back(index);
  }
  for (Instruction& instruction : kernel.instructions)
    instruction.steers = reads_memory(instruction) && has_result_in(instruction, steers);
}

// An atomic exchange that looks at the old value can make up for another thread's update.
void find_write_backs(Kernel& kernel) {
  for (Instruction& instruction : kernel.instructions)
    instruction.replaces &= !instruction.acquires;
  const Marks written = feeding(kernel, [](const Instruction& instruction, Marks& marks) {
    if (instruction.replaces) marks[instruction.source(1)] = true;
  });
  for (Instruction& instruction : kernel.instructions)
    instruction.is_written_back = instruction.acquires && has_result_in(instruction, written);
}

// Tells a flag from data, and the idioms that read ahead of an atomic from races.
void classify_reads(Kernel& kernel) {
  const Marks steers = feeding(kernel, mark_guard);
  const Marks addresses = feeding(kernel, [](const Instruction& instruction, Marks& marks) {
    if (instruction.traits != 0) marks[instruction.source(0)] = true;
  });
  const Marks expected = feeding(kernel, [](const Instruction& instruction, Marks& marks) {
    if (instruction.is_compare_and_swap) marks[instruction.source(1)] = true;
  });
  Marks used(kernel.registers);
  Marks more_than_compared(kernel.registers);
  for (const Instruction& instruction : kernel.instructions) {
    for (unsigned i = instruction.results; i < instruction.count; ++i) {
      used[instruction.operands[i]] = true;
      if (!instruction.is_comparison) more_than_compared[instruction.operands[i]] = true;
    }
  }
  const Marks fixed = fixed_registers(kernel);
  for (Instruction& instruction : kernel.instructions) {
    if (!reads_memory(instruction)) continue;
    instruction.is_merged = instruction.is_reduction && fixed[instruction.source(0)] &&
                            !has_result_in(instruction, used);
    if ((instruction.traits & kWrites) == 0) {
      const bool is_flag =
          has_result_in(instruction, steers) || has_result_in(instruction, addresses);
      if ((instruction.traits & kStrong) == 0 &&
          (((instruction.traits & kVolatile) != 0 && is_flag) ||
           has_result_in(instruction, expected)))
        instruction.traits |= kStrong | kExcused;
      if (!has_result_in(instruction, more_than_compared)) instruction.traits |= kTested;
    }
    instruction.acquires = (instruction.traits & kStrong) != 0 && has_result_in(instruction, used);
    instruction.polls = instruction.acquires && has_result_in(instruction, steers);
    kernel.reads_flags |= instruction.acquires;
  }
}

void classify_writes(Kernel& kernel) {
  const Marks fixed = fixed_registers(kernel);
  for (Instruction& instruction : kernel.instructions) {
    if ((instruction.traits & kWrites) == 0 || instruction.count < instruction.results + 2)
      continue;
    if (!reads_memory(instruction) &&
        std::all_of(&instruction.operands[instruction.results + 1],
                    instruction.operands.begin() + instruction.count,
                    [&](RegisterIndex value) { return fixed[value]; }))
      instruction.traits |= kConstant;
    instruction.commutes &= !instruction.acquires && (instruction.traits & kBlockScope) == 0;
    if (!instruction.acquires || !(instruction.is_compare_and_swap || instruction.replaces))
      continue;
    instruction.traits |= kWaits;
    instruction.takes_lock = instruction.polls && fixed[instruction.source(1)];
  }
}

class FlowGraph {
 public:
  explicit FlowGraph(Code& code) : code_(code) {
    split_into_blocks();
    find_loops();
  }

  // Topological, with a loop's exits after all of its body, and otherwise as written.
  void rank_blocks() {
    std::vector<std::set<std::size_t>> later(blocks_.size());
    for (std::size_t from = 0; from < blocks_.size(); ++from)
      later[from].insert(blocks_[from].next.begin(), blocks_[from].next.end());
    for (const Loop& loop : loops_) {
      later[loop.latch].erase(loop.header);
      for (const std::size_t member : loop.body) {
        for (const std::size_t exit : blocks_[member].next) {
          if (!loop.body.contains(exit) && !is_back_edge(member, exit))
            later[loop.latch].insert(exit);
        }
      }
    }
    std::vector<std::size_t> waits(blocks_.size());
    for (const auto& targets : later) {
      for (const std::size_t target : targets) ++waits[target];
    }
    std::set<std::pair<bool, std::size_t>> queue;  // Those that wait for nothing come first.
    for (std::size_t block = 0; block < blocks_.size(); ++block)
      queue.emplace(waits[block] > 0, block);
    for (std::uint32_t rank = 0; !queue.empty();) {
      const std::size_t block = queue.extract(queue.begin()).value().second;
      for (Instruction& instruction : instructions_of(block)) instruction.rank = rank++;
      for (const std::size_t target : later[block]) {
        if (--waits[target] == 0 && queue.erase({true, target}) > 0) queue.emplace(false, target);
      }
    }
  }

  // A thread waits on a word if it reads it again and again to learn when a loop ends.
  void mark_waits(const Kernel& kernel) {
    if (!kernel.reads_flags) return;
    const Marks fixed = fixed_registers(kernel);
    std::set<std::uint16_t> places;
    for (const Loop& loop : loops_) {
      if (!code_[blocks_[loop.header].begin].starts_polling_loop) continue;
      Marks varies(kernel.registers);
      std::vector<RegisterIndex> exits;
      for (const std::size_t member : loop.body) {
        for (const Instruction& instruction : instructions_of(member)) {
          for (unsigned i = 0; i < instruction.results; ++i)
            varies[instruction.operands[i]] = !fixed[instruction.operands[i]];
        }
        if (!std::ranges::all_of(blocks_[member].next,
                                 [&](std::size_t to) { return loop.body.contains(to); }))
          exits.push_back(instructions_of(member).back().guard);
      }
      const Marks ends = feeding(kernel, [&](const Instruction& instruction, Marks& marks) {
        if (std::ranges::count(exits, instruction.guard) > 0) mark_guard(instruction, marks);
      });
      for (const std::size_t member : loop.body) {
        for (const Instruction& read : instructions_of(member)) {
          if (read.polls && !varies[read.source(0)] && has_result_in(read, ends))
            places.insert(read.place);
        }
      }
    }
    // By line, since nvcc may do the first round ahead of the loop.
    for (Instruction& read : code_) {
      if (!read.polls || !places.contains(read.place)) continue;
      read.traits |= kWaits;
      if ((read.traits & kVolatile) != 0) read.traits &= ~kExcused;
    }
  }

  void mark_loops() {
    for (const Loop& loop : loops_) {
      bool polls = false;
      bool loads = false;
      for (const std::size_t member : loop.body) {
        for (const Instruction& instruction : instructions_of(member)) {
          polls = polls || instruction.polls;
          loads = loads || (reads_memory(instruction) && (instruction.space == Space::global ||
                                                          instruction.space == Space::generic));
        }
      }
      if (polls) code_[blocks_[loop.header].begin].starts_polling_loop = true;
      for (const std::size_t member : loop.body) {
        for (Instruction& instruction : instructions_of(member))
          instruction.is_rolled |= !loads && instruction.flow == Flow::barrier;
      }
    }
  }

 private:
  struct Block {
    std::size_t begin = 0;
    std::size_t end = 0;
    std::vector<std::size_t> next;
    std::vector<std::size_t> previous;
  };

  struct Loop {
    std::size_t header = 0;
    std::size_t latch = 0;
    std::set<std::size_t> body;
  };

  std::span<Instruction> instructions_of(std::size_t block) {
    return {&code_[blocks_[block].begin], blocks_[block].end - blocks_[block].begin};
  }

  [[nodiscard]] bool is_back_edge(std::size_t from, std::size_t to) const {
    return std::ranges::any_of(
        loops_, [&](const Loop& loop) { return loop.latch == from && loop.header == to; });
  }

  void split_into_blocks() {
    for (Instruction& instruction : code_) {
      if (instruction.flow == Flow::branch || instruction.flow == Flow::exit)
        instruction.ends_block = true;
      if (instruction.flow == Flow::branch && instruction.mode > 0)
        code_[instruction.mode - 1].ends_block = true;
    }
    std::vector<std::size_t> block_of(code_.size());
    for (std::size_t i = 0, begin = 0; i < code_.size(); ++i) {
      block_of[i] = blocks_.size();
      if (code_[i].ends_block) blocks_.push_back({std::exchange(begin, i + 1), i + 1, {}, {}});
    }
    for (std::size_t from = 0; from < blocks_.size(); ++from) {
      const Instruction& last = instructions_of(from).back();
      const bool leaves = last.flow == Flow::branch || last.flow == Flow::exit;
      if (last.flow == Flow::branch) blocks_[from].next.push_back(block_of[last.mode]);
      if (!leaves || last.guard != kNoGuard) blocks_[from].next.push_back(from + 1);
      for (const std::size_t to : blocks_[from].next) blocks_[to].previous.push_back(from);
    }
  }

  void find_loops() {
    Marks seen(blocks_.size());
    Marks open(blocks_.size());
    std::vector<std::pair<std::size_t, std::size_t>> stack{{0, 0}};  // A block, and its next edge.
    while (!stack.empty()) {
      const std::size_t block = stack.back().first;
      const std::size_t edge = stack.back().second++;
      seen[block] = true;
      open[block] = edge < blocks_[block].next.size();
      if (!open[block]) {
        stack.pop_back();
      } else if (const std::size_t to = blocks_[block].next[edge]; open[to]) {
        loops_.push_back({to, block, body_of(to, block)});
      } else if (!seen[to]) {
        stack.emplace_back(to, 0);
      }
    }
  }

  [[nodiscard]] std::set<std::size_t> body_of(std::size_t header, std::size_t latch) const {
    std::set<std::size_t> body{header};
    for (std::vector<std::size_t> pending{latch}; !pending.empty();) {
      const std::size_t block = pending.back();
      pending.pop_back();
      if (body.insert(block).second)
        pending.insert(pending.end(), blocks_[block].previous.begin(),
                       blocks_[block].previous.end());
    }
    return body;
  }

  Code& code_;
  std::vector<Block> blocks_;
  std::vector<Loop> loops_;
};

}  // namespace

void analyse(Kernel& kernel) {
  classify_reads(kernel);
  classify_writes(kernel);
  find_write_backs(kernel);
  find_steering(kernel);
  FlowGraph graph(kernel.instructions);
  graph.rank_blocks();
  graph.mark_loops();
  graph.mark_waits(kernel);
}

}  // namespace histeq::simulator
