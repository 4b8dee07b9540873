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
  auto [command, options] = line.add("equalize", "Equalize an image file", run_equalize);
  command.add_option("input", options.input, "PNG, JPEG, BMP, PGM or PPM")->required();
  command.add_option("-o,--output", options.output, "The PNG file to write")->required();
  command.add_flag("--gray", options.gray, "Convert to gray first");
  command.add_flag("--mine", options.mine, "Use your own stages that pass");
  command.add_option("--on", options.on, "Where it runs")
      ->check(CLI::IsMember({"auto", "gpu", "cpu"}));
}

}  // namespace histeq::cli
/// @endcond
