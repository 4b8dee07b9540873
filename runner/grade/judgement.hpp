/// @file
/// Turns a check's verdict into what a student may be shown.
#pragma once

#include "runner/grade/examination.hpp"

namespace histeq::grade {

/// Quotes no file outside `folder`, where the submission lay, and names neither it nor the seed.
/// @throws KitError if the verdict shows that the machine failed, and not the stage.
Judgement judgement_of(Verdict verdict, const fs::path& folder);

/// Such a failure is the student's only if the solution still passes right after it.
bool may_be_the_machines(const Judgement& judgement);

/// @throws KitError unless a stage's solution passed.
void require_sound_solution(const Stage& stage, const Judgement& judgement);

}  // namespace histeq::grade
