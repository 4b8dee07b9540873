/// @file
/// The options of `run`.
#pragma once

#include "runner/cli/command_line.hpp"
#include "runner/commands/run.hpp"

namespace histeq::cli {

// Returns how many of the words are histeq's own. Those after `--` are the program's.
inline int add_run(CommandLine& line, const std::vector<std::string>& words) {
  auto [command, options] =
      line.add("run", "Run any CUDA program in the simulator, and report its bugs", run_program);
  command.add_option("files", options.sources.files, "Its .cu, .cpp and .c files")->required();
  command.add_option("-I", options.sources.includes, "Also look for headers in this folder")
      ->allow_extra_args(false);
  command.add_option("-D", options.sources.defines, "Define NAME or NAME=VALUE")
      ->allow_extra_args(false);
  command.add_flag("--strict", options.is_strict, "Also report the races that are harmless");
  command.add_flag("--counts", options.counts, "Count what each line and each kernel does");
  command.add_option("--seed", options.order, "Run blocks and warps in a shuffled order");
  command.add_option("--cores", options.cores, "Use only so many cores")
      ->check(CLI::Range(1, 1024));
  command.footer("Words after -- are given to the program.");
  const auto dashes =
      words.size() > 1 && words[1] == "run" ? std::ranges::find(words, "--") : words.end();
  if (dashes != words.end()) options.arguments.assign(dashes + 1, words.end());
  return static_cast<int>(dashes - words.begin());
}

}  // namespace histeq::cli
