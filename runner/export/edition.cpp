#include "runner/export/edition.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "common/base/errors.hpp"
#include "common/base/kit.hpp"
#include "runner/check/checker.hpp"
#include "runner/grade/gradescope.hpp"
#include "runner/student_record.hpp"

namespace histeq {
namespace {

// Named, so that nothing else that an instructor keeps in the checkout is ever handed out.
constexpr std::array kParts{".clang-format", ".clangd",        ".devcontainer",
                            ".gitignore",    "CMakeLists.txt", "CMakePresets.json",
                            "LICENSE",       "benchmarks",     "cmake",
                            "common",        "docs",           "environment.yml",
                            "histeq",        "reference",      "report_template",
                            "runner"};

bool is_leftover(const fs::path& file) {
  const std::string name = file.filename();
  return name.starts_with('.') || name.starts_with('#') || name.ends_with('~') ||
         name.ends_with(".orig") || name.ends_with(".bak");
}

void add(Edition& edition, const fs::path& path) {
  if (!fs::exists(path))
    throw InputError("an export is made from a checkout of the kit, and there is no {}",
                     display(path));
  if (!fs::is_directory(path)) {
    edition[path.lexically_relative(kit::root())] = read_file(path);
    return;
  }
  for (const fs::directory_entry& entry : fs::directory_iterator(path)) {
    if (!is_leftover(entry) && !entry.is_symlink()) add(edition, entry);
  }
}

void add_lab(Edition& edition, const Lab& lab) {
  const fs::path folder = kit::root() / "labs" / lab.name;
  for (const fs::path& file : fs::directory_iterator(folder)) {
    const bool is_picture = file.extension() == ".svg" || file.extension() == ".png";
    if (is_picture || file.filename() == "README.md" || file.filename() == "lab.toml")
      add(edition, file);
  }
  for (const Stage& stage : lab.stages) {
    for (const fs::path& file : source_files(stage.file(false))) {
      if (!is_within(file, kit::root() / "labs"))
        throw InputError("{} includes {}, which is outside labs/", stage.id(), display(file));
      add(edition, file);
    }
  }
}

Edition kit_with_starters(const std::vector<Lab>& course) {
  Edition edition;
  for (const char* part : kParts) add(edition, kit::root() / part);
  for (const Lab& lab : course) add_lab(edition, lab);
  return edition;
}

std::string text_of(const char* name) { return read_file(kit::root() / "runner/export" / name); }

}  // namespace

Edition student_edition(const std::vector<Lab>& course) {
  std::vector<std::string> solved;
  for (const Stage& stage : select_stages(course, "")) {
    const bool is_begun = standing_of(stage) != Standing::not_started;
    if (is_begun && check_stage(stage, stage.file(false), {}).status == Status::passed)
      solved.push_back(display(stage.file(false)));
  }
  if (!solved.empty())
    throw InputError("these are answers, not starters: {}. Export from a fresh clone",
                     fmt::join(solved, ", "));
  Edition edition = kit_with_starters(course);
  edition["README.md"] = text_of("handout.md");
  return edition;
}

Edition gradescope_edition(const std::vector<Lab>& course, const std::string& lab) {
  Edition kit = kit_with_starters(course);
  for (const Stage& stage : select_stages(course, lab)) {
    for (const fs::path& file : source_files(stage.file(true))) add(kit, file);
  }
  Edition edition{{"setup.sh", text_of("setup.sh")},
                  {"run_autograder", text_of("run_autograder")},
                  {grade::AutograderSettings::kFile,
                   grade::AutograderSettings{lab, grade::random_seed()}.to_json()}};
  for (auto& [path, contents] : kit) {
    if (!path.starts_with("docs/")) edition["histeq/" + path] = std::move(contents);
  }
  return edition;
}

}  // namespace histeq
