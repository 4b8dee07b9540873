/// @file
/// The commands for instructors.
#pragma once

#include "runner/commands/commands.hpp"

namespace histeq {

/// The options of `grade`.
struct GradeCommand {
  std::string submissions;            ///< A folder or an archive.
  std::string lab;                    ///< Which one.
  std::string output;                 ///< The grading folder.
  std::string on = "auto";            ///< `auto`, `gpu` or `sim`.
  std::optional<std::uint64_t> seed;  ///< For a new folder.
  unsigned jobs = 0;                  ///< How many files at once, or 0 for one a core.
  std::string gradebook;              ///< A CSV file to fill, or empty.
  std::string column;                 ///< Its column, or empty.
  bool slurm = false;                 ///< As a job array.
  unsigned tasks = 8;                 ///< Its size.
  std::vector<std::string> sbatch;    ///< More options for it.
  unsigned task = 0;                  ///< Which of them this is, for `grade-task`.
};

/// The options of `autograde`, which an exported autograder runs.
struct AutogradeCommand {
  std::string root;        ///< `/autograder`.
  std::string user;        ///< Who compiles and runs the student's code.
  bool rehearses = false;  ///< Only make sure that the solutions pass here.
};

/// The options of `export`.
struct ExportCommand {
  std::string what;    ///< `handout` or `gradescope`.
  std::string output;  ///< A new folder or `.zip` file.
  std::string lab;     ///< For the autograder, or empty.
};

int run_grade(const GradeCommand& command);          ///< Grades a class.
int run_grade_task(const GradeCommand& command);     ///< Does one task of a Slurm array.
int run_autograde(const AutogradeCommand& command);  ///< Grades one submission on Gradescope.
int run_export(const ExportCommand& command);        ///< Writes an edition of the kit.

}  // namespace histeq
