/// @file
/// The options of the commands for instructors.
#pragma once

#include "runner/cli/command_line.hpp"
#include "runner/commands/teaching.hpp"

/// @cond
namespace histeq::cli {

inline void add_grade(CommandLine& line) {
  auto [command, options] = line.add("grade", "Grade a class", run_grade);
  command
      .add_option("submissions", options.submissions,
                  "A folder of students' folders or archives, or a download from Canvas or Moodle")
      ->required();
  command.add_option("--lab", options.lab, "As in 02")->required();
  command
      .add_option("-o,--output", options.output,
                  "The folder for the grades; a rerun carries on in it")
      ->required();
  command.add_option("--on", options.on, "Speed is graded on a GPU alone")
      ->check(CLI::IsMember({"auto", "gpu", "sim"}));
  command.add_option("--seed", options.seed, "That of an earlier grading; by default a new secret");
  command.add_option("-j,--jobs", options.jobs, "Files at once; by default one a core")
      ->check(CLI::Range(1, 1024));
  CLI::Option* gradebook = command.add_option("--gradebook", options.gradebook,
                                              "The CSV that Canvas or Moodle exported");
  command.add_option("--column", options.column, "Part of the heading of its column to fill")
      ->needs(gradebook);
  CLI::Option* slurm = command.add_flag("--slurm", options.slurm, "Grade as a Slurm job array");
  command.add_option("--tasks", options.tasks, "The size of that array")
      ->capture_default_str()
      ->check(CLI::Range(1, 1000))
      ->needs(slurm);
  command
      .add_option("--sbatch", options.sbatch,
                  "An option for sbatch, as in --sbatch=--partition=gpu")
      ->allow_extra_args(false)
      ->needs(slurm);
}

inline void add_export(CommandLine& line) {
  auto [command, options] =
      line.add("export", "Write the student edition, or an autograder for Gradescope", run_export);
  command.add_option("what", options.what)
      ->required()
      ->check(CLI::IsMember({"handout", "gradescope"}));
  command.add_option("-o,--output", options.output, "A new folder, or a new .zip file")->required();
  command.add_option("--lab", options.lab, "The lab that the autograder grades");
}

// The kit's own scripts run these two, so the help leaves them out.
inline void add_unattended(CommandLine& line) {
  auto [task, share] = line.add("grade-task", "Do one task of `grade --slurm`", run_grade_task);
  task.group("");
  task.add_option("folder", share.output)->required();
  task.add_option("--submissions", share.submissions)->required();
  task.add_option("--on", share.on);
  task.add_option("--task", share.task)->required();
  task.add_option("--tasks", share.tasks)->required();
  auto [autograde, options] =
      line.add("autograde", "Grade one submission on Gradescope", run_autograde);
  autograde.group("");
  autograde.add_option("root", options.root)->required();
  autograde.add_option("--user", options.user)->required();
  autograde.add_flag("--rehearse", options.rehearses);
}

}  // namespace histeq::cli
/// @endcond
