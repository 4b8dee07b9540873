/// @file
/// Files that a command writes again and again, and that a person may have edited in between.
#pragma once

#include <set>

#include "common/base/files.hpp"

namespace histeq {

/// Writes `path`. A file there that holds anything else is first renamed to end with `suffix`.
void write_keeping_earlier(const fs::path& path, std::string_view contents,
                           const std::string& suffix = "-earlier");

/// Lists each version of a file that it writes, and replaces no other.
class OutputFolder {
 public:
  /// Keeps its list in its file `list`, and sets files aside with `suffix`.
  /// @throws InputError if the list cannot be written.
  explicit OutputFolder(fs::path path, const fs::path& list = ".generated",
                        std::string suffix = "-earlier");

  /// Writes the file `name`. One that was edited, or is someone else's, is first set aside.
  void write(const std::string& name, std::string_view contents);

  /// Removes the untouched files under the folder `name` that `wanted` does not list.
  void remove_others(const std::string& name, const std::set<std::string>& wanted) const;

  /// Whether there is a file `name`, and it is a version that the list has.
  [[nodiscard]] bool is_untouched(const std::string& name) const;

  void note(const std::string& name, std::string_view contents);

 private:
  fs::path path_;
  fs::path list_;
  std::string suffix_;
  std::set<std::string> lines_;
};

}  // namespace histeq
