/// @file
/// Holds the simulator's counts against a stage's rules.
#pragma once

#include "common/simulator/observations.hpp"
#include "common/stage/course.hpp"
#include "reference/kinds/kind.hpp"

namespace histeq {

/// @throws InputError if a rule names a count that the simulator does not keep.
void validate_rules(const Stage& stage);

/// A paragraph for each rule that `counts`, taken on the kind's profile case, break.
std::string broken_rules(const Stage& stage, Tally counts);

}  // namespace histeq
