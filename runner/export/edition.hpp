/// @file
/// Which of the kit's files go into an export.
#pragma once

#include <map>

#include "common/stage/course.hpp"

namespace histeq {

/// From a path to its contents.
using Edition = std::map<std::string, std::string>;

/// Writes one of an edition's files. A script is made executable. @throws InputError.
void write_kit_file(const fs::path& path, const std::string& contents);

/// All that students need for these labs, and no solution or model answer.
/// @throws InputError if a starter has been solved, or another file is a stage's answer.
Edition student_edition(const std::vector<Lab>& labs);

/// An autograder for Gradescope, with a new secret seed. `lab` may be empty.
Edition gradescope_edition(const std::vector<Lab>& course, const std::string& lab);

}  // namespace histeq
