/// @file
/// The commands that write images.
#pragma once

#include "runner/commands/commands.hpp"

namespace histeq {

/// The options of `demo`.
struct DemoCommand {
  std::string image;            ///< A file, or empty for the `photo` scene.
  std::string output = "demo";  ///< The folder for the pictures.
};

/// The options of `equalize`.
struct EqualizeCommand {
  std::string input;        ///< An image file.
  std::string output;       ///< A `.png` file.
  bool gray = false;        ///< Convert to gray first.
  bool mine = false;        ///< Use the student's own stages.
  std::string on = "auto";  ///< `auto`, `gpu` or `cpu`.
};

int run_demo(const DemoCommand& command);          ///< Runs the ladder, and draws its work.
int run_equalize(const EqualizeCommand& command);  ///< Equalizes a file.

}  // namespace histeq
