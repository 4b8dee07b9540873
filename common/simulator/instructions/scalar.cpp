#include "common/simulator/instructions/scalar.hpp"

#include "common/simulator/instructions/lanewise.hpp"

namespace histeq::simulator {

Type Scalar::type() const {
  if (is_integer() || is_small_float()) return Type::b64;
  return bits() == 32 ? Type::f32 : Type::f64;
}

long double Scalar::value_of(U64 word, bool flushes) const {
  const unsigned spare = 64 - bits();
  if (family == Family::unsigned_integer) return static_cast<long double>(word << spare >> spare);
  if (family == Family::signed_integer)
    return static_cast<long double>(static_cast<S64>(word << spare) >> spare);
  if (bits() == 64) return from_register<double>(word);
  if (bits() == 32) return flushed({.flushes = flushes}, from_register<float>(word));
  const auto small = static_cast<U16>(word);
  return format().widen(flushes ? format().flushed(small) : small);
}

U64 Scalar::bits_of(double value, int rounding) const {
  if (is_small_float()) return format().narrow(value, rounding);
  return bits() == 32 ? to_register(finished({}, static_cast<float>(value))) : to_register(value);
}

Scalar take_scalar(Decoding& decoding) {
  using enum Scalar::Family;
  const std::string_view name =
      decoding.take({"u8", "s8", "b8", "u16", "s16", "b16", "u32", "s32", "b32", "u64", "s64",
                     "b64", "f16", "f16x2", "bf16", "bf16x2", "f32", "f64"});
  decoding.require(!name.empty());
  Scalar scalar;
  scalar.family = name.starts_with("bf") ? bfloat
                  : name[0] == 'f'       ? floating
                  : name[0] == 's'       ? signed_integer
                                         : unsigned_integer;
  scalar.log_bytes = name.ends_with("8")    ? 0
                     : name.ends_with("32") ? 2
                     : name.ends_with("64") ? 3
                                            : 1;
  scalar.is_pair = name.ends_with("x2");
  return scalar;
}

}  // namespace histeq::simulator
