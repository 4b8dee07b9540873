#include "reference/equalize/cases.hpp"

#include <set>

namespace histeq::kinds {
namespace {

// More than the simulated device takes in one pass of vectors, so that every loop goes round.
constexpr Size kSeveralPasses{521, 131};

std::vector<Case> counting_cases(Coverage coverage) {
  const unsigned block = coverage.block_size;
  std::vector<Case> cases = lengths_around({kVector, kWarp, block, kVector * block});
  cases.insert(cases.end(),
               {{{2 * block + 3, 1}, "white", 1}, {{5, 1}, "noise", 3}, {{211, 97}, "noise", 9}});
  if (coverage.thorough) {
    for (unsigned offset = 1; offset < kVector; ++offset)
      cases.push_back({{61 + 2 * offset, 1}, "noise", offset});
    add_scenes(cases, {67, 31});
    cases.insert(cases.end(), {{kSeveralPasses, "noise", 5}, {kSeveralPasses, "white"}});
  }
  if (coverage.large) {
    cases.push_back({{2053, 1031}, "photo", 7});
    if (coverage.thorough)
      cases.insert(cases.end(), {{kPastFloat, "white"}, {kPastFloat, "noise", 1}});
  }
  return cases;
}

}  // namespace

std::vector<Case> lengths_around(std::initializer_list<unsigned> multiples) {
  std::set<unsigned> lengths{1};
  for (const unsigned multiple : multiples)
    lengths.insert({std::max(multiple, 2U) - 1, multiple, multiple + 1});
  std::vector<Case> cases;
  for (const unsigned length : lengths) cases.push_back({{length, 1}});
  return cases;
}

void add_scenes(std::vector<Case>& cases, Size size) {
  for (const char* scene : {"photo", "flat", "two_level", "white"}) cases.push_back({size, scene});
}

std::vector<Case> summing_cases(Coverage coverage) {
  std::vector<Case> cases = counting_cases(coverage);
  // Each block of a resident grid gets more than 16 bits can count, or 32 bits add the squares of.
  if (coverage.thorough) cases.push_back({{1031, 1031}, "white"});
  return cases;
}

std::vector<Case> mapping_cases(Coverage coverage) {
  std::vector<Case> cases = counting_cases(coverage);
  for (Case& input : cases) input.output_offset = input.input_offset;
  cases.push_back({{97, 23}, "noise", 0, 5});
  if (coverage.thorough) {
    for (unsigned offset = 1; offset < kVector; ++offset) {
      cases.push_back({{17 + 5 * offset, 1}, "noise", offset, offset * 6 % kVector});
    }
    if (coverage.large) cases.push_back({kPastFloat, "photo", 3, 8});
  }
  return cases;
}

}  // namespace histeq::kinds
