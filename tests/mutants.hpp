// A mutant is a solution with one bug put in. The check must name that bug, at its line.
#pragma once

#include "tests/support.hpp"

namespace histeq {

struct Mutant {
  const char* name;
  const char* stage;
  const char* from;
  const char* to;
  const char* verdict;  // The kind of the first finding, or the status if there is none.
  // Text on one of that finding's two lines, or else in the likely cause or the broken rule.
  const char* evidence;
  const char* header = nullptr;  // Where `from` stands, if not in the stage's own file.
};

inline void PrintTo(const Mutant& mutant, std::ostream* out) { *out << mutant.name; }

inline std::string name_of_mutant(const testing::TestParamInfo<Mutant>& info) {
  return info.param.name;
}

class Mutants : public testing::TestWithParam<Mutant> {};

}  // namespace histeq
