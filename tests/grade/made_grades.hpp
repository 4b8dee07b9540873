// Grades with made-up points, for tests that run nothing.
#pragma once

#include "runner/grade/marks.hpp"
#include "tests/support.hpp"

namespace histeq::grade {

// One stage, out of 8. A negative score is held.
inline Grade grade_of(const Student& student, double earned) {
  static const Stage stage{.name = "shared"};
  Grade grade{student, student.name, {}, "", {{&stage, {}, "passed"}}};
  grade.stages[0].points[0] = {earned, 8, true, earned < 0};
  return grade;
}

}  // namespace histeq::grade
