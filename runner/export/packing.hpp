/// @file
/// Which of a student's files `submit` packs.
#pragma once

#include "runner/export/edition.hpp"

namespace histeq {

/// A stage's file, if it exists, and all that it includes with quotes. Their paths begin with the
/// name of the lab's folder. @throws InputError for a file that `grade` would not take.
Edition pack_stage(const fs::path& source);

}  // namespace histeq
