#include "runner/export/edition.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "common/base/errors.hpp"
#include "common/base/kit.hpp"
#include "runner/check/checker.hpp"
#include "runner/check/student_record.hpp"
#include "runner/export/update.hpp"
#include "runner/grade/gradescope.hpp"

namespace histeq {
namespace {

// Named, so that nothing else that an instructor keeps in the checkout is ever handed out.
constexpr std::array kFiles{".clang-format", ".clangd",         ".devcontainer/devcontainer.json",
                            ".gitignore",    "CMakeLists.txt",  "CMakePresets.json",
                            "LICENSE",       "environment.yml", "histeq"};
constexpr std::array kCodeFolders{"benchmarks", "cmake", "common", "reference", "runner"};
constexpr std::array kCodeTypes{".cmake", ".cpp", ".cu", ".cuh", ".hpp", ".sh"};
constexpr std::array kPages{"adding-a-lab.md", "architecture.md", "arithmetic.md", "colab.ipynb",
                            "commands.md",     "decisions.md",    "equalize.md",   "gradebooks.md",
                            "grading.md",      "hand-ins.md",     "installing.md", "instructors.md",
                            "library.md",      "platforms.md",    "report.md",     "results.md",
                            "run.md",          "simulator.md",    "students.md"};

bool is_leftover(const fs::path& file) {
  const std::string name = file.filename();
  return name.starts_with('.') || name.starts_with('#') || name.ends_with('~') ||
         name.ends_with(".orig") || name.ends_with(".bak");
}

bool is_code(const fs::path& file) {
  return file.filename() == "CMakeLists.txt" ||
         std::ranges::count(kCodeTypes, file.extension()) > 0 ||
         (file.parent_path().filename() == "results" && file.extension() == ".json");
}

bool is_template(const fs::path& file) {
  constexpr std::array kTypes{".css", ".gp", ".html", ".lua", ".md", ".rels", ".toml", ".xml"};
  return std::ranges::count(kTypes, file.extension()) > 0;
}

bool is_in_course(const fs::path& path) {
  const fs::path folder = *path.lexically_relative(kit::root()).begin();
  return folder == "labs" || folder == "solutions";
}

void add(Edition& edition, const fs::path& path, bool (*is_wanted)(const fs::path&) = nullptr) {
  if (!fs::exists(path))
    throw InputError("an export is made from a checkout of the kit, and there is no {}",
                     display(path));
  if (!fs::is_directory(path)) {
    if (is_wanted == nullptr || is_wanted(path))
      edition[path.lexically_relative(is_in_course(path) ? kit::root() : kit::home())] =
          read_file(path);
    return;
  }
  for (const fs::directory_entry& entry : fs::directory_iterator(path)) {
    if (!is_leftover(entry) && !entry.is_symlink()) add(edition, entry, is_wanted);
  }
}

// With the pictures that it shows from its own folder.
void add_page(Edition& edition, const fs::path& page) {
  if (!fs::exists(page)) return;
  add(edition, page);
  const std::string text = read_file(page);
  for (const fs::path& file : fs::recursive_directory_iterator(page.parent_path())) {
    const bool is_picture = file.extension() == ".svg" || file.extension() == ".png";
    const std::string link = file.lexically_relative(page.parent_path());
    const auto stands_after = [&](const char* opening) {
      return text.find(opening + link) != std::string::npos;
    };
    if (is_picture && std::ranges::any_of(std::array{"](", "](./", "src=\""}, stands_after))
      add(edition, file);
  }
}

void add_lab(Edition& edition, const Lab& lab) {
  const fs::path folder = kit::root() / "labs" / lab.name;
  add(edition, folder / "lab.toml");
  add_page(edition, folder / "README.md");
  for (const Stage& stage : lab.stages) {
    std::set<fs::path> files = source_files(stage.file(false));
    if (const Kind& kind = find_kind(stage.kind); !kind.file.empty()) {
      files.merge(source_files(kind.file));
      for (const fs::path& peer : peer_files(kind)) files.merge(source_files(peer));
    }
    for (const fs::path& file : files) {
      if (!is_within(file, kit::root() / "labs"))
        throw InputError("{} includes {}, which is outside labs/", stage.id(), display(file));
      add(edition, file);
    }
  }
}

Edition kit_with_starters(const std::vector<Lab>& labs) {
  Edition edition;
  for (const char* file : kFiles) add(edition, kit::home() / file);
  for (const char* folder : kCodeFolders) add(edition, kit::home() / folder, is_code);
  add(edition, kit::home() / "report_template", is_template);
  for (const Lab& lab : labs) add_lab(edition, lab);
  return edition;
}

std::string text_of(const char* name) { return read_file(kit::home() / "runner/export" / name); }

void require_unsolved_starters(const std::vector<Lab>& labs) {
  std::vector<std::string> solved;
  for (const Stage& stage : select_stages(labs, "")) {
    const bool is_begun = standing_of(stage) != Standing::not_started;
    if (is_begun && check_stage(stage, stage.file(false), {}).status == Status::passed)
      solved.push_back(display(stage.file(false)));
  }
  if (!solved.empty())
    throw InputError("these are answers, not starters: {}. Export from a fresh clone",
                     fmt::join(solved, ", "));
}

// For labs that are not released yet too. Right answers earn marks whatever the technique, so one
// stage of each kind settles it.
void require_no_answers(const Edition& edition) {
  std::map<std::string, Stage> by_kind;
  for (const Stage& stage : select_stages(read_course(), "")) by_kind.emplace(stage.kind, stage);
  for (const auto& [path, contents] : edition) {
    const fs::path file = kit::home() / path;
    if (path.starts_with("labs/") || (file.extension() != ".cu" && file.extension() != ".cuh") ||
        path.starts_with("common/include/"))
      continue;
    for (const auto& [kind, stage] : by_kind) {
      if (contents.find("void " + kind + "(") == std::string::npos) continue;
      const Status status = check_stage(stage, file, {.only_block = stage.block}).status;
      if (status == Status::passed || status == Status::wrong_technique)
        throw InputError("{} gives the right answers for {}: move it out of the kit", display(file),
                         stage.id());
    }
  }
}

}  // namespace

void write_kit_file(const fs::path& path, const std::string& contents) {
  write_file(path, contents);
  if (!contents.starts_with("#!")) return;
  fs::permissions(path, fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec,
                  fs::perm_options::add);
}

Edition student_edition(const std::vector<Lab>& labs) {
  require_unsolved_starters(labs);
  Edition edition = kit_with_starters(labs);
  require_no_answers(edition);
  for (const char* page : kPages) add_page(edition, kit::home() / "docs" / page);
  edition["README.md"] = text_of("handout.md");
  add_packing_list(edition);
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
  for (auto& [path, contents] : kit) edition["histeq/" + path] = std::move(contents);
  return edition;
}

}  // namespace histeq
