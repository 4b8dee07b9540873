/// @file
/// Brings a newer handout into a student's folder.
#pragma once

#include "runner/export/edition.hpp"

namespace histeq {

/// Adds `handout.json`, by which a later update tells the kit's files from a student's work.
void add_packing_list(Edition& edition);

/// What an update did, by path.
struct Update {
  std::vector<std::string> added;     ///< Files that the folder lacked.
  std::vector<std::string> replaced;  ///< Files that the student had not changed.
  std::vector<std::string> removed;   ///< The same, which the kit no longer has.
  /// Files that both the student and the instructor changed, each with where the instructor's is.
  std::map<std::string, fs::path> kept;
  bool is_older = false;  ///< The folder has had a newer handout, so only missing labs were added.
};

/// Never writes or removes a file that differs from every version that a handout has brought.
/// @throws InputError, before anything is written, if either is not a whole student edition.
Update update_from(const fs::path& handout, const fs::path& folder);

}  // namespace histeq
