/// @file
/// The commands for instructors, and the one that takes in their handouts.
#pragma once

#include "common/base/parallel.hpp"
#include "runner/commands/commands.hpp"
#include "runner/grade/gradebook.hpp"

namespace histeq {

struct GradeCommand {
  std::vector<std::string> submissions;  ///< Folders and archives, oldest first.
  std::string lab;                       ///< `LAB[/STAGE]`, or empty for the folder's.
  std::string output;                    ///< The grading folder.
  std::string on = "auto";               ///< `auto`, `gpu` or `sim`.
  std::optional<std::uint64_t> seed;     ///< For a new folder.
  unsigned jobs = usable_cores();        ///< How many files at once.
  std::string gradebook;                 ///< A CSV file to fill, or empty.
  grade::GradebookOptions filling;       ///< How to fill it, less the roster.
  std::string roster;                    ///< Who is in which team, or empty.
  std::string encoding;                  ///< That of names which are not UTF-8, or empty.
  bool replaces_class = false;           ///< Forget the hand-ins of earlier runs.
  std::vector<std::string> stages;       ///< Those to grade, or `all`; empty to keep the folder's.
  std::optional<unsigned> best;          ///< How many of them count.
  std::vector<std::string> required;     ///< Those that always do.
  std::optional<double> late_penalty;    ///< In percent, once.
  std::optional<double> late_per_day;    ///< In percent, for each day.
  std::optional<std::string> due;        ///< The deadline.
  bool slurm = false;                    ///< As a job array.
  unsigned tasks = 8;                    ///< Its size.
  std::vector<std::string> sbatch;       ///< More options for it.
  unsigned task = 0;                     ///< Which of them this is, for `grade-task`.
};

/// The options of `autograde`, which an exported autograder runs.
struct AutogradeCommand {
  std::string root;        ///< `/autograder`.
  std::string user;        ///< Who compiles and runs the student's code.
  bool rehearses = false;  ///< Only make sure that the solutions pass here.
};

struct ExportCommand {
  std::string what;    ///< `handout` or `gradescope`.
  std::string output;  ///< A new folder or `.zip` file.
  std::string lab;     ///< The autograder's lab, or the handout's labs; empty for all.
};

int run_grade(const GradeCommand& command);          ///< Grades a class.
int run_grade_task(const GradeCommand& command);     ///< Does one task of a Slurm array.
int run_autograde(const AutogradeCommand& command);  ///< Grades one submission on Gradescope.
int run_export(const ExportCommand& command);        ///< Writes an edition of the kit.
int run_update(const std::string& handout);  ///< Brings a newer one into a student's folder.

}  // namespace histeq
