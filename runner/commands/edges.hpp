/// @file
/// The command that draws the edges, lines and circles of an image.
#pragma once

#include <histeq/edges.hpp>

#include "runner/commands/commands.hpp"

namespace histeq {

/// The options of `edges`.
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
