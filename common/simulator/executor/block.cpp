// A block's warps take turns, from one barrier to the next.
#include <algorithm>
#include <numeric>

#include "common/simulator/checkers/loops.hpp"
#include "common/simulator/checkers/races.hpp"
#include "common/simulator/executor/executor.hpp"
#include "common/simulator/instructions/table.hpp"

namespace histeq::simulator {
namespace {

using State = Path::State;

constexpr std::uint8_t kFiller = 0xa5;

void build(Grid& grid, Block& block) {
  const Kernel& kernel = grid.kernel;
  for (const SharedVariable& variable : kernel.shared) {
    const std::size_t slot = block.shared.size();
    Region& region = block.shared.emplace_back(variable.name, Space::shared);
    region.own(slot == 0 ? grid.shape.dynamic_shared_bytes : variable.bytes);
    region.base = window(Space::shared) + shared_address(slot);
  }
  for (unsigned index = 0; std::uint64_t{index} * kLanes < grid.shape.block.count(); ++index) {
    Warp& warp = block.warps.emplace_back(grid, block, index);
    warp.registers.resize(kernel.registers + Instruction::kMostOperands);  // With some to spare.
    warp.garbage.resize(warp.registers.size());
    for (const auto& [constant, bits] : kernel.constants) warp[constant].fill(bits);
    warp.local.own(kLanes * kernel.local_bytes);
    warp.local.end = warp.local.lane_bytes = kernel.local_bytes;
    warp.local.base = window(Space::local);
  }
}

template <class Visit>
void for_paths(Block& block, Visit visit) {
  for (Warp& warp : block.warps) {
    for (Path& path : warp.paths) visit(warp, path, warp.grid.kernel.instructions[path.next]);
  }
}

// Every thread that has not exited is at a barrier.
void pass_barrier(Block& block, Warp& first_warp) {
  const Path first_path = first_warp.paths.front();
  const Instruction& first = first_warp.grid.kernel.instructions[first_path.next];
  BarrierVotes votes;
  unsigned arrived = 0;
  for_paths(block, [&](Warp& warp, const Path& path, const Instruction& barrier) {
    if (path.next != first_path.next && must_be_the_same_barrier(barrier) &&
        must_be_the_same_barrier(first)) {
      warp.grid.world.findings.stop(
          {FindingType::divergent_barrier, first_warp.place(first), warp.place(barrier),
           fmt::format("{} waits at this barrier, while {} waits at another, at line {}.",
                       first_warp.describe(first_lane(first_path.lanes)),
                       warp.describe(first_lane(path.lanes)), warp.place(barrier).line)});
    }
    votes.add(warp, barrier, path.lanes);
    arrived += std::popcount(path.lanes);
  });
  Grid& grid = first_warp.grid;
  if (arrived < grid.shape.block.count() && first.place != 0 &&
      !grid.world.findings.has(FindingType::early_return)) {
    grid.world.findings.add({FindingType::early_return,
                             first_warp.place(first),
                             {},
                             fmt::format("only {} of a block's {} threads reach this barrier.",
                                         arrived, grid.shape.block.count())});
  }
  Counts& counts = first_warp.counts(first);
  ++counts[Counter::barriers];
  if (first.is_rolled) ++counts[Counter::rolled_barriers];
  order_block(block);
  for_paths(block, [&](Warp& warp, Path& path, const Instruction& barrier) {
    votes.deliver(warp, barrier, path.lanes);
    path = {path.next + 1, path.lanes, State::runnable};
  });
  // nvcc may lay a loop out so that its barrier falls through to its start.
  if (grid.kernel.instructions[first_path.next + 1].rank <= first.rank)
    watch_loop(first_warp, first, first_lane(first_path.lanes));
}

}  // namespace

std::vector<std::uint32_t> order_of(Grid& grid, std::uint32_t count) {
  std::vector<std::uint32_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  if (!grid.is_shuffled) return order;
  std::shuffle(order.begin(), order.end(), grid.world.random);
  // Code that relies on an order most often wants the first first, or the last last.
  if (order.back() == count - 1) std::swap(order.front(), order.back());
  if (order.front() == 0) std::swap(order.front(), order.back());
  return order;
}

void start_block(Grid& grid, Block& block, std::uint32_t index) {
  if (block.warps.empty()) build(grid, block);
  block.index = index;
  // A whole program has no known answer to show that a block was wrongly skipped.
  block.is_idle = !grid.world.simulation.is_whole_program;
  block.loads = 0;
  block.turns = order_of(grid, static_cast<std::uint32_t>(block.warps.size()));
  order_block_start(block);
  for (Region& region : block.shared) {
    const bool is_zeros = grid.kernel.shared[&region - block.shared.data()].starts_as_zeros;
    std::ranges::fill(region.data, is_zeros ? 0 : kFiller);
    region.set_origin(0, region.data.size(), is_zeros ? kDefined : kNeverWritten);
  }
  for (Warp& warp : block.warps) {
    const std::uint64_t left = grid.shape.block.count() - std::uint64_t{warp.index} * kLanes;
    warp.alive = left >= kLanes ? kAllLanes : bit(left) - 1;
    warp.paths = {{0, warp.alive}};
    warp.is_interrupted = false;
    warp.to_write_back.clear();
    if (std::exchange(warp.has_garbage, false)) std::ranges::fill(warp.garbage, Garbage{});
    std::ranges::fill(warp.local.data, kFiller);
    warp.local.origins.clear();
    for (const auto& [special, value_of] : grid.kernel.specials) {
      for (unsigned lane = 0; lane < kLanes; ++lane) warp[special][lane] = value_of(warp, lane);
    }
  }
}

bool run_block(Block& block) {
  for (;;) {
    Warp* waiting = nullptr;
    bool has_yielded = false;
    for (const unsigned turn : block.turns) {
      Warp& warp = block.warps[turn];
      run_warp(warp);
      has_yielded = has_yielded || warp.is_interrupted ||
                    std::ranges::count(warp.paths, State::yielded, &Path::state) > 0;
      if (waiting == nullptr && !warp.paths.empty()) waiting = &warp;
    }
    if (waiting == nullptr || has_yielded) return waiting == nullptr;
    pass_barrier(block, *waiting);
  }
}

}  // namespace histeq::simulator
