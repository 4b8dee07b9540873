#include "runner/grade/intake.hpp"

#include <algorithm>

#include "common/base/errors.hpp"
#include "common/base/text.hpp"
#include "common/stage/compiler.hpp"
#include "runner/grade/download.hpp"
#include "runner/grade/inventory.hpp"
#include "runner/grade/names.hpp"

namespace histeq::grade {
namespace {

constexpr std::size_t kMebibyte = std::size_t{1} << 20;
constexpr std::size_t kMostArchiveBytes = 64 * kMebibyte;
constexpr std::size_t kMostUnpackedBytes = 256 * kMebibyte;
constexpr std::size_t kMostMembers = 10'000;
constexpr std::size_t kMostPathBytes = 1024;
constexpr unsigned kMostNesting = 3;
constexpr const char* kTooLarge = "is past the limit of 1 MiB";

fs::path joined(const fs::path& folder, const fs::path& rest) {
  return rest.empty() ? folder : folder.empty() ? rest : folder / rest;
}

// An archive does not say how its names are encoded, unless that is UTF-8.
std::optional<std::string> name_as_text(const std::string& bytes, const IntakeOptions& options) {
  const std::optional<std::string> text = decoded(bytes);
  return text || options.encoding.empty() ? text : decoded(bytes, options.encoding);
}

std::string escaped(const std::string& bytes) {
  std::string text;
  for (const unsigned char c : bytes)
    text += c < 0x80 ? std::string(1, c) : fmt::format("%{:02X}", c);
  return text;
}

Label label_of(const std::string& name, Platform platform, const IntakeOptions& options) {
  Label label = read_label(name, platform);
  const std::optional<std::string> text = name_as_text(label.student.name, options);
  if (!text) {
    throw InputError(
        "the name {} is not {} text. Say how such names are encoded, as in --encoding GBK",
        printable(escaped(name)), options.encoding.empty() ? "UTF-8" : options.encoding);
  }
  label.student.name = *text;
  return label;
}

// Gathers one student's files, within that student's limits.
class Gatherer {
 public:
  Gatherer(const GradingFolder& folder, const IntakeOptions& options)
      : folder_(&folder), options_(&options) {}

  // What is added next lies under this name of the download's.
  void begin(const std::string& name, const Label& label) {
    label_ = label;
    hand_in_.student = label.student;
    hand_in_.is_late |= label.is_late;
    if (std::tie(label.handed_in, label.upload) < std::tie(hand_in_.handed_in, latest_upload_))
      return;
    std::tie(hand_in_.handed_in, latest_upload_) = std::tie(label.handed_in, label.upload);
    hand_in_.origin = text_of(name);
  }

  HandIn finish(const std::set<std::string>& labs) {
    hand_in_.files = without_the_kits(std::move(hand_in_.files), labs);
    return std::move(hand_in_);
  }

  // `disk` is where the member lies, unless it is in an archive.
  void add(const Member& member, const fs::path& path, const fs::path& disk) {
    if (!hand_in_.refusal.empty()) return;
    try {
      take(member, path, disk, 0);
    } catch (const InputError& error) {
      hand_in_.files = {};
      hand_in_.refusal = printable(text_of(error.what()));
    }
  }

 private:
  [[nodiscard]] std::string text_of(const std::string& bytes) const {
    return name_as_text(bytes, *options_).value_or(escaped(bytes));
  }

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
    } else {
      take_file(member, path, !disk.empty());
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

  // A header may have any name, so all text is kept.
  void take_file(const Member& member, const fs::path& path, bool is_on_disk) {
    const bool is_small = member.bytes <= kMostSourceBytes;
    const std::string bytes = is_small ? member.read(kMostSourceBytes + 1) : "";
    HandedFile file{.upload = label_.upload,
                    .modified = member.modified,
                    .problem = is_small ? problem_with_source(bytes) : kTooLarge,
                    .attempt = label_.handed_in};
    for (const fs::path& part : path) file.path /= text_of(part);
    // A member of an archive has been charged what its header claims.
    const std::size_t claimed = std::min<std::uintmax_t>(member.bytes, bytes.size());
    charge(is_on_disk && file.problem.empty() ? bytes.size() : bytes.size() - claimed);
    if (file.problem.empty()) file.contents = folder_->keep(plain_source(bytes));
    hand_in_.files.push_back(std::move(file));
  }

  const GradingFolder* folder_;
  const IntakeOptions* options_;
  HandIn hand_in_;
  Label label_;
  std::uint64_t latest_upload_ = 0;
  std::size_t members_ = 0;
  std::size_t unpacked_ = 0;
};

}  // namespace

std::string plain_source(std::string_view bytes) {
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  return replace_all(bytes, "\r\n", "\n");
}

std::string problem_with_source(std::string_view bytes) {
  if (bytes.size() > kMostSourceBytes) return kTooLarge;
  return bytes.find('\0') == std::string::npos ? "" : kNotUtf8;
}

HandIn take_in_one(const fs::path& path, const GradingFolder& folder,
                   const IntakeOptions& options) {
  const std::string name = fs::canonical(path).filename();
  Gatherer gatherer(folder, options);
  gatherer.begin(name, label_of(name, platform_of({name}), options));
  const bool on_disk = fs::is_directory(path);
  read_download(path, [&](const Member& member) {
    gatherer.add(member, member.path.lexically_normal(), on_disk ? path / member.path : "");
  });
  return gatherer.finish(lab_folders());
}

std::vector<HandIn> take_in_class(const fs::path& download, const Lab& lab,
                                  const GradingFolder& folder, const IntakeOptions& options) {
  const Download found = survey(download, lab, options.known);
  if (found.is_one_students) return {take_in_one(found.source, folder, options)};
  if (found.names.empty())
    throw InputError("{} holds no student's folder or archive", display(download));

  std::map<std::string, Label> labels;
  for (const std::string& name : found.names)
    labels[name] = label_of(name, found.platform, options);
  std::map<Student, Gatherer> students;
  const bool on_disk = fs::is_directory(found.source);
  read_download(found.source, [&](const Member& member) {
    const auto [name, rest] = found.owner_of(member.path);
    if (name.empty()) return;
    const Label& label = labels.at(name);
    Gatherer& gatherer = students.try_emplace(label.student, folder, options).first->second;
    gatherer.begin(name, label);
    gatherer.add(member, joined(label.own_name, rest), on_disk ? found.source / name : "");
  });
  const std::set<std::string> labs = lab_folders();
  std::vector<HandIn> hand_ins;
  for (auto& [student, gatherer] : students) hand_ins.push_back(gatherer.finish(labs));
  return hand_ins;
}

}  // namespace histeq::grade
