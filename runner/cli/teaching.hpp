// The options of the commands for instructors.
#pragma once

#include "runner/cli/command_line.hpp"
#include "runner/commands/teaching.hpp"

namespace histeq::cli {

inline void add_policy(CLI::App& command, GradeCommand& options) {
  const auto add = [&](const char* name, auto& value, const char* purpose) {
    return command.add_option(name, value, purpose)->group("Rules, which the folder remembers");
  };
  add("--stages", options.stages, "Grade only these, as in STAGE,STAGE; or all")
      ->delimiter(',')
      ->allow_extra_args(false);
  CLI::Option* best =
      add("--best", options.best, "Count this many of each student's stages; 0 for all");
  add("--require", options.required, "Stages that are always among those")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->needs(best);
  add("--late-penalty", options.late_penalty, "The percentage that being late costs")
      ->check(CLI::Range(0.0, 100.0));
  add("--late-per-day", options.late_per_day, "The percentage that each day late costs")
      ->check(CLI::Range(0.0, 100.0));
  add("--due", options.due, "The deadline for Brightspace, as in \"2027-03-31 23:59\"");
}

inline void add_gradebook(CLI::App& command, GradeCommand& options) {
  CLI::Option* gradebook = command.add_option(
      "--gradebook", options.gradebook, "The CSV that Canvas, Moodle or Brightspace exported");
  for (CLI::Option* option : {command.add_option("--column", options.filling.column,
                                                 "Part of the heading of its column to fill"),
                              command
                                  .add_option("--out-of", options.filling.out_of,
                                              "That column's maximum, if the file has none")
                                  ->check(CLI::Range(0.01, 1e6)),
                              command.add_option("--roster", options.roster,
                                                 "Canvas's groups, or GitHub Classroom's roster"),
                              command.add_flag("--overwrite", options.filling.overwrites,
                                               "Also replace marks that a person entered")})
    option->needs(gradebook);
}

inline void add_grade(CommandLine& line) {
  auto [command, options] = line.add("grade", "Grade a class", run_grade);
  CLI::Option* submissions =
      command.add_option("submissions", options.submissions,
                         "Downloads or folders of hand-ins, oldest first, to add to the class");
  command.add_option("--lab", options.lab, "LAB or LAB/STAGE; a rerun can leave it out");
  command
      .add_option("-o,--output", options.output,
                  "The folder for the grades; a rerun carries on in it")
      ->required();
  command.add_option("--on", options.on, "Speed is graded on a GPU alone")
      ->check(CLI::IsMember({"auto", "gpu", "sim"}));
  command.add_option("--seed", options.seed, "That of an earlier grading; by default a new secret");
  command.add_option("-j,--jobs", options.jobs, "Files at once; by default one a core")
      ->check(CLI::Range(1, 1024));
  command.add_option("--encoding", options.encoding,
                     "That of file names which are not UTF-8, as in GBK");
  command
      .add_flag("--replace-class", options.replaces_class, "Forget the hand-ins of earlier runs")
      ->needs(submissions);
  add_gradebook(command, options);
  add_policy(command, options);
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
  command.add_option("--lab,--labs", options.lab,
                     "The handout's labs, as in FIRST-LAST,LAB; or the autograder's lab");
  auto [update, handout] =
      line.add("update", "Bring a newer handout into this folder, and keep your work", run_update);
  update.add_option("handout", handout, "The zip file or folder from your instructor")->required();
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
