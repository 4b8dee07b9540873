// Moves, comparisons, selections and predicates.
#include <functional>

#include "common/simulator/instructions/lanewise.hpp"

namespace histeq::simulator {
namespace {

template <class T, class Compare>
void add_comparison(FormTable& table, const std::string& name) {
  const std::string t = suffix<T>();
  if constexpr (std::is_integral_v<T>) {
    table["setp." + name + t] = lanewise([](T a, T b) -> bool { return Compare{}(a, b); });
  } else {
    const Spellings spellings{{""}, sizeof(T) == 4};
    add_spellings(table, "setp." + name, spellings, t, lanewise([](Mode m, T a, T b) -> bool {
                    return !std::isunordered(a, b) && Compare{}(flushed(m, a), flushed(m, b));
                  }));
    add_spellings(table, "setp." + name + "u", spellings, t, lanewise([](Mode m, T a, T b) -> bool {
                    return std::isunordered(a, b) || Compare{}(flushed(m, a), flushed(m, b));
                  }));
  }
}

template <class T>
void add_comparisons(FormTable& table) {
  add_comparison<T, std::equal_to<>>(table, "eq");
  add_comparison<T, std::not_equal_to<>>(table, "ne");
  add_comparison<T, std::less<>>(table, "lt");
  add_comparison<T, std::less_equal<>>(table, "le");
  add_comparison<T, std::greater<>>(table, "gt");
  add_comparison<T, std::greater_equal<>>(table, "ge");
  const std::string t = suffix<T>();
  if constexpr (std::is_floating_point_v<T>) {
    table["setp.num" + t] = lanewise([](T a, T b) -> bool { return !std::isunordered(a, b); });
    table["setp.nan" + t] = lanewise([](T a, T b) -> bool { return std::isunordered(a, b); });
  } else if constexpr (std::is_unsigned_v<T>) {
    for (const auto& [alias, name] : {std::pair{"setp.lo", "setp.lt"},
                                      {"setp.ls", "setp.le"},
                                      {"setp.hi", "setp.gt"},
                                      {"setp.hs", "setp.ge"}}) {
      table[alias + t] = table[name + t];
    }
    for (const char* name : {"setp.eq", "setp.ne"}) table[name + suffix<T>('b')] = table[name + t];
  }
}

// Garbage on the side that is not chosen does no harm.
void select(Warp& warp, const Instruction& instruction, Mask lanes) {
  const Mask first = warp.predicate(instruction.source(2));
  if (warp.has_garbage) {
    Garbage any = warp.garbage[instruction.source(2)];
    for (const unsigned side : {0, 1}) {
      const Garbage garbage = warp.garbage[instruction.source(side)];
      const Mask chosen = garbage.lanes & lanes & (side == 0 ? first : ~first);
      if (chosen != 0) any = {any.lanes | chosen, garbage.origin};
    }
    warp.set_garbage(instruction.operands[0], lanes, any);
  }
  auto& result = warp[instruction.operands[0]];
  for_lanes(lanes, [&](unsigned lane) {
    result[lane] = warp[instruction.source((first & bit(lane)) != 0 ? 0 : 1)][lane];
  });
}

// Nor does it where the other side settles an `and` or an `or`.
template <bool kIsAnd>
void join(Warp& warp, const Instruction& instruction, Mask lanes) {
  const auto settles = [&](RegisterIndex side) {
    return (kIsAnd ? ~warp.predicate(side) : warp.predicate(side)) & ~warp.garbage[side].lanes;
  };
  const RegisterIndex a = instruction.source(0);
  const RegisterIndex b = instruction.source(1);
  const Mask open = (warp.garbage[a].lanes | warp.garbage[b].lanes) & ~settles(a) & ~settles(b);
  warp.set_garbage(instruction.operands[0], lanes,
                   {open, warp.garbage[(warp.garbage[a].lanes & open) != 0 ? a : b].origin});
  warp.set_predicate(
      instruction.operands[0], lanes,
      kIsAnd ? warp.predicate(a) & warp.predicate(b) : warp.predicate(a) | warp.predicate(b));
}

void exclusive_or(Warp& warp, const Instruction& instruction, Mask lanes) {
  warp.set_predicate(instruction.operands[0], lanes,
                     warp.predicate(instruction.source(0)) ^ warp.predicate(instruction.source(1)));
}

template <Mask kFlip>
void copy_predicate(Warp& warp, const Instruction& instruction, Mask lanes) {
  warp.set_predicate(instruction.operands[0], lanes, warp.predicate(instruction.source(0)) ^ kFlip);
}

}  // namespace

void add_logic_forms(FormTable& table) {
  for_types<U16, S16, U32, S32, U64, S64, float, double>([&]<class T>(T) {
    add_comparisons<T>(table);
    constexpr Type kType = type_of<T>();
    for (const std::string& t : {suffix<T>(), suffix<T>(std::is_integral_v<T> ? 'b' : 'f')}) {
      table["mov" + t] = {lanewise([](Bits<T> a) { return a; }).run, {kType}, {kType}};
      table["selp" + t] = {.run = select,
                           .results = {kType},
                           .sources = {kType, kType, Type::pred},
                           .tracks_undefined = true};
    }
  });
  const std::vector two{Type::pred, Type::pred};
  table["and.pred"] = {
      .run = join<true>, .results = {Type::pred}, .sources = two, .tracks_undefined = true};
  table["or.pred"] = {
      .run = join<false>, .results = {Type::pred}, .sources = two, .tracks_undefined = true};
  table["xor.pred"] = {exclusive_or, {Type::pred}, two};
  table["not.pred"] = {copy_predicate<kAllLanes>, {Type::pred}, {Type::pred}};
  table["mov.pred"] = {copy_predicate<0>, {Type::pred}, {Type::pred}};
}

}  // namespace histeq::simulator
