#include <algorithm>

#include "common/simulator/instructions/lanewise.hpp"
#include "common/simulator/small_float.hpp"

namespace histeq::simulator {
namespace {

using Table = std::vector<std::pair<std::string, AtomicForm>>;

template <class T, class Update>
void add(Table& table, const std::string& name, Update /*update*/) {
  const auto update = [](U64 old, U64 b, U64 c, Space space) {
    if constexpr (std::is_same_v<T, float>) {
      const Mode mode{.flushes = space == Space::global};  // L2's adder has no subnormals.
      return to_register(finished(
          mode, flushed(mode, from_register<T>(old)) + flushed(mode, from_register<T>(b))));
    } else {
      return to_register(static_cast<T>(
          Update{}(from_register<T>(old), from_register<T>(b), from_register<T>(c))));
    }
  };
  table.emplace_back(name, AtomicForm{type_of<T>(), update});
}

template <unsigned kBits>
U64 add_halves(U64 old, U64 b, U64 /*c*/, Space /*space*/) {
  U64 sums = 0;
  for (unsigned shift = 0; shift < kBits; shift += 16) {
    const auto piece = [&](U64 word) { return kHalf.widen(static_cast<U16>(word >> shift)); };
    sums |= U64{kHalf.narrow(sum_for_narrowing(piece(old), piece(b)))} << shift;
  }
  return sums;
}

}  // namespace

const Table& atomic_forms() {
  static const Table forms = [] {
    Table table;
    const auto sum = [](auto old, auto b, auto /*c*/) { return old + b; };
    for_types<U32, U64, float, double>(
        [&]<class T>(T) { add<T>(table, "add" + suffix<T>(), sum); });
    add<U32>(table, "add.s32", sum);
    add<U32>(table, "inc.u32", [](U32 old, U32 b, U32 /*c*/) { return old >= b ? 0 : old + 1; });
    add<U32>(table, "dec.u32",
             [](U32 old, U32 b, U32 /*c*/) { return old == 0 || old > b ? b : old - 1; });
    for_types<U32, S32, U64, S64>([&]<class T>(T) {
      add<T>(table, "min" + suffix<T>(), [](T old, T b, T /*c*/) { return std::min(old, b); });
      add<T>(table, "max" + suffix<T>(), [](T old, T b, T /*c*/) { return std::max(old, b); });
    });
    for_types<U32, U64>([&]<class T>(T) {
      add<T>(table, "and" + suffix<T>('b'), [](T old, T b, T /*c*/) { return old & b; });
      add<T>(table, "or" + suffix<T>('b'), [](T old, T b, T /*c*/) { return old | b; });
      add<T>(table, "xor" + suffix<T>('b'), [](T old, T b, T /*c*/) { return old ^ b; });
      add<T>(table, "exch" + suffix<T>('b'), [](T /*old*/, T b, T /*c*/) { return b; });
    });
    for_types<U16, U32, U64>([&]<class T>(T) {
      add<T>(table, "cas" + suffix<T>('b'), [](T old, T b, T c) { return old == b ? c : old; });
    });
    table.insert(table.end(),
                 {{"add.noftz.f16", {Type::f16, add_halves<16>}},
                  {"add.noftz.f16x2", {Type::f16x2, add_halves<32>}},
                  {"arrive", {Type::b64, [](U64 old, U64 b, U64 /*c*/, Space /*space*/) {
                                return after_arrival(old, b);
                              }}}});
    return table;
  }();
  return forms;
}

}  // namespace histeq::simulator
