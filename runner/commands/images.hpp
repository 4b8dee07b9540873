/// @file
/// The commands that write images.
#pragma once

#include <histeq/edges.hpp>

#include "runner/commands/commands.hpp"

namespace histeq {

struct DemoCommand {
  std::string image;            ///< A file, or empty for the `photo` scene.
  std::string output = "demo";  ///< The folder for the pictures.
};

struct EqualizeCommand {
  std::vector<std::string> inputs;  ///< Image files and folders.
  std::string output;               ///< An image file, or a folder.
  std::string format;  ///< For a folder: the extension of every output, or empty to keep each.
  bool clahe = false;  ///< Equalize locally.
  double clip = 2;     ///< CLAHE's limit.
  std::string grid = "8x8";  ///< CLAHE's columns and rows of tiles.
  bool flatten = false;      ///< Convert what the output's format cannot hold.
  bool overwrite = false;    ///< An output may replace its input, or a file in its folder.
  bool gray = false;         ///< Convert to gray first.
  bool mine = false;         ///< Use the student's own stages.
  std::string on = "auto";   ///< `auto`, `gpu` or `cpu`.
};

/// Says on standard error that only the first of a file's frames is used.
void note_first_frame(const fs::path& file);

/// As read_image(), with that note if it applies.
Image read_first_frame(const fs::path& file);

int run_demo(const DemoCommand& command);          ///< Runs the ladder, and draws its work.
int run_equalize(const EqualizeCommand& command);  ///< Equalizes files.

struct EdgesCommand {
  std::string image;              ///< A file, or empty for the `shapes` scene.
  std::string output;             ///< A `.png` file, or empty for a new name.
  unsigned lines = 12;            ///< How many to draw.
  std::optional<unsigned> votes;  ///< The lines' threshold.
  std::vector<unsigned> radii;    ///< The circles' least and greatest, or neither.
  bool mine = false;              ///< Run the student's stages.
  bool solutions = false;         ///< Run the solutions.
};

int run_edges(const EdgesCommand& command);  ///< Draws edges, lines and circles over an image.

}  // namespace histeq
