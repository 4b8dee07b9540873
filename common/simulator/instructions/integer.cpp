#include <algorithm>

#include "common/simulator/instructions/lanewise.hpp"

namespace histeq::simulator {
namespace {

// Twice as wide, with the same sign.
template <class T>
using Wide = std::conditional_t<
    sizeof(T) == 8, std::conditional_t<std::is_signed_v<T>, __int128_t, __uint128_t>,
    std::conditional_t<sizeof(T) == 4, std::conditional_t<std::is_signed_v<T>, S64, U64>,
                       std::conditional_t<std::is_signed_v<T>, S32, U32>>>;

// Arithmetic is done in U64, which wraps where a signed type would be undefined.
template <class T>
T low_product(T a, T b) {
  return static_cast<T>(to_register(a) * to_register(b));
}

template <class T>
T high_product(T a, T b) {
  return static_cast<T>(Wide<T>{a} * Wide<T>{b} >> (8 * sizeof(T)));
}

template <class T>
T sum(T a, T b) {
  return static_cast<T>(to_register(a) + to_register(b));
}

template <class T>
T difference(T a, T b) {
  return static_cast<T>(to_register(a) - to_register(b));
}

template <class T>
bool is_minus_one(T value) {
  return std::is_signed_v<T> && value == static_cast<T>(-1);
}

template <class T>
void add_arithmetic(FormTable& table) {
  const std::string t = suffix<T>();
  table["add" + t] = lanewise([](T a, T b) { return sum(a, b); });
  table["sub" + t] = lanewise([](T a, T b) { return difference(a, b); });
  table["mul.lo" + t] = lanewise([](T a, T b) { return low_product(a, b); });
  table["mul.hi" + t] = lanewise([](T a, T b) { return high_product(a, b); });
  table["mad.lo" + t] = lanewise([](T a, T b, T c) { return sum(low_product(a, b), c); });
  table["mad.hi" + t] = lanewise([](T a, T b, T c) { return sum(high_product(a, b), c); });
  table["min" + t] = lanewise([](T a, T b) { return std::min(a, b); });
  table["max" + t] = lanewise([](T a, T b) { return std::max(a, b); });
  table["sad" + t] =
      lanewise([](T a, T b, T c) { return sum(difference(std::max(a, b), std::min(a, b)), c); });
  // Dividing by zero gives all ones on the hardware, and no exception.
  table["div" + t] = lanewise([](T a, T b) {
    return static_cast<T>(b == 0 ? -1 : is_minus_one(b) ? difference<T>(0, a) : a / b);
  });
  table["rem" + t] = lanewise([](T a, T b) {
    return static_cast<T>(b == 0 ? -1 : is_minus_one(b) ? 0 : a % b);
  });
  if constexpr (sizeof(T) < 8) {
    table["mul.wide" + t] = lanewise([](T a, T b) { return low_product<Wide<T>>(a, b); });
    table["mad.wide" + t] =
        lanewise([](T a, T b, Wide<T> c) { return sum(low_product<Wide<T>>(a, b), c); });
  }
  if constexpr (std::is_signed_v<T>) {
    table["neg" + t] = lanewise([](T a) { return difference<T>(0, a); });
    table["abs" + t] = lanewise([](T a) { return a < 0 ? difference<T>(0, a) : a; });
  }
}

template <class T, bool kIn, bool kOut>
void add_carrying(FormTable& table) {
  static constexpr auto kSum = [](Carry carry, T a, T b) {
    const Wide<T> total = Wide<T>{a} + b + (kIn ? carry.get() : 0);
    if (kOut) carry.set(total >> (8 * sizeof(T)) != 0);
    return static_cast<T>(total);
  };
  const std::string in = kIn ? "c" : "";
  for (const char letter : {'u', 's'}) {
    const std::string t = (kOut ? ".cc" : "") + suffix<T>(letter);
    table["add" + in + t] = lanewise([](Carry carry, T a, T b) { return kSum(carry, a, b); });
    table["sub" + in + t] = lanewise([](Carry carry, T a, T b) {
      const Wide<T> taken = Wide<T>{b} + (kIn ? carry.get() : 0);
      if (kOut) carry.set(taken > a);
      return static_cast<T>(a - taken);
    });
    table["mad" + in + ".lo" + t] =
        lanewise([](Carry carry, T a, T b, T c) { return kSum(carry, low_product(a, b), c); });
    if (letter == 'u')
      table["mad" + in + ".hi" + t] =
          lanewise([](Carry carry, T a, T b, T c) { return kSum(carry, high_product(a, b), c); });
  }
}

// Piece `index` of a word, extended as T is.
template <class T, unsigned kBits>
U32 piece(T word, unsigned index) {
  return static_cast<U32>(static_cast<T>(static_cast<U32>(word) << (32 - kBits * (index + 1))) >>
                          (32 - kBits));
}

template <class A, class B>
void add_dot_products(FormTable& table) {
  const std::string t = suffix<A>() + suffix<B>();
  table["dp4a" + t] = lanewise([](A a, B b, U32 c) {
    for (unsigned i = 0; i < 4; ++i) c += piece<A, 8>(a, i) * piece<B, 8>(b, i);
    return c;
  });
  table["dp2a.lo" + t] = lanewise([](A a, B b, U32 c) {
    return c + piece<A, 16>(a, 0) * piece<B, 8>(b, 0) + piece<A, 16>(a, 1) * piece<B, 8>(b, 1);
  });
  table["dp2a.hi" + t] = lanewise([](A a, B b, U32 c) {
    return c + piece<A, 16>(a, 0) * piece<B, 8>(b, 2) + piece<A, 16>(a, 1) * piece<B, 8>(b, 3);
  });
}

}  // namespace

void add_integer_forms(FormTable& table) {
  for_types<U16, S16, U32, S32, U64, S64>([&]<class T>(T) { add_arithmetic<T>(table); });
  for_types<U32, U64>([&]<class T>(T) {
    add_carrying<T, false, true>(table);
    add_carrying<T, true, true>(table);
    add_carrying<T, true, false>(table);
  });
  for_types<U32, S32>([&]<class T>(T) {
    add_dot_products<T, U32>(table);
    add_dot_products<T, S32>(table);
    table["mul24.lo" + suffix<T>()] =
        lanewise([](T a, T b) { return piece<T, 24>(a, 0) * piece<T, 24>(b, 0); });
  });
}

}  // namespace histeq::simulator
