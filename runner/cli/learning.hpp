// The options of the commands for doing the labs.
#pragma once

#include "runner/cli/command_line.hpp"

namespace histeq::cli {

inline void add_check(CommandLine& line) {
  auto [command, options] =
      line.add("check", "Check stages: answers, safety and technique", run_check);
  add_selection(command, options.selection);
  command.add_option("--on", options.on, "Where answers are checked")
      ->check(CLI::IsMember({"auto", "gpu", "sim"}));
  command.add_flag("--json", options.json, "Print JSON");
  command.add_flag("--sanitize", options.sanitize, "Also run compute-sanitizer's four tools");
  command.add_option("--case", options.only_case,
                     "Run one case, as in 257x1/noise, and show what it prints");
  command.add_option("--block", options.only_block, "Run one block size");
  command.add_option("--seed", options.seed, "Make other cases");
  command.add_option("--timeout", options.timeout, "Seconds that one call may take")
      ->check(CLI::Range(0.1, 86400.0));
}

inline void add_profile(CommandLine& line) {
  auto [command, options] =
      line.add("profile", "Count what each line of a stage does, in the simulator", run_profile);
  add_selection(command, options.selection);
  command.get_option("stages")->required();
  command.add_option("--case", options.only_case, "The input, as in 640x360/photo");
  command.add_option("--block", options.block, "The block size");
  command.add_flag("--json", options.json, "Print JSON");
}

inline void add_guidance(CommandLine& line) {
  auto [watch, watching] =
      line.add("watch", "Check each stage as it is saved, and move on when it passes", run_watch);
  watch.add_option("stages", watching.selection.stages,
                   "LAB or LAB/STAGE; by default the whole course");
  watch.add_option("--on", watching.on, "Where answers are checked")
      ->check(CLI::IsMember({"auto", "gpu", "sim"}));
  auto [hint, hinted] = line.add("hint", "Show one more hint", run_hint);
  hint.add_option("stage", hinted.stages, "LAB/STAGE; by default the next one to do");
  auto [submit, submitted] = line.add("submit", "Pack a lab for handing in", run_submit);
  submit.add_option("lab", submitted.lab, "Its number, or its folder's name")->required();
  submit.add_option("-o,--output", submitted.output, "The zip file to write");
  line.add("doctor", "Examine the toolkit, the driver and the GPU", run_doctor);
}

}  // namespace histeq::cli
