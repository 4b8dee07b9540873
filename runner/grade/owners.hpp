/// @file
/// Whose a file is, by the name that Canvas, Moodle, Brightspace or the instructor gave it.
#pragma once

#include <cstdint>
#include <ctime>
#include <optional>

#include "common/base/files.hpp"

namespace histeq::grade {

/// Who named the files. Grading folders store the numbers, so a new one goes last.
enum class Platform : std::uint8_t { none, canvas, moodle, brightspace };

struct Student {
  std::string name;                    ///< Canvas runs the last and first names together.
  std::string id = {};                 ///< The platform's number for a person or a team.
  Platform platform = Platform::none;  ///< Whose `id` that is.

  /// By name, then by id.
  auto operator<=>(const Student&) const = default;
};

/// What the name of a file or folder at the top of a download says.
struct Label {
  Student student;            ///< Whose it is.
  std::string own_name;       ///< What the student called it; empty for the platform's folder.
  std::uint64_t upload = 0;   ///< Canvas numbers uploads in order of time.
  bool is_late = false;       ///< Canvas says so.
  std::time_t handed_in = 0;  ///< Brightspace says when, in local time that is read as UTC.
};

Platform platform_of(const std::vector<std::string>& names);

/// A name that the platform did not make is the student's own, less its extension.
Label read_label(const std::string& name, Platform platform);

bool is_archive(const fs::path& path);

/// By its extension: CUDA or C++, but no header.
bool is_program(const fs::path& path);

/// By its extension: what a person reads, such as a PDF.
bool is_document(const fs::path& path);

/// Whether a path is hidden, or an archiver's own.
bool is_litter(const fs::path& path);

/// The time that all of `text` gives in one of `strptime`'s formats, read as UTC.
std::optional<std::time_t> time_in(const std::string& text,
                                   std::initializer_list<const char*> formats);

}  // namespace histeq::grade
