/// @file
/// The folders that a report is made in.
#pragma once

#include <ctime>
#include <map>

#include "common/base/files.hpp"
#include "common/base/process.hpp"

namespace histeq::report {

/// The contents of files, by name.
using Files = std::map<std::string, std::string>;

/// The date of everything inside a Word file, so that the same report has the same bytes: 2000.
inline constexpr std::time_t kFixedDate = 946'684'800;

/// Runs a program in `folder`, with the locale and the date fixed so that its output is too.
Finished run_in(const fs::path& folder, const Command& command);

/// Writes `path`, after moving aside a file there that holds anything else.
void write_keeping_earlier(const fs::path& path, std::string_view contents);

/// A report's folder. It lists what it wrote, so that it never replaces what a person changed.
class Folder {
 public:
  /// Reads the list, if there is one.
  explicit Folder(fs::path path);

  /// Writes files. One that was edited, or is not the report's, is first moved aside.
  void write(const Files& files);

  /// Removes the figures of earlier runs that this one did not write, unless they were edited.
  void remove_stale_figures();

 private:
  [[nodiscard]] bool is_untouched(const std::string& name) const;
  void save_list() const;

  fs::path path_;
  std::map<std::string, std::size_t> hashes_;
  std::vector<std::string> written_;
};

}  // namespace histeq::report
