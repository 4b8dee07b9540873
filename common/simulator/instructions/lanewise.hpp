/// @file
/// Makes a table row from a lambda that does one lane's work. Its signature gives the types.
#pragma once

#include <cfenv>
#include <cmath>
#include <limits>

#include "common/simulator/executor/state.hpp"
#include "common/simulator/instructions/table.hpp"

namespace histeq::simulator {

using U8 = std::uint8_t;
using U16 = std::uint16_t;
using U32 = std::uint32_t;
using U64 = std::uint64_t;
using S8 = std::int8_t;
using S16 = std::int16_t;
using S32 = std::int32_t;
using S64 = std::int64_t;

// A lambda that takes one of these first gets the form's modifiers.
struct Mode {
  std::uint32_t rounding : 30 = FE_TONEAREST;  // Arm's values need 24 bits.
  bool flushes : 1 = false;
  bool saturates : 1 = false;
};

// And one that takes this first reads and sets the lane's carry flag.
struct Carry {
  Mask& flags;
  Mask lane;

  [[nodiscard]] unsigned get() const { return (flags & lane) != 0 ? 1 : 0; }
  void set(bool value) const { flags = value ? flags | lane : flags & ~lane; }
};

template <class T>
using Bits = std::conditional_t<sizeof(T) == 8, U64, std::conditional_t<sizeof(T) == 4, U32, U16>>;

template <class T>
T from_register(U64 bits) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::bit_cast<T>(static_cast<Bits<T>>(bits));
  } else {
    return static_cast<T>(bits);
  }
}

// Integers are extended by their sign, so a wider register may take a narrow result.
template <class T>
U64 to_register(T value) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::bit_cast<Bits<T>>(value);
  } else {
    return static_cast<U64>(static_cast<std::conditional_t<std::is_signed_v<T>, S64, U64>>(value));
  }
}

template <class T>
constexpr Type type_of() {
  if (std::is_same_v<T, bool>) return Type::pred;
  if (std::is_floating_point_v<T>) return sizeof(T) == 4 ? Type::f32 : Type::f64;
  return sizeof(T) == 8 ? Type::b64 : sizeof(T) == 4 ? Type::b32 : Type::b16;
}

// ".s32" for S32, or with another letter in place of the s.
template <class T>
std::string suffix(char letter = std::is_floating_point_v<T> ? 'f'
                                 : std::is_signed_v<T>       ? 's'
                                                             : 'u') {
  return std::string{'.', letter} + std::to_string(8 * sizeof(T));
}

// Calls `visit` with a value of each type.
template <class... Types, class Visit>
void for_types(Visit visit) {
  (visit(Types{}), ...);
}

template <class Lambda, class Extra, class Result, class... Sources>
struct Lanewise {
  static Result compute(Warp& warp, Mode mode, unsigned lane, Sources... sources) {
    if constexpr (std::is_same_v<Extra, Mode>) {
      return Lambda{}(mode, sources...);
    } else if constexpr (std::is_same_v<Extra, Carry>) {
      return Lambda{}(Carry{warp.carry, bit(lane)}, sources...);
    } else {
      return Lambda{}(sources...);
    }
  }

  template <std::size_t... kIndex>
  static auto by_lane(Warp& warp, const Instruction& instruction, Mode mode,
                      std::index_sequence<kIndex...> /*indices*/) {
    return [&warp, mode,
            sources = std::array{warp[instruction.operands[1 + kIndex]].data()...}](unsigned lane) {
      return compute(warp, mode, lane, from_register<Sources>(sources[kIndex][lane])...);
    };
  }

  static void run_lanes(Warp& warp, const Instruction& instruction, Mask lanes) {
    const auto of = by_lane(warp, instruction, std::bit_cast<Mode>(instruction.mode),
                            std::index_sequence_for<Sources...>{});
    if constexpr (std::is_same_v<Result, bool>) {
      Mask value = 0;
      for (unsigned lane = 0; lane < kLanes; ++lane) value |= Mask{of(lane)} << lane;
      warp.set_predicate(instruction.operands[0], lanes, value);
    } else if (auto& result = warp[instruction.operands[0]];
               lanes == kAllLanes && std::is_void_v<Extra>) {
      for (unsigned lane = 0; lane < kLanes; ++lane) result[lane] = to_register(of(lane));
    } else {
      for_lanes(lanes, [&](unsigned lane) { result[lane] = to_register(of(lane)); });
    }
  }

  // With no modifiers, a whole warp's arithmetic is a few vector instructions.
  HISTEQ_VECTORIZED("fma")
  [[gnu::flatten]] static void run_plainly(Warp& warp, const Instruction& instruction) {
    const auto of = by_lane(warp, instruction, {}, std::index_sequence_for<Sources...>{});
    Register results;
    for (unsigned lane = 0; lane < kLanes; ++lane) results.lanes[lane] = to_register(of(lane));
    warp.registers[instruction.operands[0]] = results;
  }

  static void run_common(Warp& warp, const Instruction& instruction, Mask lanes) {
    if (lanes == kAllLanes && instruction.mode == 0) {
      run_plainly(warp, instruction);
    } else {
      run(warp, instruction, lanes);
    }
  }

  static void run(Warp& warp, const Instruction& instruction, Mask lanes) {
    const int rounding =
        std::is_same_v<Extra, Mode> ? std::bit_cast<Mode>(instruction.mode).rounding : FE_TONEAREST;
    if (rounding != FE_TONEAREST) std::fesetround(rounding);
    run_lanes(warp, instruction, lanes);
    if (rounding != FE_TONEAREST) std::fesetround(FE_TONEAREST);
  }

  template <bool kIsCommon>
  static Form form() {
    Form form{run, {type_of<Result>()}, {type_of<Sources>()...}};
    if constexpr (kIsCommon) form.run = run_common;
    return form;
  }
};

template <bool kIsCommon, class Lambda, class Result, class First, class... Rest>
Form form_of(Result (Lambda::* /*call*/)(First, Rest...) const) {
  if constexpr (std::is_class_v<First>) {
    return Lanewise<Lambda, First, Result, Rest...>::template form<kIsCommon>();
  } else {
    return Lanewise<Lambda, void, Result, First, Rest...>::template form<kIsCommon>();
  }
}

template <class Lambda>
Form lanewise(Lambda /*lambda*/) {
  return form_of<false>(&Lambda::operator());
}

// For the few forms that most of a program's time goes to. They take longer to compile.
template <class Lambda>
Form vectorized(Lambda /*lambda*/) {
  return form_of<true>(&Lambda::operator());
}

// Adds `form` under every spelling of before + rounding + .ftz + .sat + after that is asked for.
struct Spellings {
  std::vector<const char*> roundings{""};
  bool may_flush = false;
  bool may_saturate = false;
};
void add_spellings(FormTable& table, const std::string& before, const Spellings& spellings,
                   const std::string& after, Form form);

// Subnormal float32 inputs and results become zero under .ftz.
template <class T>
T flushed(Mode mode, T value) {
  if constexpr (std::is_same_v<T, float>) {
    if (mode.flushes && std::fpclassify(value) == FP_SUBNORMAL) return std::copysign(0.0F, value);
  }
  return value;
}

// What the hardware does to every computed result. Its float32 NaN is always the same one.
template <class T>
T finished(Mode mode, T value) {
  if (mode.saturates) return value > 0 ? std::min<T>(flushed(mode, value), 1) : 0;
  if constexpr (std::is_same_v<T, float>) {
    if (std::isnan(value)) return std::bit_cast<float>(0x7fffffff);
  }
  return flushed(mode, value);
}

}  // namespace histeq::simulator
