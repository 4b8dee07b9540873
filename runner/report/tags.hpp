/// @file
/// The `{{tags}}` of a template's text.
#pragma once

#include "common/base/files.hpp"

namespace histeq::report {

struct Node {
  std::string text;                ///< The text, or for a tag its file and line.
  std::vector<std::string> words;  ///< A tag's name and arguments; none for text.
  std::vector<Node> body;          ///< Up to `{{else}}` or `{{end}}`.
  std::vector<Node> otherwise;     ///< After `{{else}}`.
};

/// Reads a file. The tags `if`, `each`, `figure`, `panels` and `table` run to an `{{end}}`.
/// @throws InputError naming the line.
std::vector<Node> read_tags(const fs::path& path);

/// A text file with LF line ends and no byte-order mark. @throws InputError.
std::string read_text(const fs::path& path);

}  // namespace histeq::report
