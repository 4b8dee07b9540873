#include "runner/grade/intake.hpp"

#include <algorithm>

#include "common/base/archive.hpp"
#include "common/base/errors.hpp"
#include "common/base/text.hpp"
#include "common/stage/compiler.hpp"

namespace histeq::grade {
namespace {

constexpr std::size_t kMebibyte = std::size_t{1} << 20;
constexpr std::size_t kMostArchiveBytes = 64 * kMebibyte;
constexpr std::size_t kMostUnpackedBytes = 256 * kMebibyte;
constexpr std::size_t kMostMembers = 10'000;
constexpr std::size_t kMostPathBytes = 1024;
constexpr unsigned kMostNesting = 3;

bool is_litter(const fs::path& path) {
  return std::ranges::any_of(path, [](const std::string& part) {
    return part == "__MACOSX" || (part.starts_with('.') && part != "." && part != "..");
  });
}

fs::path joined(const fs::path& folder, const fs::path& rest) {
  return rest.empty() ? folder : folder.empty() ? rest : folder / rest;
}

// The first part of a path, and the rest.
std::pair<std::string, fs::path> split_first(const fs::path& path) {
  std::pair<std::string, fs::path> parts;
  for (const fs::path& part : path) {
    if (part == "." || part.empty() || (part == "/" && parts.first.empty())) continue;
    if (parts.first.empty()) {
      parts.first = part.string().substr(0, kMostPathBytes);
    } else {
      parts.second /= part;
    }
  }
  return parts;
}

// Gathers one student's files, within that student's limits.
class Gatherer {
 public:
  explicit Gatherer(const GradingFolder& folder) : folder_(&folder) {}

  HandIn hand_in;

  // `disk` is where the member lies, unless it is in an archive.
  void add(const Member& member, const fs::path& path, std::uint64_t upload, const fs::path& disk) {
    if (!hand_in.refusal.empty()) return;
    upload_ = upload;
    try {
      take(member, path, disk, 0);
    } catch (const InputError& error) {
      hand_in.files = {};
      hand_in.refusal = printable(error.what());
    }
  }

 private:
  void charge(std::uintmax_t bytes) {
    if (bytes > kMostUnpackedBytes - unpacked_)
      throw InputError("it unpacks to more than {} MiB", kMostUnpackedBytes / kMebibyte);
    unpacked_ += bytes;
  }

  void take(const Member& member, const fs::path& path, const fs::path& disk, unsigned nesting) {
    if (++members_ > kMostMembers) throw InputError("it holds more than {} files", kMostMembers);
    if (path.native().size() > kMostPathBytes)
      throw InputError("it holds a path of more than {} bytes", kMostPathBytes);
    if (member.path.is_absolute() || std::ranges::count(member.path, "..") > 0)
      throw InputError("the path {} leaves its folder", member.path.string());
    // Skipping a member of a compressed archive is as much work as reading it.
    if (disk.empty()) charge(member.bytes);
    if (is_litter(path)) return;
    if (member.type == Member::Type::link)
      throw InputError("{} is a link or a special file", path.string());
    if (member.type == Member::Type::folder) {
      if (disk.empty()) return;
      read_folder(disk, [&](const Member& child) {
        take(child, joined(path, child.path), disk / child.path, nesting);
      });
    } else if (is_archive(path)) {
      take_archive(member, path, nesting);
    } else if (is_source(path)) {
      take_source(member, path);
    }
  }

  void take_archive(const Member& member, const fs::path& path, unsigned nesting) {
    if (nesting == kMostNesting)
      throw InputError("{} lies within {} other archives", path.string(), nesting);
    const std::string bytes =
        member.bytes > kMostArchiveBytes ? "" : member.read(kMostArchiveBytes + 1);
    if (std::max<std::uintmax_t>(member.bytes, bytes.size()) > kMostArchiveBytes)
      throw InputError("{} is larger than {} MiB", path.string(), kMostArchiveBytes / kMebibyte);
    charge(bytes.size());
    read_archive_bytes(bytes, [&](const Member& child) {
      take(child, (path / child.path).lexically_normal(), {}, nesting + 1);
    });
  }

  void take_source(const Member& member, const fs::path& path) {
    const std::string bytes = member.read(kMostSourceBytes + 1);
    charge(bytes.size());
    HandedFile file{path, upload_, member.modified, "", ""};
    if (bytes.size() > kMostSourceBytes) {
      file.problem = "is past the limit of 1 MiB";
    } else if (bytes.find('\0') != std::string::npos) {
      file.problem = "is not UTF-8 text; it may have been saved as UTF-16";
    } else {
      file.contents = folder_->keep(plain_source(bytes));
    }
    hand_in.files.push_back(std::move(file));
  }

  const GradingFolder* folder_;
  std::uint64_t upload_ = 0;
  std::size_t members_ = 0;
  std::size_t unpacked_ = 0;
};

void read_download(const fs::path& download, const MemberVisitor& visit) {
  if (!fs::exists(download)) throw InputError("there is no {}", display(download));
  try {
    (fs::is_directory(download) ? read_folder : read_archive)(download, visit);
  } catch (const InputError& error) {
    throw InputError("{}: {}", display(download), error.what());
  }
}

// The names at one level of a download.
struct Level {
  std::set<std::string> names;
  std::set<std::string> containers;

  void add(const fs::path& path, Member::Type type) {
    const auto [first, rest] = split_first(path);
    if (first.empty() || is_litter(first)) return;
    names.insert(first);
    if (!rest.empty() || type != Member::Type::file || is_archive(first)) containers.insert(first);
  }

  [[nodiscard]] Platform platform() const { return platform_of({names.begin(), names.end()}); }

  [[nodiscard]] bool is_one_students(const Lab& lab) const {
    const auto has_file = [&](const Stage& stage) { return names.contains(stage.name + ".cu"); };
    return containers.contains(lab.name) || containers.contains("labs") ||
           (containers.empty() && std::ranges::any_of(lab.stages, has_file));
  }
};

// What lies at the top of a download; or, with `inside`, in an archive's folder of that name.
Level list(const fs::path& download, const std::string& inside = "") {
  Level level;
  read_download(download, [&](const Member& member) {
    const auto [first, rest] = split_first(member.path);
    if (inside.empty() || first == inside)
      level.add(inside.empty() ? member.path : rest, member.type);
  });
  return level;
}

// A download may lie in a folder of its own, and a folder of students may have been packed whole.
std::pair<fs::path, std::string> unwrap(const fs::path& download, const Level& top,
                                        const Lab& lab) {
  if (top.containers.size() != 1 || top.platform() != Platform::none) return {download, ""};
  const std::string& only = *top.containers.begin();
  if (!fs::is_directory(download)) {
    const Level inner = list(download, only);
    const bool is_a_class = inner.platform() != Platform::none ||
                            (inner.containers.size() > 1 && !inner.is_one_students(lab));
    return {download, is_a_class ? only : ""};
  }
  try {
    if (list(download / only).platform() != Platform::none) return {download / only, ""};
  } catch (const InputError&) {
    return {download, ""};  // One student's, and refused with its cause when it is read.
  }
  return {download, ""};
}

}  // namespace

std::string plain_source(std::string_view bytes) {
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  return replace_all(bytes, "\r\n", "\n");
}

HandIn take_in_one(const fs::path& path, const GradingFolder& folder) {
  Gatherer gatherer(folder);
  gatherer.hand_in.student = read_label(fs::canonical(path).filename(), Platform::none).student;
  const bool on_disk = fs::is_directory(path);
  read_download(path, [&](const Member& member) {
    gatherer.add(member, member.path.lexically_normal(), 0, on_disk ? path / member.path : "");
  });
  return std::move(gatherer.hand_in);
}

std::vector<HandIn> take_in_class(const fs::path& download, const Lab& lab,
                                  const GradingFolder& folder) {
  const auto unwrapped = unwrap(download, list(download), lab);
  const fs::path& source = unwrapped.first;
  const std::string& wrapper = unwrapped.second;
  const Level level = list(source, wrapper);
  const Platform platform = level.platform();
  if (platform == Platform::none && level.is_one_students(lab) && level.containers.size() <= 1)
    return {take_in_one(source, folder)};

  std::map<Student, Gatherer> students;
  const bool on_disk = fs::is_directory(source);
  read_download(source, [&](const Member& member) {
    auto [name, rest] = split_first(member.path);
    if (!wrapper.empty()) std::tie(name, rest) = split_first(name == wrapper ? rest : "");
    if (!level.names.contains(name)) return;
    const Label label = read_label(name, platform);
    if (label.student.platform == Platform::none && !level.containers.contains(name) &&
        !is_source(name))
      return;
    Gatherer& gatherer = students.try_emplace(label.student, folder).first->second;
    gatherer.hand_in.student = label.student;
    gatherer.hand_in.is_late |= label.is_late;
    gatherer.add(member, joined(label.own_name, rest), label.upload, on_disk ? source / name : "");
  });
  if (students.empty())
    throw InputError("{} holds no student's folder or archive", display(download));
  std::vector<HandIn> hand_ins;
  for (auto& [student, gatherer] : students) hand_ins.push_back(std::move(gatherer.hand_in));
  return hand_ins;
}

}  // namespace histeq::grade
