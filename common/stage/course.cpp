#include "common/stage/course.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <sstream>

#include "common/base/errors.hpp"
#include "common/base/kit.hpp"

namespace histeq {
namespace {

template <class Named>
std::string names_of(const std::vector<Named>& things) {
  std::vector<std::string> names;
  for (const Named& thing : things) names.push_back(thing.name);
  return fmt::format("{}", fmt::join(names, ", "));
}

const Lab* find_lab(const std::vector<Lab>& course, const std::string& text) {
  const auto found = std::ranges::find_if(course, [&](const Lab& lab) {
    return lab.name == text || lab.name.starts_with(text + "_") ||
           lab.name.starts_with("0" + text + "_");
  });
  return found == course.end() ? nullptr : &*found;
}

const Lab& require_lab(const std::vector<Lab>& course, const std::string& text) {
  if (const Lab* lab = find_lab(course, text)) return *lab;
  throw InputError("there is no lab '{}'; there are {}", text, names_of(course));
}

}  // namespace

fs::path Stage::file(bool solution) const {
  if (solution && !fs::is_directory(kit::root() / "solutions"))
    throw InputError("this needs the solutions, and the student edition has none");
  return kit::root() / (solution ? "solutions" : "labs") / lab / (name + ".cu");
}

bool Stage::supports(unsigned block_size) const {
  return std::ranges::count(blocks, block_size) > 0;
}

void Stage::require_block(unsigned block_size) const {
  if (!supports(block_size))
    throw InputError("{} runs with {} threads a block", id(), fmt::join(blocks, ", "));
}

const Stage* previous_stage(const std::vector<Stage>& all, const Stage& stage) {
  const Stage* found = nullptr;
  for (const Stage& other : all) {
    if (other.id() == stage.id()) break;
    if (other.kind == stage.kind) found = &other;
  }
  return found;
}

std::vector<Lab> read_course() {
  const fs::path folder = kit::root() / "labs";
  if (!fs::is_directory(folder)) throw InputError("there is no folder {}", display(folder));
  std::vector<Lab> course;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (fs::exists(entry.path() / "lab.toml"))
      course.push_back(read_lab(entry.path() / "lab.toml"));
  }
  std::ranges::sort(course, {}, &Lab::name);
  return course;
}

std::vector<Stage> select_stages(const std::vector<Lab>& course, const std::string& selector) {
  if (selector.empty()) {
    std::vector<Stage> all;
    for (const Lab& lab : course) all.insert(all.end(), lab.stages.begin(), lab.stages.end());
    return all;
  }
  fs::path path = selector;
  if (!path.has_filename()) path = path.parent_path();
  // Solutions mirror the labs, and checking the student's file in their place would mislead.
  if (std::ranges::find(path, "solutions") != path.end()) {
    throw InputError("name the stage as LAB/STAGE, and add --solutions to use its solution");
  }
  if (const Lab* lab = find_lab(course, path.filename())) return lab->stages;

  const std::string lab_name = (path.has_parent_path() ? path.parent_path() : path).filename();
  const Lab* lab = &require_lab(course, lab_name);
  const auto stage = std::ranges::find(lab->stages, path.stem().string(), &Stage::name);
  if (stage == lab->stages.end()) {
    throw InputError("{} has no stage '{}'; it has {}", lab->name, path.stem().string(),
                     names_of(lab->stages));
  }
  return {*stage};
}

std::vector<Stage> stages_of_kind(const std::vector<Lab>& course, std::string_view kind) {
  std::vector<Stage> stages = select_stages(course, "");
  std::erase_if(stages, [&](const Stage& stage) { return stage.kind != kind; });
  if (stages.empty())
    throw InputError("this needs a stage of the kind '{}', and no lab here has one", kind);
  return stages;
}

std::vector<Lab> select_labs(const std::vector<Lab>& course, const std::string& list) {
  std::set<const Lab*> chosen;
  std::istringstream items(list);
  for (std::string item; std::getline(items >> std::ws, item, ',');) {
    const std::size_t dash = find_lab(course, item) == nullptr ? item.find('-') : std::string::npos;
    const Lab* first = &require_lab(course, item.substr(0, dash));
    const Lab* last =
        dash == std::string::npos ? first : &require_lab(course, item.substr(dash + 1));
    if (last < first) throw InputError("the range {} runs backwards", item);
    while (first <= last) chosen.insert(first++);
  }
  std::vector<Lab> labs;
  for (const Lab* lab : chosen) labs.push_back(*lab);
  if (labs.empty()) throw InputError("name some labs, as in FIRST-LAST,LAB");
  return labs;
}

Lab select_lab(const std::vector<Lab>& course, const std::string& selector) {
  return *find_lab(course, select_stages(course, selector).front().lab);
}

Stage select_stage(const std::vector<Lab>& course, const std::string& selector) {
  const std::vector<Stage> stages = select_stages(course, selector);
  if (stages.size() != 1) throw InputError("name one stage, as in {}", stages.at(0).short_id());
  return stages.front();
}

}  // namespace histeq
