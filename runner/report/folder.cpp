#include "runner/report/folder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>

#include "runner/report/template.hpp"

namespace histeq::report {
namespace {

constexpr const char* kList = ".generated";
constexpr Seconds kProgramLimit{300};

std::size_t hash_of(const std::string& contents) { return std::hash<std::string>{}(contents); }

}  // namespace

Finished run_in(const fs::path& folder, const Command& command) {
  Command words{"env",    "-C",
                folder,   "LC_ALL=C.UTF-8",
                "TZ=UTC", fmt::format("SOURCE_DATE_EPOCH={}", kFixedDate)};
  words.insert(words.end(), command.begin(), command.end());
  return run(words, kProgramLimit);
}

void write_keeping_earlier(const fs::path& path, std::string_view contents) {
  if (fs::exists(path)) {
    if (read_file(path) == contents) return;
    const fs::path aside = set_aside(path, "-earlier");
    fmt::print("Kept the earlier {} as {}.\n", display(path), display(aside));
  }
  write_file(path, contents);
}

Folder::Folder(fs::path path) : path_(std::move(path)) {
  std::ifstream list(path_ / kList);
  std::size_t hash = 0;
  for (std::string name; list >> hash >> name;) hashes_[name] = hash;
}

bool Folder::is_untouched(const std::string& name) const {
  return hashes_.contains(name) && fs::is_regular_file(path_ / name) &&
         hash_of(read_file(path_ / name)) == hashes_.at(name);
}

void Folder::write(const Files& files) {
  for (const auto& [name, contents] : files) {
    (is_untouched(name) ? write_file : write_keeping_earlier)(path_ / name, contents);
    hashes_[name] = hash_of(contents);
    written_.push_back(name);
  }
  save_list();
}

void Folder::remove_stale_figures() {
  for (const fs::path& file : files_in(path_ / "figures", ".svg")) {
    const std::string name = "figures/" + file.filename().string();
    if (std::ranges::count(written_, name) > 0 || !is_untouched(name)) continue;
    fs::remove(file);
    hashes_.erase(name);
  }
  save_list();
}

void Folder::save_list() const {
  std::string list;
  for (const auto& [name, hash] : hashes_) list += fmt::format("{} {}\n", hash, name);
  write_file(path_ / kList, list);
}

}  // namespace histeq::report
