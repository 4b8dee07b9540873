#include "common/simulator/memory/request.hpp"

namespace histeq::simulator {
namespace {

constexpr std::uint64_t kLowestHostAddress = std::uint64_t{1} << 32;

[[noreturn]] void stop(Warp& warp, unsigned lane, const Instruction& instruction, const char* kind,
                       const std::string& where) {
  const unsigned bytes = instruction.bytes();
  warp.grid.world.findings.stop(
      {kind,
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

}  // namespace

Target locate(Warp& warp, unsigned lane, const Instruction& instruction, std::uint64_t address) {
  Region* region = region_at(warp, lane, address);
  if (region == nullptr) {
    if (space_of(address) == Space::generic && address >= kLowestHostAddress)
      stop(warp, lane, instruction, "host_pointer", "through a pointer to ordinary host memory");
    stop(warp, lane, instruction, "out_of_bounds",
         address < kLowestHostAddress ? "through a null pointer"
                                      : "at an address that belongs to nothing, or was freed");
  }
  const auto offset = static_cast<std::int64_t>(address - region->base - region->begin);
  const auto size = static_cast<std::int64_t>(region->end - region->begin);
  if (!fits(*region, address, instruction.bytes())) {
    const std::string where = fmt::format("at offset {} of {}", offset, region->name);
    if (address % instruction.bytes() != 0) {
      stop(warp, lane, instruction, "misaligned",
           fmt::format("{}, whose address is {} past a multiple of {}", where,
                       address % instruction.bytes(), instruction.bytes()));
    }
    stop(warp, lane, instruction, "out_of_bounds",
         fmt::format("{}, which holds {} byte{}", where, size, size == 1 ? "" : "s"));
  }
  if (region->is_input && (instruction.traits & kWrites) != 0) {
    stop(warp, lane, instruction, "changed_input",
         fmt::format("at offset {} of the input {}", offset, region->name));
  }
  return {region, address - region->base};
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
    std::size_t low = region.end;
    std::size_t high = 0;
    do {
      const unsigned lane = first_lane(left);
      const std::uint64_t address = generic_address(instruction, operands[lane]);
      if (!fits(region, address, bytes)) break;
      const std::size_t offset = address - region.base;
      low = std::min(low, offset);
      high = std::max(high, offset);
      targets[lane] = {&region, offset};
      left &= left - 1;
    } while (left != 0 && region.space != Space::local);
    by_space[static_cast<std::size_t>(region.space)] |= run & ~left;
    if (region.space == Space::global)
      warp.grid.footprint.add(region, low, high + bytes, instruction.traits,
                              warp.place(instruction));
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
  const char* kind =
      region.space == Space::shared ? "uninitialised_shared" : "uninitialised_global";
  return warp.grid.world.findings.suspect(kind, warp.place(instruction), [&] {
    return fmt::format("{} reads byte {} of {}, which nothing has written.", warp.describe(lane),
                       target.offset - region.begin, region.name);
  });
}

}  // namespace histeq::simulator
