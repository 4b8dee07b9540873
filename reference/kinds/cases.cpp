// For each kind: the inputs that expose its bugs.
#include <set>

#include "reference/kinds/parts.hpp"

namespace histeq::kinds {
namespace {

constexpr unsigned kVector = 16;
constexpr unsigned kWarp = 32;
// More than the simulated device takes in one sweep of vectors, so that every loop goes round.
constexpr Size kSeveralSweeps{521, 131};
// More than 2^24 pixels, which a float cannot count; at level 255 their sum passes 2^32.
constexpr Size kPastFloat{4201, 4099};

// One pixel, and one either side of each multiple.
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

void add_rounding_cases(std::vector<Case>& cases) {
  cases.insert(cases.end(), {{{7, 1}, "tie"}, {{15, 1}, "inexact"}, {{100, 1}, "rare"}});
}

}  // namespace

std::vector<Case> gray_cases(Coverage coverage) {
  const unsigned rows = coverage.block_size / kWarp;
  std::vector<Case> cases;
  for (const Size size : std::initializer_list<Size>{{1, 1},
                                                     {2, 1},
                                                     {1, 2},
                                                     {31, 3},
                                                     {32, rows},
                                                     {33, rows + 1},
                                                     {17, 33},
                                                     {coverage.block_size + 1, 2},
                                                     {3, coverage.block_size + 1}}) {
    cases.push_back({size});
  }
  if (coverage.thorough) {
    for (unsigned offset = 1; offset < kVector; ++offset)
      cases.push_back({{37, 5}, "noise", offset, kVector - offset});
    add_scenes(cases, {131, 67});
    if (coverage.large) cases.insert(cases.end(), {{kPastFloat}, {{3, 65535}}, {{65535, 3}}});
  }
  return cases;
}

std::vector<Case> counting_cases(Coverage coverage) {
  const unsigned block = coverage.block_size;
  std::vector<Case> cases = lengths_around({kVector, kWarp, block, kVector * block});
  cases.insert(cases.end(),
               {{{2 * block + 3, 1}, "white", 1}, {{5, 1}, "noise", 3}, {{211, 97}, "noise", 9}});
  if (coverage.thorough) {
    for (unsigned offset = 1; offset < kVector; ++offset)
      cases.push_back({{61 + 2 * offset, 1}, "noise", offset});
    add_scenes(cases, {67, 31});
    cases.insert(cases.end(), {{kSeveralSweeps, "noise", 5}, {kSeveralSweeps, "white"}});
  }
  if (coverage.large) {
    cases.push_back({{2053, 1031}, "photo", 7});
    if (coverage.thorough)
      cases.insert(cases.end(), {{kPastFloat, "white"}, {kPastFloat, "noise", 1}});
  }
  return cases;
}

std::vector<Case> summing_cases(Coverage coverage) {
  std::vector<Case> cases = counting_cases(coverage);
  // Each block of a resident grid gets more than 16 bits can count, or 32 bits add the squares of.
  if (coverage.thorough) cases.push_back({{1031, 1031}, "white"});
  return cases;
}

std::vector<Case> cdf_cases(Coverage coverage) {
  const unsigned block = coverage.block_size;
  std::vector<Case> cases = lengths_around({kWarp, 256, block, 2 * block});
  // With the smallest blocks, there are more tiles than a block has threads.
  cases.insert(cases.end(), {{{2, 1}}, {{4 * block + 1093, 1}}});
  if (coverage.thorough) add_scenes(cases, {256, 1});
  if (coverage.thorough || coverage.large) cases.push_back({{65536, 1}, "white"});
  if (coverage.large) cases.push_back({{65535, 1}});
  return cases;
}

std::vector<Case> table_cases(Coverage coverage) {
  std::vector<Case> cases{{{1, 1}}, {{2, 1}}, {{5, 5}}, {{256, 256}}};
  add_rounding_cases(cases);
  add_scenes(cases, {67, 31});
  if (coverage.thorough) {
    for (const char* scene : {"photo", "noise", "rare"}) {
      cases.insert(cases.end(), {{kPastFloat, scene}, {{46340, 46340}, scene}});
    }
  }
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

std::vector<Case> equalize_cases(Coverage coverage) {
  std::vector<Case> cases = mapping_cases(coverage);
  if (coverage.thorough) {
    add_rounding_cases(cases);
    cases.insert(cases.end(),
                 {{{5, 5}}, {{211, 97}, "photo", 0, 0, 2}, {{1021, 509}, "photo", 2, 2}});
    if (coverage.large) {
      cases.insert(
          cases.end(),
          {{kPastFloat, "photo", 0, 0, 2}, {kPastChip, "noise", 1, 1}, {kPastChip, "photo", 6, 1}});
    }
  }
  return cases;
}

std::vector<Case> frames_cases(Coverage coverage) {
  std::vector<Case> cases;
  for (const unsigned frames : {1, 2, 3, 4, 5, 9})
    cases.push_back({{67, 31}, "noise", 0, 0, frames});
  cases.insert(cases.end(), {{{1, 1}},
                             {{5, 1}, "noise", 3, 1, 2},
                             {{128, 64}, "photo", 0, 0, 4},
                             {{67, 31}, "flat", 0, 0, 2}});
  if (coverage.large) cases.push_back({{1921, 1081}, "photo", 0, 0, 17});
  return cases;
}

}  // namespace histeq::kinds
