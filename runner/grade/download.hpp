/// @file
/// Where in a download the students are.
#pragma once

#include <set>

#include "common/base/archive.hpp"
#include "common/stage/course.hpp"
#include "runner/grade/owners.hpp"

namespace histeq::grade {

/// The level of a download at which each name is a student's.
struct Download {
  fs::path source;                     ///< A folder or an archive.
  fs::path wrapper = {};               ///< The folders around that level, within an archive.
  Platform platform = Platform::none;  ///< Who made the names.
  std::set<std::string> names = {};    ///< Those that are somebody's work.
  bool is_one_students = false;        ///< There is no such level: all of it is one hand-in.

  /// The name that a member lies under, and the rest of its path. Both are empty for a member that
  /// is nobody's.
  [[nodiscard]] std::pair<std::string, fs::path> owner_of(const fs::path& member) const;
};

/// Looks through folders and an archive that hold nothing but the class. One with a name in `known`
/// is a student's. @throws InputError if `path` cannot be read.
Download survey(const fs::path& path, const Lab& lab, const std::set<std::string>& known);

/// Visits what lies directly in a folder, or anywhere in an archive. @throws InputError.
void read_download(const fs::path& download, const MemberVisitor& visit);

}  // namespace histeq::grade
