/// @file
/// A running launch: its grid, its blocks and their warps.
#pragma once

#include <atomic>
#include <cstring>
#include <list>
#include <random>
#include <unordered_map>

#include "common/simulator/checkers/findings.hpp"
#include "common/simulator/checkers/footprint.hpp"
#include "common/simulator/checkers/reach.hpp"
#include "common/simulator/checkers/vector_clock.hpp"
#include "common/simulator/counters.hpp"
#include "common/simulator/memory/address_space.hpp"
#include "common/simulator/memory/heap.hpp"
#include "common/simulator/memory/texture.hpp"
#include "common/simulator/settings.hpp"

namespace histeq::simulator {

struct Extent {
  std::array<unsigned, 3> sides{1, 1, 1};

  [[nodiscard]] std::uint64_t count() const {
    return std::uint64_t{sides[0]} * sides[1] * sides[2];
  }
  [[nodiscard]] unsigned coordinate(unsigned index, unsigned axis) const {
    for (unsigned i = 0; i < axis; ++i) index /= sides[i];
    return index % sides[axis];
  }
};

struct LaunchShape {
  Extent grid;
  Extent block;
  std::size_t dynamic_shared_bytes = 0;
  unsigned resident_blocks = 1;
  unsigned multiprocessors = 1;
  std::uint64_t grid_barrier = 0;  // Where a cooperative launch keeps it.
  std::uint64_t patience = 0;      // Instructions that may run without any block finishing.
  bool dwarfs_input = false;       // Then the patience is for the whole launch.
};

// What kernels act on, beside their own state.
struct World {  // NOLINT(bugprone-random-generator-seed): each call seeds it, and must repeat.
  AddressSpace memory;
  std::map<std::uint64_t, Texture> textures;
  Findings findings;
  std::map<Place, Counts> counts;
  Simulation simulation;
  std::minstd_rand random;  // Seeded by the simulation's order.
  Reach reach;
  Heap heap;
  std::atomic<std::uint64_t> blocks_done = 0;  // Of the running launch. Any thread may read it.
};

// What the race checker still needs to know of a block once it has gone.
struct BlockPast {
  bool has_ended = false;
  bool has_fenced = false;                     // For the whole device.
  std::pair<std::uint64_t, Tick> last_signal;  // Where and when it last made a strong write.

  [[nodiscard]] bool is_out_of_reach() const { return has_ended && !has_fenced; }
};

// A word through which warps order their accesses.
struct Flag {
  VectorClock published;  // What a strong read there learns.
  // If it is a lock: the block that held it last, and from when until when.
  bool is_lock = false;
  std::uint32_t holder = 0;
  Tick taken = 0;
  Tick given_back = 0;
};

// The locks that a warp's lanes took with one instruction. Taking one orders nothing until a fence.
struct HeldLocks {
  std::vector<const std::uint8_t*> words;
  Tick taken = 0;
  VectorClock released_before;
  Scope fenced = Scope::none;
  Scope fenced_when_used = Scope::device;  // The least, over the accesses since.
};

class Share;
struct Block;
struct Warp;

// A moment in a loop, to which later rounds are compared.
struct LoopWatch {
  std::uint64_t next_look = 0;  // When Grid::spent passes this.
  unsigned comparisons_left = 0;
  const Warp* warp = nullptr;
  std::uint32_t instruction = 0;
  Tick tick = 0;
  std::size_t own_state = 0;
  std::size_t grid_state = 0;
};

struct Grid {
  Grid(const Kernel& kernel, const LaunchShape& shape, World& world, Footprint& footprint)
      : kernel(kernel),
        shape(shape),
        world(world),
        footprint(footprint),
        counts(kernel.places.size()),
        // NVIDIA's libraries count on the order in which its GPUs start blocks.
        is_shuffled(world.simulation.order != 0 && !kernel.is_from_library()) {}

  // "block 3, thread (1, 2)".
  [[nodiscard]] std::string describe(std::uint32_t who) const;

  const Kernel& kernel;
  const LaunchShape& shape;
  World& world;
  Footprint& footprint;
  Region parameters{"the kernel's parameters", Space::parameter};
  std::vector<Counts> counts;  // By place.
  bool is_shuffled;
  std::list<Block> running;
  Tick now = 1;

  std::span<BlockPast> pasts;  // By block.
  std::unordered_map<const std::uint8_t*, Flag> flags;
  Share* share = nullptr;  // If other cores run blocks of this launch too.

  std::uint64_t spent = 0;  // Of the shape's patience.
  Tick last_change = 0;     // Of any memory.
  Tick last_steering_load = 0;
  LoopWatch watch;
};

// A predicate is a Mask in lanes[0].
struct alignas(64) Register {
  std::array<std::uint64_t, kLanes> lanes;
};

// Which lanes of a register hold garbage, and where it came from.
struct Garbage {
  Mask lanes = 0;
  Origin origin = kDefined;
};

// Lanes that are at the same instruction.
struct Path {
  enum class State : std::uint8_t { runnable, yielded, at_barrier, at_warp_sync };
  std::uint32_t next = 0;
  Mask lanes = 0;
  State state = State::runnable;
};

struct Warp {
  Warp(Grid& grid, Block& block, unsigned index) : grid(grid), block(block), index(index) {}

  std::array<std::uint64_t, kLanes>& operator[](RegisterIndex i) { return registers[i].lanes; }
  [[nodiscard]] Mask predicate(RegisterIndex i) const {
    return static_cast<Mask>(registers[i].lanes[0]);
  }
  void set_predicate(RegisterIndex i, Mask lanes, Mask value) {
    registers[i].lanes[0] = (predicate(i) & ~lanes) | (value & lanes);
  }
  void set_garbage(RegisterIndex i, Mask lanes, Garbage value) {
    garbage[i].lanes = (garbage[i].lanes & ~lanes) | (value.lanes & lanes);
    if ((value.lanes & lanes) != 0) garbage[i].origin = value.origin;
    has_garbage = has_garbage || garbage[i].lanes != 0;
  }

  [[nodiscard]] std::uint32_t who(unsigned lane) const;
  [[nodiscard]] std::string describe(unsigned lane) const { return grid.describe(who(lane)); }
  [[nodiscard]] const Place& place(const Instruction& instruction) const {
    return grid.kernel.places[instruction.place];
  }
  [[nodiscard]] Counts& counts(const Instruction& instruction) const {
    return grid.counts[instruction.place];
  }

  Grid& grid;
  Block& block;
  unsigned index;
  std::vector<Register> registers;
  std::vector<Garbage> garbage;
  bool has_garbage = false;
  Mask carry = 0;
  Mask alive = 0;
  std::vector<Path> paths;
  Region local{"its local arrays", Space::local};
  std::vector<std::vector<std::pair<std::uint64_t, Origin>>> saved;  // By each lane's recursion.

  bool is_interrupted = false;  // Its turn ended at an atomic, so that others come between.
  // For each lane, where it last read what it means to write back, and the value.
  std::vector<std::pair<const std::uint8_t*, std::uint64_t>> to_write_back;

  Tick last_ordering = 0;  // Its last barrier or fence of any kind.
  Tick all_synced = 0;
  std::vector<std::array<Tick, kLanes>> pair_synced;  // Made by the first partial __syncwarp().
  VectorClock acquired;
  VectorClock released;  // As of its last fence.
  HeldLocks locks;
  // Read from locks, and acquired at the next fence of a block's scope, or of the device's.
  std::array<VectorClock, 2> behind_fence;
};

struct Block {
  std::uint32_t index = 0;
  std::vector<Warp> warps;
  std::vector<Region> shared;   // In the order of Kernel::shared.
  std::vector<unsigned> turns;  // The order in which its warps run.
  bool is_idle = true;          // It has changed no global memory, and printed nothing.
  std::size_t loads = 0;        // A digest of the global addresses that it has read.
  Tick synced = 0;              // Its last barrier.
  std::unordered_map<std::uint64_t, Tick> polled;  // When it last looked at each flag.
  VectorClock acquired;
};

inline std::uint32_t Warp::who(unsigned lane) const {
  return block.index << kThreadBits | (index * kLanes + lane);
}

}  // namespace histeq::simulator
