/// @file
/// Finds the students in a download, and the files that each handed in.
#pragma once

#include <ctime>
#include <set>

#include "runner/grade/folder.hpp"
#include "runner/grade/owners.hpp"

namespace histeq::grade {

struct HandedFile {
  fs::path path;             ///< Within the hand-in, where an archive counts as a folder.
  std::uint64_t upload = 0;  ///< Canvas's number, which grows with time; or 0.
  std::time_t modified = 0;  ///< As the archive or the disk has it.
  std::string contents;      ///< The name that the grading folder keeps them under.
  std::string problem;       ///< Why they are not kept, if so.
  std::int64_t attempt = 0;  ///< Greater for the files of a later hand-in by the same student.
};

/// All that one student handed in.
struct HandIn {
  Student student;                ///< Whose it is.
  bool is_late = false;           ///< By the platform's word.
  std::vector<HandedFile> files;  ///< Empty if it is refused.
  std::string refusal;            ///< Why, if it is.
  std::string origin = {};        ///< The download's name for its latest file or folder.
  std::time_t handed_in = 0;      ///< By Brightspace's local time, read as UTC; or 0.
};

struct IntakeOptions {
  std::string encoding = {};         ///< That of names which are not UTF-8; or empty.
  std::set<std::string> known = {};  ///< The names of the students that the class has already.
};

/// Reads a folder or an archive, and puts its text files into `folder`. None is written under a
/// name from the download.
/// @throws InputError if the download as a whole cannot be read, or holds no student.
std::vector<HandIn> take_in_class(const fs::path& download, const Lab& lab,
                                  const GradingFolder& folder, const IntakeOptions& options = {});

/// The same for a folder or an archive that is all one student's.
HandIn take_in_one(const fs::path& path, const GradingFolder& folder,
                   const IntakeOptions& options = {});

/// Source text with no byte-order mark, and with LF for CRLF.
std::string plain_source(std::string_view bytes);

/// Why a file cannot be part of a stage, as the end of a sentence; or nothing.
std::string problem_with_source(std::string_view bytes);

}  // namespace histeq::grade
