#include "runner/grade/download.hpp"

#include <algorithm>

#include "common/base/errors.hpp"
#include "common/base/text.hpp"

namespace histeq::grade {
namespace {

constexpr std::size_t kMostNameBytesRead = 1024;
constexpr unsigned kMostWrappers = 4;

// The first part of a path, and the rest.
std::pair<std::string, fs::path> split_first(const fs::path& path) {
  std::pair<std::string, fs::path> parts;
  for (const fs::path& part : path) {
    if (part == "." || part.empty() || (part == "/" && parts.first.empty())) continue;
    if (parts.first.empty()) {
      parts.first = part.string().substr(0, kMostNameBytesRead);
    } else {
      parts.second /= part;
    }
  }
  return parts;
}

std::pair<std::string, fs::path> split_within(const fs::path& wrapper, const fs::path& member) {
  std::pair<std::string, fs::path> parts = split_first(member);
  for (const fs::path& folder : wrapper) {
    if (parts.first != folder) return {};
    parts = split_first(parts.second);
  }
  return parts;
}

bool is_stage_file(const fs::path& path, const Lab& lab) {
  const std::string name = lower_case(path.filename());
  return std::ranges::any_of(lab.stages,
                             [&](const Stage& stage) { return name == stage.name + ".cu"; });
}

bool may_be_work(const fs::path& path) { return is_archive(path) || is_program(path); }

bool holds_work(const fs::path& folder) {
  std::error_code unreadable;
  for (fs::recursive_directory_iterator file(folder, unreadable), end; file != end;
       file.increment(unreadable)) {
    if (may_be_work(*file)) return true;
  }
  return false;
}

// The names at one level of a download.
struct Level {
  Level(const Download& download, const Lab& lab) {
    const bool on_disk = fs::is_directory(download.source);
    read_download(download.source, [&](const Member& member) {
      const auto [first, rest] = split_within(download.wrapper, member.path);
      if (first.empty() || is_litter(first)) return;
      names.insert(first);
      if (!rest.empty() || member.type != Member::Type::file || is_archive(first))
        containers.insert(first);
      has_stage_file |= rest.empty() && is_stage_file(first, lab);
      if (may_be_work(member.path) ||
          (on_disk && member.type == Member::Type::folder && holds_work(download.source / first)))
        with_work.insert(first);
    });
    platform = platform_of({names.begin(), names.end()});
    const bool is_a_checkout = containers.contains(lab.name) || containers.contains("labs");
    is_one_students =
        platform == Platform::none && (is_a_checkout || (has_stage_file && containers.size() <= 1));
  }

  [[nodiscard]] bool is_a_class() const {
    const auto is_container = [&](const std::string& name) { return containers.contains(name); };
    return platform != Platform::none || (!is_one_students && !has_stage_file &&
                                          std::ranges::count_if(with_work, is_container) > 1);
  }

  std::set<std::string> names;
  std::set<std::string> containers;
  std::set<std::string> with_work;
  bool has_stage_file = false;
  bool is_one_students = false;
  Platform platform = Platform::none;
};

std::optional<std::pair<Download, Level>> class_within(Download download, Level level,
                                                       const Lab& lab,
                                                       const std::set<std::string>& known) try {
  for (unsigned depth = 0; depth < kMostWrappers; ++depth) {
    if (level.containers.size() != 1 || level.is_a_class() || level.is_one_students) break;
    const std::string only = *level.containers.begin();
    const bool has_company = level.with_work.size() > level.with_work.count(only);
    if (has_company || known.contains(read_label(only, Platform::none).student.name)) break;
    (fs::is_directory(download.source) ? download.source : download.wrapper) /= only;
    level = Level(download, lab);
    if (level.is_a_class()) return std::pair(download, level);
  }
  return std::nullopt;
} catch (const InputError&) {
  return std::nullopt;  // One student's, and refused with its cause when it is read.
}

}  // namespace

void read_download(const fs::path& download, const MemberVisitor& visit) {
  if (!fs::exists(download)) throw InputError("there is no {}", display(download));
  try {
    (fs::is_directory(download) ? read_folder : read_archive)(download, visit);
  } catch (const InputError& error) {
    throw InputError("{}: {}", display(download), error.what());
  }
}

std::pair<std::string, fs::path> Download::owner_of(const fs::path& member) const {
  const std::pair<std::string, fs::path> parts = split_within(wrapper, member);
  return names.contains(parts.first) ? parts : std::pair<std::string, fs::path>();
}

Download survey(const fs::path& path, const Lab& lab, const std::set<std::string>& known) {
  const Download whole{path};
  const Level top(whole, lab);
  auto [download, level] = class_within(whole, top, lab, known).value_or(std::pair(whole, top));
  download.platform = level.platform;
  // A stray copy of the lab may lie among the students, but a whole checkout has its launcher.
  download.is_one_students = level.is_one_students &&
                             (level.containers.size() <= 1 || (level.containers.contains("labs") &&
                                                               level.names.contains("histeq")));
  for (const std::string& name : level.names) {
    if (level.containers.contains(name) || is_program(name) || is_document(name) ||
        read_label(name, level.platform).student.platform != Platform::none)
      download.names.insert(name);
  }
  return download;
}

}  // namespace histeq::grade
