/// @file
/// The commands, each a function from its parsed options to an exit status.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "benchmarks/machine.hpp"

namespace histeq {

struct Selection {
  std::string stages;      ///< `LAB[/STAGE]`, or empty for all.
  bool solutions = false;  ///< Use solutions/ in place of labs/.
  std::string file;        ///< Use this file, for the one stage that is named.

  [[nodiscard]] std::vector<Stage> chosen(const std::vector<Lab>& course) const {
    return file.empty() ? select_stages(course, stages) : std::vector{select_stage(course, stages)};
  }
  [[nodiscard]] fs::path source(const Stage& stage) const {
    return file.empty() ? stage.file(solutions) : fs::absolute(file);
  }
};

struct CheckCommand {
  Selection selection;                ///< What to check.
  std::string on = "auto";            ///< `auto`, `gpu` or `sim`.
  bool json = false;                  ///< Print JSON.
  bool sanitize = false;              ///< Also run compute-sanitizer.
  std::string only_case;              ///< A case's name, or empty.
  unsigned only_block = 0;            ///< A block size, or 0.
  std::uint32_t seed = kDefaultSeed;  ///< For the cases.
  double timeout = 20;                ///< Seconds for each call.
};

struct ProfileCommand {
  Selection selection;    ///< One stage.
  std::string only_case;  ///< A case's name, or empty.
  unsigned block = 0;     ///< A block size, or 0.
  bool json = false;      ///< Print JSON.
};

struct SubmitCommand {
  std::string lab;     ///< Which one.
  std::string output;  ///< A new `.zip` file, or empty for a name that is free.
};

int run_overview();                              ///< Shows progress, and the next step.
int run_hint(const Selection& selection);        ///< Shows one more hint.
int run_watch(const CheckCommand& command);      ///< Checks stages as they are saved.
int run_doctor(const Selection& selection);      ///< Examines the machine.
int run_submit(const SubmitCommand& command);    ///< Packs a lab.
int run_check(const CheckCommand& command);      ///< Checks stages.
int run_profile(const ProfileCommand& command);  ///< Shows a stage's counts by line.

/// Tells a student which files to read and edit.
void print_next(const Stage& stage);

/// The machine that `--on` asks for. @throws InputError if that is a GPU and there is none.
Machine choose_machine(const std::string& on);

/// A user's image as an input for the labs, named after its file.
Case load_case(const fs::path& file);

}  // namespace histeq
