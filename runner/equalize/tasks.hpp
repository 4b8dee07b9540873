/// @file
/// Which file becomes which. All is settled before the first is written.
#pragma once

#include "runner/commands/images.hpp"

namespace histeq {

struct Task {
  std::string input;         ///< As the user would name it.
  std::string output;        ///< No other task has the same.
  bool is_in_place = false;  ///< The output is the input, by whatever name.
};

struct Tasks {
  std::vector<Task> files;            ///< In the order given, and by name within a folder.
  std::vector<std::string> problems;  ///< Folders that could not be listed.
  std::vector<std::string> skipped;   ///< Outputs that are there already, and are to stay.
  std::size_t other_files = 0;        ///< How many in the folders are no images.
  bool into_folder = false;           ///< Whether `-o` names a folder.
};

/// @throws InputError if there is nothing to do, if two inputs would share an output, or if an
/// input would be replaced unasked.
Tasks plan_tasks(const EqualizeCommand& command);

}  // namespace histeq
