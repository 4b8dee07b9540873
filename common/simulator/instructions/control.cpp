// Barriers, fences, special registers, and the instructions that fit no family.
#include "common/simulator/checkers/races.hpp"
#include "common/simulator/instructions/decoding.hpp"
#include "common/simulator/instructions/lanewise.hpp"
#include "common/simulator/ptx/decoder.hpp"

namespace histeq::simulator {
namespace {

enum BarrierMode : std::uint8_t { kAligned = 1, kCount = 2, kAll = 4, kAny = 8 };

// Vectors of `mode` bits a piece, lowest first.
void pack(Warp& warp, const Instruction& instruction, Mask lanes) {
  for_lanes(lanes, [&](unsigned lane) {
    U64 whole = 0;
    for (unsigned i = instruction.count; i-- > 1;)
      whole = whole << instruction.mode |
              (warp[instruction.operands[i]][lane] & ((U64{1} << instruction.mode) - 1));
    warp[instruction.operands[0]][lane] = whole;
  });
}

void unpack(Warp& warp, const Instruction& instruction, Mask lanes) {
  for_lanes(lanes, [&](unsigned lane) {
    const U64 whole = warp[instruction.source(0)][lane];
    for (unsigned i = 0; i < instruction.results; ++i)
      warp[instruction.operands[i]][lane] = whole >> i * instruction.mode;
  });
}

template <unsigned kAxis>
void add_axis(std::map<std::string, Special>& specials) {
  const std::string axis{'.', static_cast<char>('x' + kAxis)};
  specials["%tid" + axis] = [](const Warp& warp, unsigned lane) -> U64 {
    return warp.grid.shape.block.coordinate(warp.index * kLanes + lane, kAxis);
  };
  specials["%ntid" + axis] = [](const Warp& warp, unsigned) -> U64 {
    return warp.grid.shape.block.sides[kAxis];
  };
  specials["%ctaid" + axis] = [](const Warp& warp, unsigned) -> U64 {
    return warp.grid.shape.grid.coordinate(warp.block.index, kAxis);
  };
  specials["%nctaid" + axis] = [](const Warp& warp, unsigned) -> U64 {
    return warp.grid.shape.grid.sides[kAxis];
  };
}

std::map<std::string, Special> make_specials() {
  std::map<std::string, Special> specials{
      {"WARP_SZ", [](const Warp&, unsigned) -> U64 { return kLanes; }},
      {"%laneid", [](const Warp&, unsigned lane) -> U64 { return lane; }},
      {"%warpid", [](const Warp& warp, unsigned) -> U64 { return warp.index; }},
      {"%smid",
       [](const Warp& warp, unsigned) -> U64 {
         return warp.block.index % warp.grid.shape.multiprocessors;
       }},
      {"%nsmid", [](const Warp& warp, unsigned) -> U64 { return warp.grid.shape.multiprocessors; }},
      {"%lanemask_eq", [](const Warp&, unsigned lane) -> U64 { return bit(lane); }},
      {"%lanemask_lt", [](const Warp&, unsigned lane) -> U64 { return bit(lane) - 1; }},
      {"%lanemask_le", [](const Warp&, unsigned lane) -> U64 { return 2 * bit(lane) - 1; }},
      {"%lanemask_gt", [](const Warp&, unsigned lane) -> U64 { return ~(2 * bit(lane) - 1); }},
      {"%lanemask_ge", [](const Warp&, unsigned lane) -> U64 { return ~(bit(lane) - 1); }},
      {"%dynamic_smem_size",
       [](const Warp& warp, unsigned) -> U64 { return warp.grid.shape.dynamic_shared_bytes; }},
      // Cooperative groups find the grid's barrier here.
      {"%envreg1",
       [](const Warp& warp, unsigned) -> U64 { return warp.grid.shape.grid_barrier >> 32; }},
      {"%envreg2", [](const Warp& warp, unsigned) -> U64 {
         return static_cast<U32>(warp.grid.shape.grid_barrier);
       }}};
  add_axis<0>(specials);
  add_axis<1>(specials);
  add_axis<2>(specials);
  return specials;
}

}  // namespace

Special find_special(const std::string& name) {
  static const std::map<std::string, Special> specials = make_specials();
  const auto found = specials.find(name);
  if (found != specials.end()) return found->second;
  if (name.starts_with('%')) throw Unsupported("the register `{:.60}`", name);
  throw Unsupported("`{:.60}`, which this file does not define", plain_name(name));
}

void decode_barrier(Decoding& decoding) {
  Instruction& instruction = decoding.instruction;
  decoding.has("cta");
  instruction.flow = Flow::barrier;
  instruction.mode = decoding.has("aligned") || decoding.opcode == "bar" ? kAligned : 0;
  if (const std::string_view action = decoding.take({"sync", "arrive"}); !action.empty()) {
    if (decoding.operand_count() != 1) decode_partial_barrier(decoding, action == "sync");
    return;
  }
  const std::string kind = decoding.take_rest();
  instruction.mode |= kind == "red.popc.u32"   ? kCount
                      : kind == "red.and.pred" ? kAll
                      : kind == "red.or.pred"  ? kAny
                                               : 0;
  decoding.require(instruction.mode > kAligned && decoding.operand_count() == 3);
  decoding.add_results(decoding.operand(0));
  decoding.add_sources(decoding.operand(2), Type::pred);
  decoding.require(instruction.results == 1 && instruction.count == 2);
}

bool must_be_the_same_barrier(const Instruction& barrier) { return (barrier.mode & kAligned) != 0; }

void BarrierVotes::add(const Warp& warp, const Instruction& barrier, Mask lanes) {
  if (barrier.results == 0) return;
  all_ += std::popcount(lanes);
  yes_ += std::popcount(
      lanes & (warp.predicate(barrier.source(0)) ^ (barrier.source_negated ? kAllLanes : 0)));
}

void BarrierVotes::deliver(Warp& warp, const Instruction& barrier, Mask lanes) const {
  if ((barrier.mode & kCount) != 0) {
    for_lanes(lanes, [&](unsigned lane) { warp[barrier.operands[0]][lane] = yes_; });
  } else if (barrier.results > 0) {
    warp.set_predicate(barrier.operands[0], lanes,
                       ((barrier.mode & kAll) != 0 ? yes_ == all_ : yes_ > 0) ? kAllLanes : 0);
  }
}

void decode_fence(Decoding& decoding) {
  decoding.take({"sc", "acq_rel", "acquire", "release"});
  decoding.instruction.releases =
      decoding.take({"cta", "gl", "gpu", "sys"}) == "cta" ? Scope::block : Scope::device;
  decoding.instruction.run = [](Warp& warp, const Instruction& fence, Mask /*lanes*/) {
    order_by_fence(warp, fence.releases);
  };
}

void decode_packing(Decoding& decoding) {
  Instruction& instruction = decoding.instruction;
  const std::string_view type = decoding.take({"b16", "b32", "b64"});
  decoding.add_results(decoding.operand(0));
  decoding.add_sources(decoding.operand(1), Type::b64);
  const unsigned pieces = instruction.count - 1;
  const bool packs = instruction.results == 1;
  decoding.require(!type.empty() && (pieces == 2 || pieces == 4) &&
                   (packs || instruction.results == pieces));
  instruction.mode = (type == "b16" ? 16 : type == "b32" ? 32 : 64) / pieces;
  instruction.run = packs ? pack : unpack;
}

// It only ever goes up, which is all that a timeout needs.
void decode_clock(Decoding& decoding) {
  decoding.take_rest();
  decoding.add_results(decoding.operand(0));
  decoding.instruction.needs_one_core = true;
  decoding.instruction.run = [](Warp& warp, const Instruction& instruction, Mask lanes) {
    const U64 now = U64{++warp.grid.now} * 64;
    warp.grid.last_change = warp.grid.last_steering_load = warp.grid.now;
    for_lanes(lanes, [&](unsigned lane) { warp[instruction.operands[0]][lane] = now; });
  };
}

void decode_trap(Decoding& decoding) {
  decoding.instruction.run = [](Warp& warp, const Instruction& instruction, Mask lanes) {
    warp.grid.world.findings.stop({FindingType::trap,
                                   warp.place(instruction),
                                   {},
                                   fmt::format("{} traps.", warp.describe(first_lane(lanes)))});
  };
}

void decode_hint(Decoding& decoding) {
  decoding.take_rest();
  decoding.instruction.run = [](Warp&, const Instruction&, Mask) {};
}

}  // namespace histeq::simulator
