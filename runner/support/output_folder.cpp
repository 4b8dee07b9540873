#include "runner/support/output_folder.hpp"

#include <cerrno>
#include <cstring>
#include <fstream>
#include <ranges>

#include "common/base/errors.hpp"
#include "common/base/text.hpp"

namespace histeq {
namespace {

std::string line_in_list(const std::string& name, std::string_view contents) {
  return fmt::format("{} {}", std::hash<std::string_view>{}(contents), name);
}

}  // namespace

void write_keeping_earlier(const fs::path& path, std::string_view contents,
                           const std::string& suffix) {
  if (fs::exists(path)) {
    if (read_file(path) == contents) return;
    const fs::path aside = write_under_new_name(
        fs::path(path).replace_extension().string() + suffix, {path.extension().c_str()},
        [&](const fs::path& name) { fs::rename(path, name); });
    fmt::print(stderr, "Kept the earlier {} as {}.\n", display(path), display(aside));
  }
  write_file(path, contents);
}

OutputFolder::OutputFolder(fs::path path, const fs::path& list, std::string suffix)
    : path_(std::move(path)), list_(path_ / list), suffix_(std::move(suffix)) {
  // Written afresh, so that note() never adds to half a line, or through a link.
  std::string text;
  for (const std::string& line : split_lines(read_if_there(list_))) {
    if (lines_.insert(line).second) text += line + "\n";
  }
  write_file(list_, text);
}

void OutputFolder::write(const std::string& name, std::string_view contents) {
  note(name, contents);  // First, so that a kill at any moment leaves no version unknown.
  if (is_untouched(name)) {
    write_file(path_ / name, contents);
  } else {
    write_keeping_earlier(path_ / name, contents, suffix_);
  }
}

void OutputFolder::remove_others(const std::string& name,
                                 const std::set<std::string>& wanted) const {
  std::error_code no_folder;
  std::vector<fs::path> paths(fs::recursive_directory_iterator(path_ / name, no_folder), {});
  // Backwards, so that a folder comes after what it holds.
  for (const fs::path& path : std::views::reverse(paths)) {
    const std::string file = path.lexically_relative(path_);
    if (fs::is_directory(path) ? fs::is_empty(path) : !wanted.contains(file) && is_untouched(file))
      fs::remove(path);
  }
}

bool OutputFolder::is_untouched(const std::string& name) const {
  return fs::is_regular_file(path_ / name) &&
         lines_.contains(line_in_list(name, read_file(path_ / name)));
}

void OutputFolder::note(const std::string& name, std::string_view contents) {
  const auto [line, is_new] = lines_.insert(line_in_list(name, contents));
  if (is_new && !(std::ofstream(list_, std::ios::app) << *line << '\n' << std::flush))
    throw InputError("cannot write {}: {}", display(list_), std::strerror(errno));
}

}  // namespace histeq
