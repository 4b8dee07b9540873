// The options of the commands that write images.
#pragma once

#include "runner/cli/command_line.hpp"
#include "runner/commands/images.hpp"

namespace histeq::cli {

inline void add_demo(CommandLine& line) {
  auto [command, options] =
      line.add("demo", "Run the ladder of equalizers, and draw before and after", run_demo);
  command.add_option("image", options.image, "Your own image, in place of the landscape");
  command.add_option("-o,--output", options.output, "The folder for the pictures")
      ->capture_default_str();
}

inline void add_equalize(CommandLine& line) {
  auto [command, options] =
      line.add("equalize", "Equalize image files, or folders of them", run_equalize);
  command
      .add_option("inputs", options.inputs,
                  "PNG, JPEG, BMP, PNM, GIF, TGA or PSD files, or folders")
      ->required();
  command
      .add_option("-o,--output", options.output,
                  "A folder, or a file whose extension names its format")
      ->required();
  command.add_option("--format", options.format, "The format of every file in a folder")
      ->check(CLI::IsMember({"png", "jpg", "jpeg", "bmp", "pnm", "pgm", "ppm"}));
  CLI::Option* clahe = command.add_flag("--clahe", options.clahe, "Equalize locally");
  command.add_option("--clip", options.clip, "How far CLAHE may raise contrast; 0 for no limit")
      ->capture_default_str()
      ->needs(clahe);
  command.add_option("--grid", options.grid, "CLAHE's columns and rows of tiles")
      ->capture_default_str()
      ->needs(clahe);
  command.add_flag(
      "--flatten", options.flatten,
      "Convert 16 bits, transparency and a colour profile that the format cannot hold");
  command.add_flag("--overwrite", options.overwrite,
                   "Replace files in the output folder, or the input itself");
  command.add_flag("--gray", options.gray, "Convert to gray first");
  command.add_flag("--mine", options.mine, "Use your own stages that pass");
  command.add_option("--on", options.on, "Where it runs")
      ->check(CLI::IsMember({"auto", "gpu", "cpu"}));
}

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
