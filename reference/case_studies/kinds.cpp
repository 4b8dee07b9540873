// The rows of the case studies' kinds, and the inputs that expose their bugs.
#include "reference/case_studies/parts.hpp"

namespace histeq {
namespace {

// A diagnosis needs some inside to compare the border with, so the smallest case has one.
std::vector<Case> filter_cases(Coverage coverage) {
  std::vector<Case> cases{{{9, 7}}, {{64, 1}}, {{1, 65}}, {{131, 35}, "noise", 1, 2}};
  if (coverage.thorough) {
    cases.insert(cases.end(), {{{2, 33}},
                               {{33, 2}},
                               {{128, 32}},
                               {{129, 33}, "two_level"},
                               {{260, 67}, "shapes", 3, 0},
                               {{132, 9}, "noise", 0, 1},
                               {{67, 31}, "flat"}});
    if (coverage.large) {
      cases.insert(cases.end(),
                   {{{1, 1}}, {{2053, 1031}, "shapes", 7, 5}, {{3, 65535}}, {{65535, 3}}});
    }
  }
  return cases;
}

std::vector<Case> canny_cases(Coverage coverage) {
  std::vector<Case> cases = filter_cases(coverage);
  cases.push_back({{90, 70}, "snakes"});
  if (coverage.large) cases.push_back({{1920, 1080}, "snakes"});
  return cases;
}

std::vector<Case> lines_cases(Coverage coverage) {
  std::vector<Case> cases{{{23, 17}, "noise", 1}};
  if (coverage.thorough) {
    // The last has more bins than 48 KB of shared memory holds.
    cases.insert(
        cases.end(),
        {{{1, 1}, "flat"}, {{40, 33}, "flat"}, {{197, 101}, "shapes", 3}, {{12301, 1}, "flat"}});
    if (coverage.large) {
      cases.insert(cases.end(), {{{1283, 719}, "shapes", 5}, {{3, 65535}}, {{65535, 3}, "flat"}});
    }
  }
  return cases;
}

std::vector<Case> circles_cases(Coverage coverage) {
  std::vector<Case> cases{{{35, 33}, "shapes", 1}};
  if (coverage.thorough) {
    cases.insert(cases.end(),
                 {{{1, 1}}, {{70, 3}}, {{68, 66}, "snakes"}, {{197, 170}, "shapes", 3}});
    if (coverage.large)
      cases.insert(cases.end(), {{{1283, 719}, "shapes", 5}, {{3, 65535}}, {{65535, 3}}});
  }
  return cases;
}

std::vector<Case> composite_cases(Coverage coverage) {
  std::vector<Case> cases{{{1, 1}}, {{9, 2}, "white"}, {{67, 31}, "noise", 0, 0, 2}};
  if (coverage.thorough) {
    for (const unsigned frames : {1, 3, 4, 5, 9}) cases.push_back({{37, 9}, "noise", 0, 0, frames});
    cases.push_back({{300, 21}, "photo", 0, 0, 2});
    if (coverage.large) cases.push_back({{1921, 1081}, "shapes", 0, 0, 7});
  }
  return cases;
}

}  // namespace

std::vector<Kind> case_study_kinds() {
  using namespace kinds;
  const Case picture{{640, 360}, "shapes"};
  const std::vector<Case> large{{kPastSmallBlocks, "shapes"}};
  // clang-format off
  return {
      {"blur", "pixels", make_blur, filter_cases, picture, large, {}, run_blur, "copy", diagnose_blur},
      {"canny", "pixels", make_canny, canny_cases, picture, large, {}, run_canny, "copy", diagnose_canny},
      {"hough_lines", "pixels", make_lines, lines_cases, {{320, 180}, "shapes"}, large, {}, run_lines, "read", diagnose_lines},
      {"hough_circles", "pixels", make_circles, circles_cases, {{320, 180}, "shapes"}, large, {}, run_circles, "read", diagnose_circles},
      {"composite", "frames", make_composite, composite_cases, {{128, 32}, "photo", 0, 0, 8}, photographs({{1280, 848}}), {}, run_composite, "duplex", diagnose_composite,
       nullptr, run_composite_on_all_cores, {}, {.repeat = 4}, true},
  };
  // clang-format on
}

}  // namespace histeq
