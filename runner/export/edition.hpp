/// @file
/// Which of the kit's files go into an export.
#pragma once

#include <map>

#include "common/stage/course.hpp"

namespace histeq {

/// From a path to its contents.
using Edition = std::map<std::string, std::string>;

/// All that students need, and no solution or model answer.
/// @throws InputError if a file in labs/ has been solved.
Edition student_edition(const std::vector<Lab>& course);

/// An autograder for Gradescope, with a new secret seed. `lab` may be empty.
Edition gradescope_edition(const std::vector<Lab>& course, const std::string& lab);

}  // namespace histeq
