/// @file
/// Finds the students in a download, and the source files that each handed in.
#pragma once

#include <ctime>

#include "runner/grade/folder.hpp"
#include "runner/grade/owners.hpp"

namespace histeq::grade {

/// A source file from a hand-in.
struct HandedFile {
  fs::path path;             ///< Within the hand-in, where an archive counts as a folder.
  std::uint64_t upload = 0;  ///< See Label::upload.
  std::time_t modified = 0;  ///< As the archive or the disk has it.
  std::string contents;      ///< The name that the grading folder keeps them under.
  std::string problem;       ///< Why they cannot be compiled, if so.
};

/// All that one student handed in.
struct HandIn {
  Student student;                ///< Whose it is.
  bool is_late = false;           ///< By the platform's word.
  std::vector<HandedFile> files;  ///< Empty if it is refused.
  std::string refusal;            ///< Why, if it is.
};

/// Reads a folder or an archive, and puts the source files into `folder`. No other file is read,
/// and none is written under a name from the download.
/// @throws InputError if the download as a whole cannot be read, or holds no student.
std::vector<HandIn> take_in_class(const fs::path& download, const Lab& lab,
                                  const GradingFolder& folder);

/// The same for a folder or an archive that is all one student's.
HandIn take_in_one(const fs::path& path, const GradingFolder& folder);

/// Source text with no byte-order mark, and with LF for CRLF.
std::string plain_source(std::string_view bytes);

}  // namespace histeq::grade
