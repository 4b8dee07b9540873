/// @file
/// What the kit remembers about a student, in .histeq/ at its root: which version of each stage
/// passed, and how many hints were shown. Deleting the folder loses no work.
#pragma once

#include "common/base/parallel.hpp"
#include "runner/check/checker.hpp"

namespace histeq {

/// Where a student's file stands, without running it.
enum class Standing : std::uint8_t {
  not_started,  ///< It is still the starter, or is missing.
  in_progress,  ///< As it is now, it has not passed.
  passed,       ///< As it is now, it has.
};

/// .histeq/ at the kit's root, or in the user's cache if the kit is installed.
fs::path records_folder();

Standing standing_of(const Stage& stage);

/// The first of `stages` that has not passed, or null.
const Stage* first_unfinished(const std::vector<Stage>& stages);

/// Checks a file as check_stage() does, and remembers the verdict of a full check of the student's.
Verdict check_and_record(const Stage& stage, const fs::path& source, const CheckOptions& options);

/// Whether the student's file passes, checking it only if that is not known.
bool passes(const Stage& stage, const Machine& machine, unsigned threads = usable_cores());

/// Counts one more hint as shown, up to all of them. @returns how many that makes.
std::size_t reveal_hint(const Stage& stage);

}  // namespace histeq
