#include "common/simulator/instructions/lanewise.hpp"

namespace histeq::simulator {
namespace {

// A NaN loses to a number, and -0 is below +0.
template <bool kLeast, class T>
T extreme(T a, T b) {
  if (std::isnan(a) || std::isnan(b)) return std::isnan(a) ? (std::isnan(b) ? b + b : b) : a;
  return (a < b || (a == b && std::signbit(a))) == kLeast ? a : b;
}

template <class T>
void add_exact(FormTable& table) {
  constexpr bool kSingle = sizeof(T) == 4;
  const std::string t = suffix<T>();
  const Spellings rounded{{".rn", ".rz", ".rm", ".rp"}, kSingle};
  const Spellings fused{rounded.roundings, kSingle, kSingle};
  const Spellings plain{{"", ".rn", ".rz", ".rm", ".rp"}, kSingle, kSingle};
  const Spellings unrounded{{""}, kSingle};
  add_spellings(table, "add", plain, t, vectorized([](Mode m, T a, T b) {
                  return finished(m, flushed(m, a) + flushed(m, b));
                }));
  add_spellings(table, "sub", plain, t, vectorized([](Mode m, T a, T b) {
                  return finished(m, flushed(m, a) - flushed(m, b));
                }));
  add_spellings(table, "mul", plain, t, vectorized([](Mode m, T a, T b) {
                  return finished(m, flushed(m, a) * flushed(m, b));
                }));
  for (const char* name : {"fma", "mad"}) {
    add_spellings(table, name, fused, t, vectorized([](Mode m, T a, T b, T c) {
                    return finished(m, std::fma(flushed(m, a), flushed(m, b), flushed(m, c)));
                  }));
  }
  add_spellings(table, "div", rounded, t, lanewise([](Mode m, T a, T b) {
                  return finished(m, flushed(m, a) / flushed(m, b));
                }));
  add_spellings(table, "rcp", rounded, t,
                lanewise([](Mode m, T a) { return finished(m, 1 / flushed(m, a)); }));
  add_spellings(table, "sqrt", rounded, t,
                lanewise([](Mode m, T a) { return finished(m, std::sqrt(flushed(m, a))); }));
  add_spellings(table, "abs", unrounded, t,
                lanewise([](Mode m, T a) { return finished(m, std::abs(a)); }));
  add_spellings(table, "neg", unrounded, t, lanewise([](Mode m, T a) { return finished(m, -a); }));
  add_spellings(table, "min", unrounded, t, lanewise([](Mode m, T a, T b) {
                  return finished(m, extreme<true>(flushed(m, a), flushed(m, b)));
                }));
  add_spellings(table, "max", unrounded, t, lanewise([](Mode m, T a, T b) {
                  return finished(m, extreme<false>(flushed(m, a), flushed(m, b)));
                }));
  table["copysign" + t] = lanewise([](T sign, T size) { return std::copysign(size, sign); });
  table["testp.finite" + t] = lanewise([](T a) -> bool { return std::isfinite(a); });
  table["testp.infinite" + t] = lanewise([](T a) -> bool { return std::isinf(a); });
  table["testp.notanumber" + t] = lanewise([](T a) -> bool { return std::isnan(a); });
}

// The hardware's approximations are not documented bit for bit, so these are simply accurate.
template <class Exact>
Form approximately(Exact /*exact*/) {
  return lanewise([](Mode m, float a) {
    return finished(m, static_cast<float>(Exact{}(double{flushed(m, a)})));
  });
}

// These look at the upper word alone, and give only an upper word.
template <class Exact>
Form coarsely(Exact /*exact*/) {
  return lanewise([](U64 a) {
    const auto upper = [](double value) {
      return std::fpclassify(value) == FP_SUBNORMAL
                 ? std::copysign(0.0, value)
                 : std::bit_cast<double>(std::bit_cast<U64>(value) >> 32 << 32);
    };
    return upper(Exact{}(upper(std::bit_cast<double>(a))));
  });
}

void add_approximate(FormTable& table) {
  const Spellings approximate{{".approx"}, true};
  const auto reciprocal = [](double a) { return 1 / a; };
  const auto reciprocal_root = [](double a) { return 1 / std::sqrt(a); };
  add_spellings(table, "rcp", approximate, ".f32", approximately(reciprocal));
  add_spellings(table, "rsqrt", approximate, ".f32", approximately(reciprocal_root));
  add_spellings(table, "sqrt", approximate, ".f32",
                approximately([](double a) { return std::sqrt(a); }));
  add_spellings(table, "sin", approximate, ".f32",
                approximately([](double a) { return std::sin(a); }));
  add_spellings(table, "cos", approximate, ".f32",
                approximately([](double a) { return std::cos(a); }));
  add_spellings(table, "lg2", approximate, ".f32",
                approximately([](double a) { return std::log2(a); }));
  add_spellings(table, "ex2", approximate, ".f32",
                approximately([](double a) { return std::exp2(a); }));
  table["tanh.approx.f32"] = approximately([](double a) { return std::tanh(a); });
  add_spellings(table, "div", {{".approx", ".full"}, true}, ".f32", table["div.rn.f32"]);
  table["rsqrt.approx.f64"] = lanewise([](double a) { return 1 / std::sqrt(a); });
  table["rcp.approx.ftz.f64"] = coarsely(reciprocal);
  table["rsqrt.approx.ftz.f64"] = coarsely(reciprocal_root);
  for (const char* name : {"rcp.approx.ftz.f64", "rsqrt.approx.ftz.f64"})
    table[name].sources = {Type::f64};
}

}  // namespace

void add_floating_forms(FormTable& table) {
  add_exact<float>(table);
  add_exact<double>(table);
  add_approximate(table);
}

}  // namespace histeq::simulator
