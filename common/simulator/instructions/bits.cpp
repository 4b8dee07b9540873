#include <algorithm>

#include "common/simulator/instructions/lanewise.hpp"

namespace histeq::simulator {
namespace {

template <class T>
constexpr U32 kWidth = 8 * sizeof(T);

constexpr U64 ones(U32 count) { return count >= 64 ? ~U64{0} : (U64{1} << count) - 1; }

// A shift of the whole width or more leaves only the sign.
template <class T>
T shift_right(T value, U32 count) {
  if (count < kWidth<T>) return static_cast<T>(value >> count);
  return std::is_signed_v<T> ? static_cast<T>(value >> (kWidth<T> - 1)) : T{0};
}

template <class T>
T extract(T value, U32 position, U32 length) {
  position &= 0xff;
  length &= 0xff;
  if (length == 0) return 0;
  const U32 spare = kWidth<T> - std::min(length, kWidth<T>);
  return shift_right(static_cast<T>(to_register(shift_right(value, position)) << spare), spare);
}

template <class T>
U32 highest_bit(T value) {
  return static_cast<U32>(std::bit_width(static_cast<Bits<T>>(
             std::is_signed_v<T> && static_cast<S64>(value) < 0 ? ~value : value))) -
         1;
}

template <class T>
void add_typeless(FormTable& table) {
  const std::string b = suffix<T>('b');
  table["and" + b] = lanewise([](T x, T y) { return static_cast<T>(x & y); });
  table["or" + b] = lanewise([](T x, T y) { return static_cast<T>(x | y); });
  table["xor" + b] = lanewise([](T x, T y) { return static_cast<T>(x ^ y); });
  table["not" + b] = lanewise([](T x) { return static_cast<T>(~x); });
  table["cnot" + b] = lanewise([](T x) { return static_cast<T>(x == 0); });
  table["shl" + b] = lanewise(
      [](T x, U32 count) { return static_cast<T>(count < kWidth<T> ? U64{x} << count : 0); });
  table["shr" + b] = table["shr" + suffix<T>()];
  if constexpr (sizeof(T) >= 4) {
    table["popc" + b] = lanewise([](T x) { return static_cast<U32>(std::popcount(x)); });
    table["clz" + b] = lanewise([](T x) { return static_cast<U32>(std::countl_zero(x)); });
    table["brev" + b] = lanewise([](T x) {
      T reversed = 0;
      for (U32 i = 0; i < kWidth<T>; ++i) reversed = reversed << 1 | (x >> i & 1);
      return reversed;
    });
    table["bfi" + b] = lanewise([](T field, T into, U32 position, U32 length) {
      position &= 0xff;
      if (position >= kWidth<T>) return into;
      const U64 mask = ones(length & 0xff) << position;
      return static_cast<T>((into & ~mask) | (U64{field} << position & mask));
    });
  }
}

U32 permute(U32 a, U32 b, U32 selectors) {
  const U64 bytes = U64{b} << 32 | a;
  U32 result = 0;
  for (unsigned i = 0; i < 4; ++i) {
    const U32 selector = selectors >> 4 * i;
    const U32 byte = bytes >> 8 * (selector & 7) & 0xff;
    result |= ((selector & 8) != 0 ? (byte >> 7) * 0xff : byte) << 8 * i;
  }
  return result;
}

// The position of the offset-th set bit from `base`, upwards or downwards.
U32 nth_set(U32 mask, U32 base, S32 offset) {
  if (offset == 0) return base < 32 && (mask >> base & 1) != 0 ? base : ~0U;
  S64 left = std::abs(S64{offset});
  for (U32 position = base; position < 32; position += offset > 0 ? 1 : -1) {
    if ((mask >> position & 1) != 0 && --left == 0) return position;
  }
  return ~0U;
}

}  // namespace

void add_bit_forms(FormTable& table) {
  for_types<U16, S16, U32, S32, U64, S64>([&]<class T>(T) {
    table["shr" + suffix<T>()] = lanewise([](T x, U32 count) { return shift_right(x, count); });
  });
  for_types<U16, U32, U64>([&]<class T>(T) { add_typeless<T>(table); });
  for_types<U32, S32, U64, S64>([&]<class T>(T) {
    table["bfe" + suffix<T>()] =
        lanewise([](T x, U32 position, U32 length) { return extract(x, position, length); });
    table["bfind" + suffix<T>()] = lanewise([](T x) { return highest_bit(x); });
    table["bfind.shiftamt" + suffix<T>()] =
        lanewise([](T x) { return highest_bit(x) == ~0U ? ~0U : kWidth<T> - 1 - highest_bit(x); });
  });
  table["prmt.b32"] = lanewise([](U32 a, U32 b, U32 c) { return permute(a, b, c); });
  table["fns.b32"] =
      lanewise([](U32 mask, U32 base, S32 offset) { return nth_set(mask, base, offset); });
  table["shf.l.wrap.b32"] = lanewise([](U32 low, U32 high, U32 n) {
    return static_cast<U32>((U64{high} << 32 | low) << (n & 31) >> 32);
  });
  table["shf.r.wrap.b32"] = lanewise([](U32 low, U32 high, U32 n) {
    return static_cast<U32>((U64{high} << 32 | low) >> (n & 31));
  });
  table["shf.l.clamp.b32"] = lanewise([](U32 low, U32 high, U32 n) {
    return static_cast<U32>((U64{high} << 32 | low) << std::min(n, 32U) >> 32);
  });
  table["shf.r.clamp.b32"] = lanewise([](U32 low, U32 high, U32 n) {
    return static_cast<U32>((U64{high} << 32 | low) >> std::min(n, 32U));
  });
  table["bmsk.wrap.b32"] = lanewise(
      [](U32 start, U32 length) { return static_cast<U32>(ones(length & 31) << (start & 31)); });
  table["bmsk.clamp.b32"] = lanewise(
      [](U32 start, U32 length) { return static_cast<U32>(ones(length) << std::min(start, 32U)); });
  table["lop3.b32"] = lanewise([](U32 a, U32 b, U32 c, U32 truth) {
    U32 result = 0;
    for (U32 row = 0; row < 8; ++row) {
      if ((truth >> row & 1) != 0)
        result |= ((row & 4) != 0 ? a : ~a) & ((row & 2) != 0 ? b : ~b) & ((row & 1) != 0 ? c : ~c);
    }
    return result;
  });
}

}  // namespace histeq::simulator
