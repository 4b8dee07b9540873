// Blocks run one after another. Another is let in only while all that have started are waiting, or
// were interrupted.
#include <algorithm>

#include "common/simulator/checkers/loops.hpp"
#include "common/simulator/checkers/races.hpp"
#include "common/simulator/executor/block_queue.hpp"
#include "common/simulator/executor/executor.hpp"
#include "common/simulator/executor/team.hpp"

namespace histeq::simulator {
namespace {

constexpr std::uint64_t kMostBlocks = std::uint64_t{1} << (32 - kThreadBits);

std::string describe(const Extent& extent, unsigned index) {
  if (extent.count() == extent.sides[0]) return std::to_string(index);
  const std::string third =
      extent.sides[2] > 1 ? fmt::format(", {}", extent.coordinate(index, 2)) : "";
  return fmt::format("({}, {}{})", extent.coordinate(index, 0), extent.coordinate(index, 1), third);
}

void run_blocks(Grid& grid) {
  std::vector<BlockPast> pasts(grid.shape.grid.count());
  grid.pasts = pasts;
  grid.world.blocks_done = 0;
  BlockQueue queue(grid);
  std::list<Block> spare;
  std::uint64_t spent = 0;
  const auto take_turn = [&](std::list<Block>::iterator block) {
    if (!run_block(*block)) return false;
    spent += grid.spent;
    // Each of a check's hundreds of calls would take as long.
    if (grid.shape.dwarfs_input && spent > grid.shape.patience) {
      throw Unsupported(
          "the patience for {} blocks that all have work, on so small an input. A grid that is "
          "sized by the input can be checked",
          grid.shape.grid.count());
    }
    order_block_end(*block);
    ++grid.world.blocks_done;
    spare.splice(spare.begin(), grid.running, block);
    note_progress(grid);
    return true;
  };
  const auto admit = [&] {
    const std::optional<std::uint32_t> next =
        grid.running.size() < grid.shape.resident_blocks ? queue.take() : std::nullopt;
    if (!next) return false;
    if (spare.empty()) spare.emplace_back();
    const auto block = spare.begin();
    grid.running.splice(grid.running.end(), spare, block);
    start_block(grid, *block, *next);
    note_progress(grid);
    const bool has_finished = take_turn(block);
    queue.note_first_turn(*block, has_finished);
    return true;
  };
  while (admit() || !grid.running.empty()) {
    // A full device, so that all its blocks come between any one block's atomics.
    while (grid.is_shuffled && admit()) {
    }
    for (auto block = grid.running.begin(); block != grid.running.end();) take_turn(block++);
  }
}

// The first two blocks, one from the middle and the last, each alone and for a short while.
void run_samples(Grid& grid) {
  const auto blocks = static_cast<std::uint32_t>(grid.shape.grid.count());
  Block& block = grid.running.emplace_back();
  Reach& reach = grid.world.reach;
  for (const std::uint32_t index : std::set{0U, std::min(1U, blocks - 1), blocks / 2, blocks - 1}) {
    start_block(grid, block, index);
    note_progress(grid);
    try {
      while (!run_block(block)) {
      }
    } catch (const SampleEnded&) {
      reach.note_unknown_work();
      break;
    }
    // The first block may take ragged ends besides its share.
    reach.end_block(index > 0 || blocks == 1);
  }
  reach.end_launch(grid.kernel.name, blocks);
}

// Also when the kernel is stopped: the counts so far are true, and the records mean nothing later.
struct Finisher {
  Grid& grid;

  ~Finisher() {
    for (std::size_t place = 0; place < grid.counts.size(); ++place) {
      if (grid.counts[place][Counter::instructions] > 0)
        grid.world.counts[grid.kernel.places[place]].add(grid.counts[place]);
    }
    grid.world.memory.for_each([](Region& region) { region.shadow.forget(); });
  }
};

}  // namespace

std::string Grid::describe(std::uint32_t who) const {
  const Record record{.who = who};
  return fmt::format("thread {} of block {}",
                     simulator::describe(shape.block, record.first_thread()),
                     simulator::describe(shape.grid, record.block()));
}

void run_kernel(const Kernel& kernel, const LaunchShape& shape,
                std::span<const std::uint8_t> parameters, World& world, Footprint& footprint) {
  if (shape.grid.count() > kMostBlocks)
    throw Unsupported("grids of more than {} blocks", kMostBlocks);
  Grid grid(kernel, shape, world, footprint);
  grid.parameters.own(parameters.size());
  grid.parameters.base = window(Space::parameter);
  std::ranges::copy(parameters, grid.parameters.data.begin());
  const Finisher finisher{grid};
  if (world.simulation.depth != Depth::sampled) {
    if (!try_on_several_cores(grid)) run_blocks(grid);
  } else if (kernel.is_from_library()) {
    world.reach.note_unknown_work();
    world.reach.end_launch(kernel.name, shape.grid.count());
  } else {
    run_samples(grid);
  }
}

}  // namespace histeq::simulator
