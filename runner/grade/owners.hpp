/// @file
/// Whose a file is, by the name that Canvas, Moodle or the instructor gave it.
#pragma once

#include <cstdint>

#include "common/base/files.hpp"

namespace histeq::grade {

/// Who named the files.
enum class Platform : std::uint8_t { none, canvas, moodle };

/// A student, as far as a file's name tells.
struct Student {
  std::string name;                    ///< Canvas runs the last and first names together.
  std::string id = {};                 ///< Canvas's user, or Moodle's participant; or empty.
  Platform platform = Platform::none;  ///< Whose `id` that is.

  /// By name, then by id.
  auto operator<=>(const Student&) const = default;
};

/// What the name of a file or folder at the top of a download says.
struct Label {
  Student student;           ///< Whose it is.
  std::string own_name;      ///< What the student called it; empty for the platform's folder.
  std::uint64_t upload = 0;  ///< Canvas numbers uploads in order of time.
  bool is_late = false;      ///< Canvas says so.
};

/// The platform that most of these names come from.
Platform platform_of(const std::vector<std::string>& names);

/// A name that the platform did not make is the student's own, less its extension.
Label read_label(const std::string& name, Platform platform);

/// By its extension.
bool is_archive(const fs::path& path);

/// By its extension: `.cu`, or that of a header.
bool is_source(const fs::path& path);

}  // namespace histeq::grade
