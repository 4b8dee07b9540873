// The proof: every running warp is back where it was, with the same values in all registers that
// steer it, and no memory that steers one can have changed meanwhile.
#include "common/simulator/checkers/loops.hpp"

#include <algorithm>

#include "common/simulator/executor/share.hpp"

namespace histeq::simulator {
namespace {

constexpr std::uint64_t kFirstLook = 100'000;
constexpr std::uint64_t kSampleLength = 20'000;
// Enough for a counter of 8 bits to come round.
constexpr unsigned kComparisons = 300;

template <class Value>
std::size_t with(std::size_t state, const Value& value) {
  return state * 31 +
         std::hash<std::string_view>{}({reinterpret_cast<const char*>(&value), sizeof(value)});
}

std::size_t state_of(const Warp& warp) {
  std::size_t state = warp.index;
  // Paths stand in no fixed order.
  for (const Path& path : warp.paths)
    state += with(0, std::array{path.next, path.lanes, static_cast<std::uint32_t>(path.state)});
  for (const RegisterIndex index : warp.grid.kernel.steering)
    state = with(state, warp.registers[index].lanes);
  return state;
}

std::size_t state_of(const Grid& grid) {
  std::size_t state = 0;
  for (const Block& block : grid.running) {
    for (const Warp& warp : block.warps) state = with(state, state_of(warp));
  }
  return state;
}

bool has_come_round(const Warp& warp) {
  const Grid& grid = warp.grid;
  const LoopWatch& watch = grid.watch;
  return std::min(grid.last_change, grid.last_steering_load) <= watch.tick &&
         state_of(warp) == watch.own_state && state_of(grid) == watch.grid_state;
}

[[noreturn]] void stop_as_endless(const Warp& warp, const Instruction& end, unsigned lane) {
  const Grid& grid = warp.grid;
  const bool waits = std::ranges::count(warp.paths, Path::State::yielded, &Path::state) > 0;
  const auto ended = std::ranges::count(grid.pasts, true, &BlockPast::has_ended);
  const std::size_t unstarted = grid.pasts.size() - ended - grid.running.size();
  grid.world.findings.stop(
      {waits ? FindingType::endless_wait : FindingType::endless_loop,
       warp.place(end),
       {},
       fmt::format("{} {} in this loop for ever.{}", warp.describe(lane), waits ? "waits" : "stays",
                   !waits || unstarted == 0
                       ? ""
                       : fmt::format(" The simulated device holds {} blocks at once, and {} more "
                                     "cannot start.",
                                     grid.running.size(), unstarted))});
}

}  // namespace

void note_progress(Grid& grid) {
  grid.spent = 0;
  grid.watch = {grid.world.simulation.depth == Depth::sampled
                    ? kSampleLength
                    : std::min(kFirstLook, grid.shape.patience / 2)};
}

void look_at_loop(Warp& warp, const Instruction& end, unsigned lane) {
  Grid& grid = warp.grid;
  LoopWatch& watch = grid.watch;
  if (grid.world.simulation.depth == Depth::sampled) throw SampleEnded{};
  if (grid.share != nullptr) grid.share->leave_if_given_up();
  if (grid.spent > grid.shape.patience) {
    throw Unsupported("the patience to tell whether the loop at line {} is endless or just long",
                      warp.place(end).line);
  }
  if (grid.spent > watch.next_look) {
    watch = {grid.spent + grid.spent / 2,
             kComparisons,
             &warp,
             end.rank,
             grid.now,
             state_of(warp),
             state_of(grid)};
  } else if (&warp == watch.warp && end.rank == watch.instruction) {
    --watch.comparisons_left;
    if (has_come_round(warp)) stop_as_endless(warp, end, lane);
  }
}

}  // namespace histeq::simulator
