// `set`, and the forms of `setp` that the table lacks: on halves, with a second result, or joined
// with a predicate.
#include "common/simulator/instructions/lanewise.hpp"
#include "common/simulator/instructions/scalar.hpp"

namespace histeq::simulator {
namespace {

enum Outcome : std::uint8_t { kLess = 1, kEqual = 2, kGreater = 4, kUnordered = 8 };

// Each name stands at the index whose bits are the outcomes that satisfy it.
constexpr std::array<std::string_view, 15> kRelations{
    "", "lt", "eq", "le", "gt", "ne", "ge", "num", "nan", "ltu", "equ", "leu", "gtu", "neu", "geu"};

std::uint8_t take_relation(Decoding& decoding) {
  for (std::size_t outcomes = 1; outcomes < kRelations.size(); ++outcomes) {
    if (decoding.has(kRelations[outcomes])) return static_cast<U8>(outcomes);
  }
  decoding.fail();
}

enum class Junction : std::uint8_t { none, both, either, one };

struct Comparison {
  Scalar result;
  Scalar source;
  Junction junction;
  std::uint8_t outcomes : 4;
  bool flushes : 1;
};

// The lanes in which it holds for the piece at `shift`.
Mask satisfying(Warp& warp, const Instruction& instruction, Mask lanes, unsigned shift) {
  const auto how = mode_as<Comparison>(instruction);
  Mask holds = 0;
  for_lanes(lanes, [&](unsigned lane) {
    const auto value = [&](unsigned i) {
      return how.source.value_of(warp[instruction.source(i)][lane] >> shift, how.flushes);
    };
    const long double a = value(0);
    const long double b = value(1);
    const Outcome outcome = a < b ? kLess : a == b ? kEqual : a > b ? kGreater : kUnordered;
    if ((how.outcomes & outcome) != 0) holds |= bit(lane);
  });
  return holds;
}

Mask joined(const Warp& warp, const Instruction& instruction, Mask holds) {
  const Junction junction = mode_as<Comparison>(instruction).junction;
  if (junction == Junction::none) return holds;
  const Mask other =
      warp.predicate(instruction.source(2)) ^ (instruction.source_negated ? kAllLanes : 0);
  return junction == Junction::both     ? holds & other
         : junction == Junction::either ? holds | other
                                        : holds ^ other;
}

// The second answer is that of a pair's upper half, or else the opposite of the first.
std::array<Mask, 2> answers(Warp& warp, const Instruction& instruction, Mask lanes) {
  const Mask first = satisfying(warp, instruction, lanes, 0);
  const Mask second = mode_as<Comparison>(instruction).source.is_pair
                          ? satisfying(warp, instruction, lanes, 16)
                          : ~first;
  return {joined(warp, instruction, first), joined(warp, instruction, second)};
}

void set_predicates(Warp& warp, const Instruction& instruction, Mask lanes) {
  const std::array<Mask, 2> holds = answers(warp, instruction, lanes);
  for (unsigned i = 0; i < instruction.results; ++i)
    warp.set_predicate(instruction.operands[i], lanes, holds[i]);
}

void set_numbers(Warp& warp, const Instruction& instruction, Mask lanes) {
  const auto how = mode_as<Comparison>(instruction);
  const std::array<Mask, 2> holds = answers(warp, instruction, lanes);
  const U64 yes = !how.result.is_integer() ? how.result.bits_of(1)
                  : how.source.is_pair     ? 0xffff
                                           : 0xffffffff;
  for_lanes(lanes, [&](unsigned lane) {
    U64 result = 0;
    for (unsigned i = 0; i < how.source.pieces(); ++i)
      result |= (holds[i] & bit(lane)) != 0 ? yes << 16 * i : 0;
    warp[instruction.operands[0]][lane] = result;
  });
}

}  // namespace

void decode_comparison(Decoding& decoding) {
  Instruction& instruction = decoding.instruction;
  const bool gives_predicates = decoding.opcode == "setp";
  const Comparison how{gives_predicates ? Scalar{} : take_scalar(decoding), take_scalar(decoding),
                       decoding.has("and")   ? Junction::both
                       : decoding.has("or")  ? Junction::either
                       : decoding.has("xor") ? Junction::one
                                             : Junction::none,
                       take_relation(decoding), decoding.has("ftz")};
  decoding.add_results(decoding.operand(0));
  decoding.add_sources(decoding.operand(1), how.source.type());
  decoding.add_sources(decoding.operand(2), how.source.type());
  if (how.junction != Junction::none) decoding.add_sources(decoding.operand(3), Type::pred);
  decoding.require(instruction.results >= 1 && instruction.results <= (gives_predicates ? 2 : 1) &&
                   instruction.count == instruction.results + decoding.operand_count() - 1);
  instruction.is_comparison = true;
  instruction.mode = as_mode(how);
  instruction.run = gives_predicates ? set_predicates : set_numbers;
}

}  // namespace histeq::simulator
