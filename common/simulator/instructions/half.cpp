// Arithmetic on half and bfloat16, alone or in pairs, and conversions to and from them.
#include <algorithm>

#include "common/simulator/instructions/lanewise.hpp"
#include "common/simulator/instructions/scalar.hpp"

namespace histeq::simulator {
namespace {

// What is done to a result that leaves some range.
enum class Clamp : std::uint8_t { none, unit, positive, finite };

Clamp take_clamp(Decoding& decoding) {
  return decoding.has("sat")         ? Clamp::unit
         : decoding.has("relu")      ? Clamp::positive
         : decoding.has("satfinite") ? Clamp::finite
                                     : Clamp::none;
}

double clamped(double value, Clamp clamp, const SmallFloat& format) {
  if (clamp == Clamp::unit) return value > 0 ? std::min(value, 1.0) : 0;
  if (clamp == Clamp::positive) return value <= 0 ? 0 : value;
  if (clamp == Clamp::none) return value;
  const double largest = format.widen(format.infinity() - 1);
  return std::abs(value) > largest ? std::copysign(largest, value) : value;
}

enum class HalfOperation : std::uint8_t { fma, add, sub, mul, min, max, neg, abs, tanh, ex2 };
constexpr std::array<std::string_view, 10> kHalfOperations{"fma", "add", "sub", "mul",  "min",
                                                           "max", "neg", "abs", "tanh", "ex2"};

struct HalfArithmetic {
  HalfOperation operation;
  Scalar type;
  Clamp clamp;
  bool flushes : 1;
  bool keeps_nan : 1;

  // Each product fits a double exactly.
  [[nodiscard]] double unrounded(double a, double b, double c) const {
    using enum HalfOperation;
    switch (operation) {
      case fma:
        return sum_for_narrowing(a * b, c);
      case add:
        return sum_for_narrowing(a, b);
      case sub:
        return sum_for_narrowing(a, -b);
      case mul:
        return a * b;
      case min:
      case max:
        if (std::isunordered(a, b)) return keeps_nan ? a + b : std::isnan(a) ? b : a;
        return (a < b || (a == b && std::signbit(a))) == (operation == min) ? a : b;
      case neg:
        return -a;
      case abs:
        return std::abs(a);
      case tanh:
        return std::tanh(a);
      case ex2:
        break;
    }
    return std::exp2(a);
  }
};

void compute_halves(Warp& warp, const Instruction& instruction, Mask lanes) {
  const auto how = mode_as<HalfArithmetic>(instruction);
  const SmallFloat& format = how.type.format();
  const auto flush = [&](U16 bits) { return how.flushes ? format.flushed(bits) : bits; };
  for_lanes(lanes, [&](unsigned lane) {
    U64 result = 0;
    for (unsigned shift = 0; shift < 16 * how.type.pieces(); shift += 16) {
      std::array<double, 3> in{};
      for (unsigned i = 0; i + 1 < instruction.count; ++i)
        in[i] = format.widen(flush(static_cast<U16>(warp[instruction.source(i)][lane] >> shift)));
      const double value = clamped(how.unrounded(in[0], in[1], in[2]), how.clamp, format);
      const U16 bits = format.narrow(value);
      // A result is too small if it would be so with all of a normal number's digits.
      const bool is_flushed =
          how.flushes && (format.narrow(2 * value) & format.infinity()) >> format.fraction_bits < 2;
      result |= static_cast<U64>(is_flushed ? bits & SmallFloat::kSign : bits) << shift;
    }
    warp[instruction.operands[0]][lane] = result;
  });
}

struct HalfConversion {
  Scalar to;
  Scalar from;
  Clamp clamp;
  std::uint8_t direction : 2;  // In kDirections.
  bool to_whole_number : 1;
};

constexpr std::string_view kDirectionLetters = "nzmp";
constexpr std::array kDirections{FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};

double whole_number(double value, int rounding) {
  if (rounding == FE_TONEAREST) return std::nearbyint(value);
  if (rounding == FE_TOWARDZERO) return std::trunc(value);
  return rounding == FE_DOWNWARD ? std::floor(value) : std::ceil(value);
}

// The first of two sources goes into the upper half.
void convert_halves(Warp& warp, const Instruction& instruction, Mask lanes) {
  const auto how = mode_as<HalfConversion>(instruction);
  const int rounding = kDirections[how.direction];
  for_lanes(lanes, [&](unsigned lane) {
    U64 result = 0;
    for (unsigned i = 0; i < how.to.pieces(); ++i) {
      const U64 source = warp[instruction.source(i)][lane];
      auto value = static_cast<double>(how.from.value_of(source));
      if (how.to_whole_number) value = whole_number(value, rounding);
      result = result << 16 | how.to.bits_of(clamped(value, how.clamp, how.to.format()), rounding);
      // From a double, a NaN keeps its sign and the top of its payload.
      if (std::isnan(value) && how.from.bits() == 64)
        result = (source >> 48 & SmallFloat::kSign) | 0x7e00 | (source >> 42 & 0x1ff);
    }
    warp[instruction.operands[0]][lane] = result;
  });
}

}  // namespace

void decode_half_arithmetic(Decoding& decoding) {
  using enum HalfOperation;
  const auto operation = static_cast<HalfOperation>(
      std::ranges::find(kHalfOperations, decoding.opcode) - kHalfOperations.begin());
  decoding.require(operation <= ex2);
  decoding.take({"rn", "approx"});
  const HalfArithmetic how{operation, take_scalar(decoding), take_clamp(decoding),
                           decoding.has("ftz"), decoding.has("NaN")};
  decoding.require(how.type.is_small_float());
  decoding.add_plain_operands(operation == fma ? 3 : operation < neg ? 2 : 1, Type::b32);
  decoding.instruction.mode = as_mode(how);
  decoding.instruction.run = compute_halves;
}

void decode_half_conversion(Decoding& decoding) {
  const std::string rounding(decoding.take({"rn", "rz", "rm", "rp", "rni", "rzi", "rmi", "rpi"}));
  const HalfConversion how{
      take_scalar(decoding), take_scalar(decoding), take_clamp(decoding),
      static_cast<U8>(rounding.empty() ? 0 : kDirectionLetters.find(rounding[1])),
      rounding.ends_with('i')};
  decoding.has("ftz");  // An H100 takes no notice of it here.
  decoding.require((how.to.is_small_float() || how.from.is_small_float()) && !how.from.is_pair);
  const bool is_bfloat = how.from.family == Scalar::Family::bfloat;
  if (how.to.is_integer()) {
    // A float holds the value exactly.
    const ptx::Operand wide = decoding.temporary();
    decoding.precede(is_bfloat ? "cvt.f32.bf16" : "cvt.f32.f16", {wide, decoding.operand(1)});
    decoding.become(
        fmt::format("cvt.{}.{}{}.f32", rounding,
                    how.to.family == Scalar::Family::signed_integer ? 's' : 'u', how.to.bits()),
        {decoding.operand(0), wide});
  } else if (is_bfloat && how.to.bits() == 32) {
    // Even a NaN keeps its bits.
    decoding.become("mov.b32", {decoding.operand(0), ptx::group({{}, decoding.operand(1)})});
  } else {
    decoding.add_plain_operands(how.to.pieces(), how.from.type());
    decoding.instruction.mode = as_mode(how);
    decoding.instruction.run = convert_halves;
  }
}

}  // namespace histeq::simulator
