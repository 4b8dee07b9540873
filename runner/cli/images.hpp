/// @file
/// The options of the commands that write images.
#pragma once

#include "runner/cli/command_line.hpp"
#include "runner/commands/images.hpp"

/// @cond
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

}  // namespace histeq::cli
/// @endcond
