#include "common/simulator/memory/request.hpp"

#include <utility>

#include "common/simulator/checkers/races.hpp"
#include "common/simulator/executor/share.hpp"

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

Region* region_at(Warp& warp, std::uint64_t address) {
  switch (space_of(address)) {
    case Space::shared: {
      const std::size_t slot = (address - window(Space::shared)) >> kSharedSlotBits;
      return slot < warp.block.shared.size() ? &warp.block.shared[slot] : nullptr;
    }
    case Space::local:
      return warp.local.data.empty() ? nullptr : &warp.local;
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

// Makes generic addresses of an instruction's operands.
struct Addressing {
  explicit Addressing(const Instruction& instruction)
      : offset(instruction.offset),
        start(instruction.space == Space::shared || instruction.space == Space::local
                  ? window(instruction.space)
                  : 0),
        bits(start != 0 ? UINT32_MAX : UINT64_MAX) {}

  std::uint64_t operator()(std::uint64_t operand) const {
    return start + ((operand + offset) & bits);
  }

  std::uint64_t offset;
  std::uint64_t start;
  std::uint64_t bits;
};

// Fills in the offsets. Returns whether all of them fit the region.
HISTEQ_VECTORIZED("avx2")
bool lay_out(Request& request, const Register& operands, Addressing address_of, unsigned size) {
  const Region& region = *request.region;
  const std::uint64_t base = region.base;
  const std::uint64_t lanes = request.lanes;
  const std::uint64_t first = operands.lanes[first_lane(request.lanes)];
  Offsets offsets;
  std::uint64_t beyond = 0;
  for (std::uint64_t lane = 0; lane < kLanes; ++lane) {
    const std::uint64_t is_active = -(lanes >> lane & 1);
    const std::uint64_t address =
        address_of((operands.lanes[lane] & is_active) | (first & ~is_active));
    beyond |= (address - base) >> 32 | (address & (size - 1));
    offsets[lane] = static_cast<std::uint32_t>(address - base);
  }
  std::uint32_t least = UINT32_MAX;
  std::uint32_t most = 0;
  for (const std::uint32_t offset : offsets) {
    least = std::min(least, offset);
    most = std::max(most, offset);
  }
  request.offsets = offsets;
  request.bytes = {least, std::size_t{most} + size};
  return beyond == 0 && least >= region.begin && request.bytes.end <= region.end;
}

void mark(Footprint& footprint, const Request& request, Traits traits, unsigned size) {
  Footprint::Bytes* touched = footprint.accesses(*request.region, traits);
  if (touched == nullptr) return;
  const auto [begin, end] = request.bytes;
  if (end - begin == size ||
      (end - begin == std::size_t{size} * std::popcount(request.lanes) && request.is_rising())) {
    touched->add(begin, end);
    return;
  }
  for_lanes(request.lanes, [&](unsigned lane) {
    touched->add(request.offsets[lane], std::size_t{request.offsets[lane]} + size);
  });
}

// Tells all who keep track of global memory.
void note_global(Warp& warp, const Instruction& instruction, const Request& request) {
  Grid& grid = warp.grid;
  Region& region = *request.region;
  const unsigned size = instruction.bytes();
  if (instruction.acquires) warp.block.is_idle = false;
  if ((instruction.traits & kWrites) == 0 && warp.block.is_idle) {
    // A sum, since warps run in any order.
    for_lanes(request.lanes,
              [&](unsigned lane) { warp.block.loads += request[lane].address() * 2 + 1; });
  }
  if (region.on_host) grid.footprint.note_host_read(region.base, region.data);
  mark(grid.footprint, request, instruction.traits, size);
  if (grid.share != nullptr && grid.share->admit(instruction, request, warp.has_garbage)) {
    mark(grid.share->footprint, request,
         instruction.commutes ? instruction.traits : instruction.traits & kWrites, size);
  }
  if (!region.is_input) return;
  const unsigned bytes = std::popcount(request.lanes) * size;
  warp.counts(instruction)[Counter::input_bytes] += bytes;
  if (grid.shape.grid.count() == 1) warp.counts(instruction)[Counter::single_block_bytes] += bytes;
  if (grid.world.simulation.depth == Depth::sampled) {
    for_lanes(request.lanes, [&](unsigned lane) {
      grid.world.reach.note_read(region, request.offsets[lane], size);
    });
  }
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

Request Request::of_lane(unsigned lane, Target target, unsigned size) {
  Request request{target.region, bit(lane), {target.offset, target.offset + size}, {}};
  request.offsets.fill(static_cast<std::uint32_t>(target.offset));
  return request;
}

bool Request::is_rising() const {
  unsigned falls = 0;
  if (lanes == kAllLanes) {
    for (unsigned lane = 1; lane < kLanes; ++lane)
      falls |= unsigned{offsets[lane] <= offsets[lane - 1]};
    return falls == 0;
  }
  std::int64_t previous = -1;
  for_lanes(lanes, [&](unsigned lane) {
    falls |= unsigned{offsets[lane] <= previous};
    previous = offsets[lane];
  });
  return falls == 0;
}

Target locate(Warp& warp, unsigned lane, const Instruction& instruction, std::uint64_t address) {
  Region* region = region_at(warp, address);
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
    if (region->is_freed) stop(warp, lane, instruction, FindingType::use_after_free, where);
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
  return {region, address - region->base + lane * region->lane_bytes};
}

Target touch(Warp& warp, unsigned lane, const Instruction& access, std::uint64_t address) {
  const Request request =
      Request::of_lane(lane, locate(warp, lane, access, address), access.bytes());
  note_global(warp, access, request);
  check_races(warp, access, request);
  return request[lane];
}

Request begin_request(Warp& warp, const Instruction& instruction, Mask left, bool is_first) {
  const Garbage garbage = warp.garbage[instruction.source(0)];
  if ((garbage.lanes & left) != 0)
    warp.grid.world.findings.blame(garbage.origin, warp.place(instruction), "becomes an address");

  ++warp.grid.now;
  const Register& operands = warp.registers[instruction.source(0)];
  const Addressing address_of(instruction);
  const unsigned size = instruction.bytes();
  const unsigned first = first_lane(left);
  Region& region = *locate(warp, first, instruction, address_of(operands.lanes[first])).region;
  Request request;
  request.region = &region;
  request.lanes = left;
  if (!lay_out(request, operands, address_of, size)) {
    for_lanes(left, [&](unsigned lane) {
      if (!fits(region, address_of(operands.lanes[lane]), size)) request.lanes &= ~bit(lane);
    });
    lay_out(request, operands, address_of, size);
  }
  if (region.space == Space::local) {
    for (unsigned lane = 0; lane < kLanes; ++lane)
      request.offsets[lane] += lane * region.lane_bytes;
    request.bytes.end += (kLanes - 1) * region.lane_bytes;
  }
  if (region.space == Space::global) note_global(warp, instruction, request);
  if (instruction.steers && !region.is_input && region.space != Space::parameter)
    warp.grid.last_steering_load = warp.grid.now;
  count_request(warp.counts(instruction), instruction, request, is_first);
  return request;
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
