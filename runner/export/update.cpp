#include "runner/export/update.hpp"

#include <algorithm>
#include <chrono>
#include <nlohmann/json.hpp>
#include <set>

#include "common/base/archive.hpp"
#include "common/base/errors.hpp"
#include "common/base/text.hpp"

namespace histeq {
namespace {

constexpr const char* kPackingList = "handout.json";
constexpr int kListFormat = 1;
constexpr std::size_t kMostHandoutBytes = std::size_t{256} << 20;

// In a student's folder, a file has the digest of each version that a handout has brought.
struct PackingList {
  int format = kListFormat;
  std::int64_t made = 0;
  std::map<std::string, std::set<std::string>> files;

  [[nodiscard]] bool has(const std::string& path, const std::string& contents) const {
    return files.contains(path) && files.at(path).contains(digest(contents));
  }

  [[nodiscard]] bool is_untouched(const fs::path& folder, const std::string& path) const {
    return fs::is_regular_file(fs::symlink_status(folder / path)) &&
           has(path, read_file(folder / path));
  }
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PackingList, format, made, files)

std::string list_text(const PackingList& list) { return nlohmann::json(list).dump(1) + "\n"; }

PackingList parse_list(const std::string& text, const fs::path& owner) try {
  const nlohmann::json json = nlohmann::json::parse(text);
  if (json.at("format") != kListFormat)
    throw InputError("{} is from a later release of histeq", display(owner));
  PackingList list = json;
  for (const auto& [name, versions] : list.files) {
    if (const fs::path path = name; path.is_absolute() || std::ranges::count(path, "..") > 0)
      throw InputError("{} lists {}, which leaves its folder", display(owner), name);
  }
  return list;
} catch (const nlohmann::json::exception& error) {
  throw InputError("the {} of {} is damaged: {}", kPackingList, display(owner), error.what());
}

// A zip file has everything in one folder.
Edition unzipped(const fs::path& handout) {
  Edition files;
  std::size_t bytes = 0;
  read_archive(handout, [&](const Member& member) {
    if (member.type != Member::Type::file || member.path.empty()) return;
    std::string contents = member.read(kMostHandoutBytes + 1 - bytes);
    bytes += contents.size();
    if (bytes > kMostHandoutBytes)
      throw InputError("{} unpacks to more than 256 MiB", display(handout));
    files[member.path.lexically_relative(*member.path.begin())] = std::move(contents);
  });
  return files;
}

std::pair<PackingList, Edition> read_handout(fs::path handout) {
  if (!fs::exists(handout)) throw InputError("there is no {}", display(handout));
  if (fs::exists(handout / "histeq" / kPackingList)) handout /= "histeq";
  const Edition zipped = fs::is_directory(handout) ? Edition() : unzipped(handout);
  const auto contents_of = [&](const std::string& path) {
    if (zipped.contains(path)) return zipped.at(path);
    if (fs::is_regular_file(handout / path)) return read_file(handout / path);
    throw InputError("{} is not a whole handout: it has no {}", display(handout), path);
  };
  const PackingList list = parse_list(contents_of(kPackingList), handout);
  Edition files;
  for (const auto& [path, versions] : list.files) {
    files[path] = contents_of(path);
    if (!list.has(path, files[path]))
      throw InputError("{} in {} was changed after it was exported", path, display(handout));
  }
  return {list, files};
}

fs::path write_beside(const fs::path& file, const std::string& contents) {
  fs::path copy = file.string() + ".new";
  if (fs::exists(copy) && read_file(copy) == contents) return copy;
  return write_under_new_name(file, {".new"},
                              [&](const fs::path& path) { write_file(path, contents); });
}

}  // namespace

void add_packing_list(Edition& edition) {
  using namespace std::chrono;
  PackingList list{.made =
                       duration_cast<milliseconds>(system_clock::now().time_since_epoch()).count()};
  for (const auto& [path, contents] : edition) list.files[path] = {digest(contents)};
  edition[kPackingList] = list_text(list);
}

Update update_from(const fs::path& handout, const fs::path& folder) {
  if (!fs::exists(folder / kPackingList)) {
    throw InputError(
        "{} did not come from a handout that can be updated. In a git clone, use git pull. "
        "Otherwise unzip the new handout elsewhere, and copy your own files into it",
        folder.string());
  }
  PackingList known = parse_list(read_file(folder / kPackingList), folder);
  const auto [brought, files] = read_handout(handout);
  Update update{.is_older = brought.made < known.made};
  for (const auto& [path, contents] : files) {
    const bool is_there = is_taken(folder / path);
    if (update.is_older && (is_there || !path.starts_with("labs/"))) continue;
    if (!is_there) {
      update.added.push_back(path);
    } else if (fs::is_regular_file(folder / path) && read_file(folder / path) == contents) {
      // It is as it should be.
    } else if (known.is_untouched(folder, path)) {
      update.replaced.push_back(path);
    } else if (!known.has(path, contents)) {
      update.kept[path] = write_beside(folder / path, contents);
    }
    known.files[path].insert(digest(contents));
  }
  // A student's stage may include any file of a lab, and a handout need not have every lab.
  for (const auto& [path, versions] : known.files) {
    if (!update.is_older && !files.contains(path) && !path.starts_with("labs/") &&
        known.is_untouched(folder, path))
      update.removed.push_back(path);
  }
  // The list goes first, so that an update which is cut short can be run again.
  known.made = std::max(known.made, brought.made);
  write_file(folder / kPackingList, list_text(known));
  for (const auto* paths : {&update.added, &update.replaced}) {
    for (const std::string& path : *paths) write_kit_file(folder / path, files.at(path));
  }
  for (const std::string& path : update.removed) fs::remove(folder / path);
  return update;
}

}  // namespace histeq
