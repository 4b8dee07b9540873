#include "common/simulator/memory/request.hpp"

#include <utility>

#include "common/simulator/checkers/races.hpp"

namespace histeq::simulator {
namespace {

constexpr std::uint64_t kLowestHostAddress = std::uint64_t{1} << 32;

[[noreturn]] void stop(Warp& warp, unsigned lane, const Instruction& instruction, FindingType type,
                       const std::string& where) {
  const unsigned bytes = instruction.bytes();
  warp.grid.world.findings.stop(
      {type,
       warp.place(instruction),
       {},
       fmt::format("{} {} {} byte{} {}.", warp.describe(lane),
                   (instruction.traits & kWrites) != 0 ? "writes" : "reads", bytes,
                   bytes == 1 ? "" : "s", where)});
}

Region* region_at(Warp& warp, unsigned lane, std::uint64_t address) {
  switch (space_of(address)) {
    case Space::shared: {
      const std::size_t slot = (address - window(Space::shared)) >> kSharedSlotBits;
      return slot < warp.block.shared.size() ? &warp.block.shared[slot] : nullptr;
    }
    case Space::local:
      return warp.local.empty() ? nullptr : &warp.local[lane];
    case Space::parameter:
      return &warp.grid.parameters;
    default:
      return warp.grid.world.memory.find(address);
  }
}

bool fits(const Region& region, std::uint64_t address, unsigned bytes) {
  const std::uint64_t offset = address - region.base;
  return offset >= region.begin && offset < region.end && bytes <= region.end - offset &&
         (address & (bytes - 1)) == 0;
}

std::uint64_t generic_address(const Instruction& instruction, std::uint64_t operand) {
  const std::uint64_t address = operand + instruction.offset;
  const bool is_short = instruction.space == Space::shared || instruction.space == Space::local;
  return is_short ? window(instruction.space) + static_cast<std::uint32_t>(address) : address;
}

FindingType type_of_overrun(const Warp& warp, const Region& region, std::int64_t offset) {
  // An unsigned index that went below zero comes out just under 2^32.
  if (offset < 0 || offset >= std::int64_t{1} << 31) return FindingType::before_the_start;
  if (region.space == Space::global && std::cmp_less(offset, region.end - region.begin))
    return FindingType::partly_past_the_end;
  if (&region == warp.block.shared.data()) return FindingType::past_dynamic_shared;
  return region.space == Space::shared ? FindingType::past_shared : FindingType::past_the_end;
}

}  // namespace

void note_global(Warp& warp, const Instruction& instruction, const Targets& targets, Mask lanes) {
  Grid& grid = warp.grid;
  const Region& region = *targets[first_lane(lanes)].region;
  const unsigned bytes = instruction.bytes();
  const bool only_reads = (instruction.traits & kWrites) == 0;
  if (instruction.acquires) warp.block.is_idle = false;
  if (only_reads && warp.block.is_idle) {
    // A sum, since warps run in any order.
    for_lanes(lanes, [&](unsigned lane) { warp.block.loads += targets[lane].address() * 2 + 1; });
  }
  if (region.on_host) grid.footprint.note_host_read(region.base, region.data);
  if (Footprint::Bytes* touched = grid.footprint.accesses(region, instruction.traits)) {
    for_lanes(lanes, [&](unsigned lane) {
      touched->add(targets[lane].offset, targets[lane].offset + bytes);
    });
  }
  if (!region.is_input) return;
  warp.counts(instruction)[Counter::input_bytes] += std::popcount(lanes) * bytes;
  if (grid.shape.grid.count() == 1)
    warp.counts(instruction)[Counter::single_block_bytes] += std::popcount(lanes) * bytes;
  if (grid.world.simulation.depth == Depth::sampled) {
    for_lanes(lanes, [&](unsigned lane) {
      grid.world.reach.note_read(region, targets[lane].offset, bytes);
    });
  }
}

Target locate(Warp& warp, unsigned lane, const Instruction& instruction, std::uint64_t address) {
  Region* region = region_at(warp, lane, address);
  if (region == nullptr) {
    if (space_of(address) == Space::generic && address >= kLowestHostAddress)
      stop(warp, lane, instruction, FindingType::host_pointer,
           "through a pointer to ordinary host memory");
    stop(warp, lane, instruction, FindingType::stray_pointer,
         address < kLowestHostAddress ? "through a null pointer"
                                      : "at an address that belongs to nothing, or was freed");
  }
  const auto offset = static_cast<std::int64_t>(address - region->base - region->begin);
  const auto size = static_cast<std::int64_t>(region->end - region->begin);
  if (!fits(*region, address, instruction.bytes())) {
    const std::string where = fmt::format("at offset {} of {}", offset, region->name);
    if (address % instruction.bytes() != 0) {
      stop(warp, lane, instruction, FindingType::misaligned,
           fmt::format("{}, whose address is {} past a multiple of {}", where,
                       address % instruction.bytes(), instruction.bytes()));
    }
    stop(warp, lane, instruction, type_of_overrun(warp, *region, offset),
         fmt::format("{}, which holds {} byte{}", where, size, size == 1 ? "" : "s"));
  }
  if (region->is_input && (instruction.traits & kWrites) != 0) {
    stop(warp, lane, instruction, FindingType::changed_input,
         fmt::format("at offset {} of the input {}", offset, region->name));
  }
  return {region, address - region->base};
}

Target touch(Warp& warp, unsigned lane, const Instruction& access, std::uint64_t address) {
  Targets targets;
  targets[lane] = locate(warp, lane, access, address);
  note_global(warp, access, targets, bit(lane));
  check_races(warp, access, targets, bit(lane));
  return targets[lane];
}

Targets begin_request(Warp& warp, const Instruction& instruction, Mask lanes) {
  const Garbage garbage = warp.garbage[instruction.source(0)];
  if ((garbage.lanes & lanes) != 0)
    warp.grid.world.findings.blame(garbage.origin, warp.place(instruction), "becomes an address");

  ++warp.grid.now;
  Targets targets;
  const auto& operands = warp[instruction.source(0)];
  const unsigned bytes = instruction.bytes();
  std::array<Mask, static_cast<std::size_t>(Space::parameter) + 1> by_space{};
  // Lanes nearly always share a region, so it is found once for all that follow in it.
  for (Mask left = lanes; left != 0;) {
    const unsigned first = first_lane(left);
    Region& region =
        *locate(warp, first, instruction, generic_address(instruction, operands[first])).region;
    const Mask run = left;
    do {
      const unsigned lane = first_lane(left);
      const std::uint64_t address = generic_address(instruction, operands[lane]);
      if (!fits(region, address, bytes)) break;
      targets[lane] = {&region, address - region.base};
      left &= left - 1;
    } while (left != 0 && region.space != Space::local);
    by_space[static_cast<std::size_t>(region.space)] |= run & ~left;
    if (region.space == Space::global) note_global(warp, instruction, targets, run & ~left);
    if (instruction.steers && !region.is_input && region.space != Space::parameter)
      warp.grid.last_steering_load = warp.grid.now;
  }
  for (const Mask part : by_space) {
    if (part != 0) count_request(warp.counts(instruction), instruction, targets, part);
  }
  return targets;
}

Origin origin_at(Warp& warp, unsigned lane, const Instruction& instruction, Target target,
                 std::size_t bytes) {
  const Region& region = *target.region;
  const Origin origin = region.origin_of(target.offset, bytes);
  if (origin != kNeverWritten) return origin;
  const FindingType type = region.space == Space::shared ? FindingType::uninitialised_shared
                                                         : FindingType::uninitialised_global;
  return warp.grid.world.findings.suspect(type, warp.place(instruction), [&] {
    return fmt::format("{} reads byte {} of {}, which nothing has written.", warp.describe(lane),
                       target.offset - region.begin, region.name);
  });
}

}  // namespace histeq::simulator
