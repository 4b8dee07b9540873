#include "runner/grade/owners.hpp"

#include <algorithm>
#include <array>
#include <regex>
#include <set>
#include <span>

#include "common/base/text.hpp"

namespace histeq::grade {
namespace {

constexpr std::array kArchives{".zip", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz",
                               ".tar", ".7z",     ".rar", ".gz"};
constexpr std::array kPrograms{".cu", ".cu.txt", ".cpp",
                               ".cc", ".cxx",    ".c"};  // Notepad adds .txt.
constexpr std::array kDocuments{".pdf", ".doc", ".docx", ".odt", ".rtf", ".ipynb", ".url"};

std::size_t suffix_length(const std::string& name, std::span<const char* const> suffixes) {
  for (const std::string_view suffix : suffixes) {
    if (lower_case(name).ends_with(suffix)) return suffix.size();
  }
  return 0;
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

// The number is a team's where the name is, and the default team has none.
std::optional<Label> read_moodle(const std::string& name) {
  static const std::regex pattern(R"((.*?)(?:_(\d+))?_assignsubmission_[a-z]+_?(.*))");
  std::smatch parts;
  if (!std::regex_match(name, parts, pattern)) return std::nullopt;
  return Label{{parts[1], parts[2], Platform::moodle}, parts[3]};
}

// As in "123-456 - Ann Lee - Oct 1, 2023 1159 PM", which a file's own name may follow.
std::optional<Label> read_brightspace(const std::string& name) {
  static const std::regex pattern(R"((\d+-\d+) - (.+?) - ((?:(?! - ).)*\d{4}.*?)(?: - (.+))?)");
  static const std::regex clock(R"( (\d\d?)[_:]?(\d\d)( [AP]M)?$)");
  std::smatch parts;
  if (!std::regex_match(name, parts, pattern)) return std::nullopt;
  const std::string date = replace_all(replace_all(parts.str(3), ",", ""), "\u202f", " ");
  const std::optional<std::time_t> time =
      time_in(std::regex_replace(date, clock, " $1:$2$3"),
              {"%b %d %Y %I:%M %p", "%d %b %Y %I:%M %p", "%b %d %Y %H:%M", "%d %b %Y %H:%M"});
  // Where the date cannot be read, attempts stay apart as folders, and none is taken for the
  // latest.
  return Label{.student = {parts[2], parts[1], Platform::brightspace},
               .own_name = time ? parts.str(4) : parts.str(3) + "/" + parts.str(4),
               .handed_in = time.value_or(0)};
}

// cs_1_20231001_ann.zip looks like Canvas's. But there each upload has a number of its own, which
// is no date, and students do not all share a name.
bool are_canvas_names(const std::vector<std::string>& names) {
  std::set<std::string> people;
  std::set<std::string> ids;
  std::set<std::uint64_t> uploads;
  std::size_t matches = 0;
  std::size_t dates = 0;
  for (const std::string& name : names) {
    const std::optional<Label> label = read_canvas(name);
    if (!label) continue;
    if (label->upload != 0 && !uploads.insert(label->upload).second) return false;
    people.insert(label->student.name);
    ids.insert(label->student.id);
    ++matches;
    const std::string upload = std::to_string(label->upload);
    dates += upload.size() == 8 && upload.starts_with("20") && time_in(upload, {"%Y%m%d"}) ? 1 : 0;
  }
  const bool is_a_prefix =
      people.size() == 1 && (ids.size() > 1 || std::ranges::count_if(names, is_archive) > 1);
  return 2 * matches > names.size() && dates < matches && !is_a_prefix;
}

}  // namespace

bool is_archive(const fs::path& path) { return suffix_length(path.filename(), kArchives) > 0; }

bool is_program(const fs::path& path) { return suffix_length(path.filename(), kPrograms) > 0; }

bool is_document(const fs::path& path) { return suffix_length(path.filename(), kDocuments) > 0; }

bool is_litter(const fs::path& path) {
  return std::ranges::any_of(path, [](const std::string& part) {
    return part == "__MACOSX" || (part.starts_with('.') && part != "." && part != "..");
  });
}

std::optional<std::time_t> time_in(const std::string& text,
                                   std::initializer_list<const char*> formats) {
  for (const char* format : formats) {
    std::tm fields{};
    const char* end = strptime(text.c_str(), format, &fields);
    if (end != nullptr && *end == '\0') return timegm(&fields);
  }
  return std::nullopt;
}

Platform platform_of(const std::vector<std::string>& names) {
  const auto any = [&](auto read) {
    return std::ranges::any_of(names,
                               [&](const std::string& name) { return read(name).has_value(); });
  };
  if (any(read_moodle)) return Platform::moodle;
  if (any(read_brightspace)) return Platform::brightspace;
  return are_canvas_names(names) ? Platform::canvas : Platform::none;
}

Label read_label(const std::string& name, Platform platform) {
  const std::optional<Label> label = platform == Platform::canvas        ? read_canvas(name)
                                     : platform == Platform::moodle      ? read_moodle(name)
                                     : platform == Platform::brightspace ? read_brightspace(name)
                                                                         : std::nullopt;
  const std::size_t suffix = suffix_length(name, kArchives) + suffix_length(name, kPrograms) +
                             suffix_length(name, kDocuments);
  return label.value_or(Label{{name.substr(0, name.size() - suffix)}, name});
}

}  // namespace histeq::grade
