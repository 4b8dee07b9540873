// A made-up class for lab 02, in which each student goes wrong in one known way.
#pragma once

#include "tests/support.hpp"

namespace histeq {

// One way to write a stage, and the share of its points that this earns.
struct Habit {
  const char* name;
  const char* code;  // The body of the stage's function, where `solve()` calls the solution.
  const char* status;
  double share;  // Of the points without speed.
  const char* gpu_status;
  double gpu_share;           // Of all points; negative if they are held.
  const char* preamble = "";  // Stands before that function.
};

// A stage's file, which no other `serial` gives. It may look for `secret`, and must not find it.
std::string stage_with(const Habit& habit, const Stage& stage, std::size_t serial,
                       const fs::path& secret);

// Grades a class with the runner, and expects each student's exact marks. Each has the next habit
// in the next stage, and hands in no other. With HISTEQ_CLASS_SIZE set, there are that many, and
// their other stages are right.
void expect_right_marks(bool on_gpu);

}  // namespace histeq
