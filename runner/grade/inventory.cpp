#include "runner/grade/inventory.hpp"

#include <algorithm>
#include <regex>

#include "common/base/text.hpp"
#include "common/stage/compiler.hpp"

namespace histeq::grade {
namespace {

// A zip file's times are even numbers of seconds.
constexpr std::time_t kClockSlack = 2;

struct Original {
  fs::path path;
  std::vector<int> copies;
};

// Notepad adds .txt.
std::string plain_name(const fs::path& part) {
  return replace_all(replace_all(lower_case(part), ".cu.txt", ".cu"), ".md.txt", ".md");
}

// Folders such as section-1 and section-2 are no copies of each other.
Original original_of(const fs::path& path) {
  static const std::regex numbered(
      R"((.+?)(?:-(\d{1,3})(?=\.)| ?\((\d{1,3})\))?((?:\.[a-z0-9]{1,4}){0,2}))");
  Original original;
  for (const fs::path& part : path) {
    const std::string name = plain_name(part);
    std::smatch submissions;
    const bool matches = std::regex_match(name, submissions, numbered);
    original.path /= matches ? submissions.str(1) + submissions.str(4) : name;
    original.copies.push_back(std::stoi("0" + submissions.str(2) + submissions.str(3)));
  }
  return original;
}

fs::path place_of(const HandedFile& file) { return original_of(file.path).path.parent_path(); }

fs::path common_folder(const Candidates& files) {
  fs::path common = place_of(*files.front());
  for (const HandedFile* file : files) {
    while (!is_within(place_of(*file), common)) common = common.parent_path();
  }
  return common;
}

// Less is better: where the kit keeps a stage, the top, any folder of the lab's name, elsewhere.
int rank_of_place(const fs::path& place, const fs::path& common, const std::string& lab) {
  if (place == common) return common.filename() == lab ? 0 : 2;
  if (place == common / lab || place == common / "labs" / lab) return 1;
  return place.filename() == lab ? 3 : 4;
}

}  // namespace

void prefer(Candidates& files, const std::function<bool(const HandedFile&)>& holds) {
  const auto fails = [&](const HandedFile* file) { return !holds(*file); };
  if (!std::ranges::all_of(files, fails)) std::erase_if(files, fails);
}

fs::path original_path(const fs::path& path) { return original_of(path).path; }

std::set<std::string> lab_folders() {
  std::set<std::string> names;
  for (const Lab& lab : read_course()) names.insert(lower_case(lab.name));
  return names;
}

std::vector<HandedFile> without_the_kits(std::vector<HandedFile> files,
                                         const std::set<std::string>& labs) {
  std::set<fs::path> kits_folders;
  for (const HandedFile& file : files) {
    fs::path above;
    for (const fs::path& part : fs::path(lower_case(file.path))) {
      if (!labs.contains(part)) {
        above /= part;
        continue;
      }
      if (above.filename() != "labs") break;
      for (const char* name : {"benchmarks", "build", "cmake", "common", "docs", "library",
                               "reference", "report_template", "runner", "solutions", "tests"})
        kits_folders.insert(above.parent_path() / name);
      break;
    }
  }
  std::erase_if(files, [&](const HandedFile& file) {
    fs::path above;
    return std::ranges::any_of(fs::path(lower_case(file.path)), [&](const fs::path& part) {
      return kits_folders.contains(above /= part);
    });
  });
  return files;
}

Inventory::Inventory(const std::vector<HandedFile>& files, const GradingFolder& folder,
                     const std::string& lab, const std::set<std::string>& labs)
    : lab_(lower_case(lab)), labs_(labs) {
  for (const HandedFile& file : files) {
    by_original_name_[original_path(file.path.filename())].push_back(&file);
    if (!file.problem.empty()) continue;
    for (const fs::path name : quoted_includes(folder.kept(file.contents)))
      included_.insert(name.filename());
  }
  for (const HandedFile& file : files) {
    if (!is_for_another_lab(file) && !included_.contains(file.path.filename()))
      free_.push_back(&file);
  }
}

Candidates Inventory::named(const std::string& name) const {
  if (name.size() > 255) return {};
  Candidates found;
  for (const std::string& key : std::set<std::string>{plain_name(name), original_path(name)}) {
    const auto copies = by_original_name_.find(key);
    if (copies == by_original_name_.end()) continue;
    std::ranges::copy_if(copies->second, std::back_inserter(found), [&](const HandedFile* file) {
      const std::string own = file->path.filename();
      const bool is_respelt = plain_name(own) == plain_name(name);
      return is_respelt || (key == plain_name(name) && !included_.contains(own));
    });
  }
  return found;
}

bool Inventory::is_for_another_lab(const HandedFile& file) const {
  for (const fs::path& folder : place_of(file)) {
    if (labs_.contains(folder)) return folder != lab_;
  }
  return false;
}

Pick Inventory::pick(const Candidates& files, const std::string& name) const {
  Candidates latest = files;
  const std::int64_t attempt = std::ranges::max(files, {}, &HandedFile::attempt)->attempt;
  prefer(latest, [&](const HandedFile& file) { return file.attempt == attempt; });
  const fs::path common = common_folder(latest);
  const auto rank = [&](const HandedFile* file) {
    return rank_of_place(place_of(*file), common, lab_);
  };
  const auto order = [&](const HandedFile* file) {
    return std::tuple(-rank(file), file->upload, original_of(file->path).copies,
                      file->path.filename() == name, file->modified);
  };
  Pick pick{std::ranges::max(latest, {}, order)};
  const HandedFile& best = *pick.file;
  const Original original = original_of(best.path);
  for (const HandedFile* file : files) {
    if (file->contents == best.contents) continue;
    const Original other = original_of(file->path);
    const bool is_same_file = other.path == original.path;
    const bool came_first =
        file->attempt < attempt || (is_same_file && other.copies != original.copies);
    const bool is_older = (is_same_file && file->upload < best.upload) ||
                          (came_first && file->modified <= best.modified + kClockSlack);
    if (is_older) continue;
    pick.rivals.push_back(file);
    pick.is_a_guess |= file->attempt == attempt && !is_same_file && rank(file) == rank(&best);
  }
  return pick;
}

}  // namespace histeq::grade
