/// @file
/// The options of `edges`.
#pragma once

#include "runner/cli/command_line.hpp"
#include "runner/commands/edges.hpp"

/// @cond
namespace histeq::cli {

inline void add_edges(CommandLine& line) {
  auto [command, options] =
      line.add("edges", "Draw the edges, lines and circles over an image", run_edges);
  command.add_option("image", options.image, "Your own image, in place of the shapes");
  command.add_option("-o,--output", options.output, "The PNG file to write");
  command.add_option("--lines", options.lines, "How many of the strongest to draw")
      ->check(CLI::Range(0U, kMostRanked))
      ->capture_default_str();
  command.add_option("--votes", options.votes, "A line needs more edge pixels than this");
  command.add_option("--radii", options.radii, "The circles' least and greatest, as in 8,200")
      ->delimiter(',')
      ->expected(2)
      ->check(CLI::Range(1U, kMostRadius));
  CLI::Option* mine = command.add_flag("--mine", options.mine, "Run your own stages that pass");
  command.add_flag("--solutions", options.solutions, "Run the solutions' kernels")->excludes(mine);
}

}  // namespace histeq::cli
/// @endcond
