#include <algorithm>
#include <utility>

#include "common/simulator/instructions/lanewise.hpp"

namespace histeq::simulator {
namespace {

template <class To, class From>
To saturated(From value) {
  using Limits = std::numeric_limits<To>;
  if (std::cmp_less(value, Limits::min())) return Limits::min();
  return std::cmp_greater(value, Limits::max()) ? Limits::max() : static_cast<To>(value);
}

// Rounds by the current mode, and saturates.
template <class To, class From>
To to_integer(From value) {
  using Limits = std::numeric_limits<To>;
  // A NaN gives 0, unless either side has 64 bits: then it gives the top bit alone.
  if (std::isnan(value))
    return sizeof(From) == 8 || sizeof(To) == 8 ? static_cast<To>(U64{1} << (8 * sizeof(To) - 1))
                                                : To{0};
  const long double whole = std::nearbyint(value);
  return static_cast<To>(std::clamp<long double>(whole, Limits::min(), Limits::max()));
}

template <class To, class From>
void add_conversion(FormTable& table) {
  constexpr bool kFromFloat = std::is_floating_point_v<From>;
  constexpr bool kToFloat = std::is_floating_point_v<To>;
  constexpr bool kHasSingle = std::is_same_v<From, float> || std::is_same_v<To, float>;
  const std::string t = suffix<To>() + suffix<From>();
  const std::vector to_nearest_value{".rn", ".rz", ".rm", ".rp"};
  const std::vector to_whole_number{".rni", ".rzi", ".rmi", ".rpi"};
  if constexpr (!kFromFloat && !kToFloat) {
    table["cvt" + t] = lanewise([](From a) { return static_cast<To>(a); });
    using Limits = std::numeric_limits<From>;
    if constexpr (!std::in_range<To>(Limits::min()) || !std::in_range<To>(Limits::max())) {
      table["cvt.sat" + t] = lanewise([](From a) { return saturated<To>(a); });
    }
  } else if constexpr (!kFromFloat) {
    add_spellings(table, "cvt", {to_nearest_value}, t,
                  lanewise([](Mode /*m*/, From a) { return static_cast<To>(a); }));
  } else if constexpr (!kToFloat) {
    add_spellings(table, "cvt", {to_whole_number, kHasSingle}, t,
                  lanewise([](Mode m, From a) { return to_integer<To>(flushed(m, a)); }));
  } else {
    const Spellings spellings{sizeof(To) < sizeof(From) ? to_nearest_value : std::vector{""},
                              kHasSingle, std::is_same_v<To, From>};
    add_spellings(table, "cvt", spellings, t, lanewise([](Mode m, From a) {
                    // A NaN keeps its bits unless the value passes through the float32 adder.
                    const bool is_computed = std::is_same_v<To, From> && (m.flushes || m.saturates);
                    const auto value = static_cast<To>(flushed(m, a));
                    return is_computed ? finished(m, value) : flushed(m, value);
                  }));
    if constexpr (std::is_same_v<To, From>) {
      add_spellings(table, "cvt", {to_whole_number, kHasSingle}, t, lanewise([](Mode m, From a) {
                      return finished(m, std::nearbyint(flushed(m, a)));
                    }));
    }
  }
}

template <class Visit>
void for_all_types(Visit visit) {
  for_types<U8, S8, U16, S16, U32, S32, U64, S64, float, double>(visit);
}

}  // namespace

void add_conversion_forms(FormTable& table) {
  for_all_types([&]<class To>(To) {
    for_all_types([&]<class From>(From) { add_conversion<To, From>(table); });
  });
  // To the 10 bits of fraction that tensor cores take, with a tie going away from zero.
  table["cvt.rna.tf32.f32"] = lanewise([](float a) {
    constexpr U32 kDropped = 0x1fff;
    return (std::bit_cast<U32>(a) + (std::isfinite(a) ? kDropped / 2 + 1 : 0)) & ~kDropped;
  });
}

}  // namespace histeq::simulator
