#include "runner/grade/owners.hpp"

#include <algorithm>
#include <optional>
#include <regex>
#include <set>

#include "common/base/text.hpp"

namespace histeq::grade {
namespace {

std::size_t suffix_length(const std::string& name,
                          std::initializer_list<std::string_view> suffixes) {
  const std::string small = lower_case(name);
  const auto* found = std::ranges::find_if(
      suffixes, [&](std::string_view suffix) { return small.ends_with(suffix); });
  return found == suffixes.end() ? 0 : found->size();
}

std::size_t archive_suffix(const std::string& name) {
  return suffix_length(
      name, {".zip", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz", ".tar", ".7z", ".rar", ".gz"});
}

// Notepad adds .txt.
std::size_t source_suffix(const std::string& name) {
  return suffix_length(name, {".cu", ".cu.txt", ".cuh", ".h", ".hpp", ".inl", ".inc"});
}

std::optional<Label> read_canvas(const std::string& name) {
  static const std::regex pattern(
      R"((?:(late_)?(anon_[a-z0-9]+)|(.*?)(_late)?_([1-9]\d*))_(?:([1-9]\d{0,17})_(.+)|(text|link)\.html))",
      std::regex::icase);
  std::smatch parts;
  if (!std::regex_match(name, parts, pattern)) return std::nullopt;
  const bool is_anonymous = parts[2].matched;
  return Label{{parts[is_anonymous ? 2 : 3], parts[is_anonymous ? 2 : 5], Platform::canvas},
               parts[7],
               parts[6].matched ? std::stoull(parts[6]) : 0,
               parts[1].matched || parts[4].matched};
}

std::optional<Label> read_moodle(const std::string& name) {
  static const std::regex pattern(R"((.*?)_(\d+)_assignsubmission_[a-z]+_?(.*))");
  std::smatch parts;
  if (!std::regex_match(name, parts, pattern)) return std::nullopt;
  return Label{{parts[1], parts[2], Platform::moodle}, parts[3]};
}

}  // namespace

bool is_archive(const fs::path& path) { return archive_suffix(path.filename()) > 0; }

bool is_source(const fs::path& path) { return source_suffix(path.filename()) > 0; }

Platform platform_of(const std::vector<std::string>& names) {
  if (std::ranges::any_of(names,
                          [](const std::string& name) { return read_moodle(name).has_value(); }))
    return Platform::moodle;
  std::set<Student> students;
  std::size_t matches = 0;
  for (const std::string& name : names) {
    if (const std::optional<Label> label = read_canvas(name)) {
      students.insert(label->student);
      ++matches;
    }
  }
  // lab_2_1001_ann.zip and lab_2_1002_bo.zip are not one student called lab.
  const bool is_a_class_of_one =
      students.size() == 1 && std::ranges::count_if(names, is_archive) > 1;
  return 2 * matches > names.size() && !is_a_class_of_one ? Platform::canvas : Platform::none;
}

Label read_label(const std::string& name, Platform platform) {
  const std::optional<Label> label = platform == Platform::canvas   ? read_canvas(name)
                                     : platform == Platform::moodle ? read_moodle(name)
                                                                    : std::nullopt;
  const std::size_t suffix = archive_suffix(name) + source_suffix(name);
  return label.value_or(Label{{name.substr(0, name.size() - suffix)}, name});
}

}  // namespace histeq::grade
