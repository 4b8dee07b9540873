// Blocks run one after another. Another is let in only while all that have started are polling.
#include <algorithm>
#include <list>

#include "common/simulator/checkers/races.hpp"
#include "common/simulator/executor/executor.hpp"
#include "common/simulator/instructions/table.hpp"

namespace histeq::simulator {
namespace {

using State = Path::State;

constexpr std::uint64_t kMostBlocks = std::uint64_t{1} << (32 - kThreadBits);
constexpr Tick kLastTick = Tick{1} << 31;
constexpr std::uint8_t kFiller = 0xa5;

std::string describe(const Extent& extent, unsigned index) {
  if (extent.count() == extent.sides[0]) return std::to_string(index);
  const std::string third =
      extent.sides[2] > 1 ? fmt::format(", {}", extent.coordinate(index, 2)) : "";
  return fmt::format("({}, {}{})", extent.coordinate(index, 0), extent.coordinate(index, 1), third);
}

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
    for (unsigned lane = 0; lane < kLanes && kernel.local_bytes > 0; ++lane) {
      Region& region = warp.local.emplace_back("its local arrays", Space::local);
      region.own(kernel.local_bytes);
      region.base = window(Space::local);
    }
  }
}

void start(Grid& grid, Block& block, std::uint32_t index) {
  if (block.warps.empty()) build(grid, block);
  block.index = index;
  block.synced = ++grid.now;
  block.has_polled = false;
  block.acquired = {};
  for (Region& region : block.shared) {
    std::ranges::fill(region.data, kFiller);
    region.set_origin(0, region.data.size(), kNeverWritten);
  }
  for (Warp& warp : block.warps) {
    const std::uint64_t left = grid.shape.block.count() - std::uint64_t{warp.index} * kLanes;
    warp.alive = left >= kLanes ? kAllLanes : bit(left) - 1;
    warp.paths = {{0, warp.alive}};
    warp.acquired = warp.released = {};
    if (std::exchange(warp.has_garbage, false)) std::ranges::fill(warp.garbage, Garbage{});
    for (Region& region : warp.local) {
      std::ranges::fill(region.data, kFiller);
      region.origins.clear();
    }
    for (const auto& [special, value_of] : grid.kernel.specials) {
      for (unsigned lane = 0; lane < kLanes; ++lane) warp[special][lane] = value_of(warp, lane);
    }
  }
}

template <class Visit>
void for_paths(Block& block, Visit visit) {
  for (Warp& warp : block.warps) {
    for (Path& path : warp.paths) visit(warp, path, warp.grid.kernel.instructions[path.next]);
  }
}

// Every thread that has not exited is at a barrier.
void pass_barrier(Block& block, const Warp& first_warp) {
  const Path first_path = first_warp.paths.front();
  const Instruction& first = first_warp.grid.kernel.instructions[first_path.next];
  BarrierVotes votes;
  unsigned arrived = 0;
  for_paths(block, [&](Warp& warp, const Path& path, const Instruction& barrier) {
    if (path.next != first_path.next && must_be_the_same_barrier(barrier) &&
        must_be_the_same_barrier(first)) {
      warp.grid.world.findings.stop(
          {"divergent_barrier", first_warp.place(first), warp.place(barrier),
           fmt::format("{} waits at this barrier, while {} waits at another, at line {}.",
                       first_warp.describe(first_lane(first_path.lanes)),
                       warp.describe(first_lane(path.lanes)), warp.place(barrier).line)});
    }
    votes.add(warp, barrier, path.lanes);
    arrived += std::popcount(path.lanes);
  });
  Grid& grid = first_warp.grid;
  if (arrived < grid.shape.block.count() && first.place != 0 &&
      grid.world.findings.remark.empty()) {
    grid.world.findings.remark = fmt::format(
        "Only {} of a block's {} threads reached the barrier at line {}; the others returned early "
        "or went round it. Did they still have work to do?",
        arrived, grid.shape.block.count(), first_warp.place(first).line);
  }
  Counts& counts = first_warp.counts(first);
  ++counts[Counter::barriers];
  if (first.is_rolled) ++counts[Counter::rolled_barriers];
  order_block(block);
  for_paths(block, [&](Warp& warp, Path& path, const Instruction& barrier) {
    votes.deliver(warp, barrier, path.lanes);
    path = {path.next + 1, path.lanes, State::runnable};
  });
}

// Returns whether it has finished. If not, some of its lanes have yielded.
bool run_block(Block& block) {
  for (;;) {
    const Warp* waiting = nullptr;
    bool has_yielded = false;
    for (Warp& warp : block.warps) {
      run_warp(warp);
      has_yielded = has_yielded || std::ranges::count(warp.paths, State::yielded, &Path::state) > 0;
      if (waiting == nullptr && !warp.paths.empty()) waiting = &warp;
    }
    if (waiting == nullptr || has_yielded) return waiting == nullptr;
    pass_barrier(block, *waiting);
  }
}

void run_blocks(Grid& grid) {
  const std::uint64_t blocks = grid.shape.grid.count();
  if (blocks > kMostBlocks) throw Unsupported("grids of more than {} blocks", kMostBlocks);
  std::list<Block> running;
  std::list<Block> spare;
  for (std::uint32_t started = 0; started < blocks || !running.empty();) {
    if (started < blocks && running.size() < grid.shape.resident_blocks) {
      if (spare.empty()) spare.emplace_back();
      running.splice(running.end(), spare, spare.begin());
      start(grid, running.back(), started++);
    }
    for (auto block = running.begin(); block != running.end();) {
      const auto current = block++;
      if (!run_block(*current)) continue;
      spare.splice(spare.begin(), running, current);
      grid.spent = 0;
    }
    if (grid.now > kLastTick) throw Unsupported("the patience for a launch this long");
  }
}

// Also when the kernel is stopped: the counts so far are true, and the stamps mean nothing later.
struct Finisher {
  Grid& grid;

  ~Finisher() {
    for (std::size_t place = 0; place < grid.counts.size(); ++place) {
      if (grid.counts[place][Counter::instructions] > 0)
        grid.world.counts[grid.kernel.places[place]] += grid.counts[place];
    }
    grid.world.memory.for_each([](Region& region) { region.shadow.clear(); });
  }
};

}  // namespace

std::string Grid::describe(std::uint32_t who) const {
  const Stamp stamp{.who = who};
  return fmt::format("thread {} of block {}", simulator::describe(shape.block, stamp.thread()),
                     simulator::describe(shape.grid, stamp.block()));
}

void run_kernel(const Kernel& kernel, const LaunchShape& shape,
                std::span<const std::uint8_t> parameters, World& world, Footprint& footprint) {
  Grid grid(kernel, shape, world, footprint);
  grid.parameters.own(parameters.size());
  grid.parameters.base = window(Space::parameter);
  std::ranges::copy(parameters, grid.parameters.data.begin());
  const Finisher finisher{grid};
  run_blocks(grid);
}

}  // namespace histeq::simulator
