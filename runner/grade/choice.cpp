#include "runner/grade/choice.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <regex>

#include "common/base/errors.hpp"
#include "common/base/kit.hpp"
#include "common/base/text.hpp"
#include "common/stage/compiler.hpp"

namespace histeq::grade {
namespace {

// Raise it when a change to the cases or the checkers should have stored results made again.
constexpr int kExaminerVersion = 2;
constexpr std::size_t kMostFilesInPiece = 64;

using Candidates = std::vector<const HandedFile*>;

// A path as it was before Canvas, a browser or `submit` numbered its copies.
struct Original {
  fs::path path;
  std::vector<int> copies;
};

Original original_of(const fs::path& path) {
  static const std::regex numbered(
      R"((.+?)(?:-(\d{1,3})| ?\((\d{1,3})\))?((?:\.[a-z0-9]{1,4}){0,2}))");
  Original original;
  for (const fs::path& part : path) {
    const std::string name = replace_all(lower_case(part), ".cu.txt", ".cu");
    std::smatch pieces;
    const bool matches = std::regex_match(name, pieces, numbered);
    original.path /= matches ? pieces.str(1) + pieces.str(4) : name;
    original.copies.push_back(std::stoi("0" + pieces.str(2) + pieces.str(3)));
  }
  return original;
}

// Keeps those that `holds` for, unless that is none.
template <class Holds>
void prefer(Candidates& files, Holds holds) {
  if (std::ranges::any_of(files, holds))
    std::erase_if(files, [&](const HandedFile* file) { return !holds(file); });
}

const HandedFile* latest(Candidates files) {
  const auto upload = std::ranges::max(files, {}, &HandedFile::upload)->upload;
  prefer(files, [&](const HandedFile* file) { return file->upload == upload; });
  std::map<fs::path, std::pair<std::vector<int>, const HandedFile*>> last_copies;
  for (const HandedFile* file : files) {
    const Original original = original_of(file->path);
    auto& [copies, kept] = last_copies[original.path];
    if (kept == nullptr ||
        std::tie(original.copies, file->modified) > std::tie(copies, kept->modified))
      std::tie(copies, kept) = std::pair(original.copies, file);
  }
  files.clear();
  for (const auto& [path, last] : last_copies) files.push_back(last.second);
  return std::ranges::max(files, {}, [](const HandedFile* file) {
    return std::pair(file->modified, -std::distance(file->path.begin(), file->path.end()));
  });
}

// A student may hand in a whole checkout, and what lies beside its labs/ is the kit's work.
FilesByName own_files(const std::vector<HandedFile>& files) {
  std::set<fs::path> kits_folders;
  std::vector<fs::path> paths;
  for (const HandedFile& file : files) {
    fs::path above;
    for (const fs::path& part : paths.emplace_back(original_of(file.path).path)) {
      for (const char* name : {"solutions", "benchmarks", "tests", "build"}) {
        if (part == "labs") kits_folders.insert(above / name);
      }
      above /= part;
    }
  }
  FilesByName own;
  for (std::size_t i = 0; i < files.size(); ++i) {
    fs::path above;
    const auto is_kits = [&](const fs::path& part) { return kits_folders.contains(above /= part); };
    if (std::none_of(paths[i].begin(), paths[i].end(), is_kits))
      own[paths[i].filename()].push_back(&files[i]);
  }
  return own;
}

Candidates named(const FilesByName& all, const fs::path& name) {
  const auto found = all.find(original_of(name).path);
  return found == all.end() ? Candidates() : found->second;
}

// Such as ann_shared.cu. A lab of one stage takes any .cu file.
Candidates named_like(const FilesByName& all, const Lab& lab, const Stage& stage) {
  const std::regex pattern(
      lab.stages.size() == 1 ? R"(.*\.cu)" : R"((.*[^a-z])?)" + stage.name + R"(([^a-z].*)?\.cu)");
  Candidates files;
  for (const auto& [name, copies] : all) {
    if (std::regex_match(name.string(), pattern) &&
        std::ranges::count(lab.stages, name.stem().string(), &Stage::name) == 0)
      files.insert(files.end(), copies.begin(), copies.end());
  }
  return files;
}

std::string note_on(const HandedFile& chosen, const Candidates& candidates, bool is_exact) {
  std::vector<std::string> others;
  for (const HandedFile* file : candidates) {
    if (file->contents != chosen.contents) others.push_back(file->path);
  }
  if (others.empty())
    return is_exact ? "" : fmt::format("took {}, by its name", chosen.path.string());
  others.resize(std::min<std::size_t>(others.size(), 5));
  return fmt::format("took {} as the latest, but {} could also be meant", chosen.path.string(),
                     fmt::join(others, " or "));
}

std::string bounds_of(const Rule& rule) {
  std::string text = fmt::format(" {}/{} {} {}", rule.count, rule.per, rule.at_least.value_or(-1),
                                 rule.at_most.value_or(-1));
  for (const Rule& other : rule.alternatives) text += " or" + bounds_of(other);
  return text;
}

// All that a stage is judged by, other than its own files. Points and hints are not.
std::string rubric_of(const Stage& stage) {
  if (!fs::exists(stage.file(true))) throw InputError("there is no {}", display(stage.file(true)));
  std::string text =
      fmt::format("{} {} {} {} {} {} {}", kExaminerVersion, stage.id(), stage.kind, stage.block,
                  fmt::join(stage.blocks, ","), source_fingerprint(stage.file(true)),
                  source_fingerprint(kit::root() / "common/include/histeq/entry.cuh"));
  for (const Rule& rule : stage.rules) text += bounds_of(rule);
  return text + fmt::format(" sm_{}", stage.oldest_gpu);
}

std::string key_of(const Piece& piece, std::string text) {
  for (const auto& [path, contents] : piece.files) text += fmt::format("\n{} {}", path, contents);
  return digest(text);
}

}  // namespace

Chooser::Chooser(const Lab& lab, const GradingFolder& folder) : lab_(lab), folder_(folder) {
  for (const Lab& other : read_course()) {
    if (other.name != lab.name) other_labs_.insert(lower_case(other.name));
  }
  for (const Stage& stage : lab.stages) {
    rubrics_.push_back(rubric_of(stage));
    for (const fs::path& file : source_files(stage.file(false)))
      provided_.push_back(
          {.path = file.filename(), .contents = folder.keep(plain_source(read_file(file)))});
  }
  provided_by_name_ = own_files(provided_);
}

// A header is looked for where its name points, then anywhere, since Canvas keeps no folders.
void Chooser::add_with_includes(const fs::path& place, const HandedFile& file,
                                const FilesByName& all, Choice& choice, Piece& piece) const {
  if (!file.problem.empty()) choice.problem = file.path.string() + " " + file.problem;
  if (piece.files.size() == kMostFilesInPiece)
    choice.problem =
        fmt::format("{} is made of more than {} files", choice.file, kMostFilesInPiece);
  if (!choice.problem.empty()) return;
  piece.files.emplace(place, file.contents);
  for (const fs::path name : quoted_includes(folder_.kept(file.contents))) {
    if (!choice.problem.empty()) return;
    const fs::path target = (place.parent_path() / name).lexically_normal();
    if (target.native().size() > 255 || !is_source(target) || target.is_absolute() ||
        target.string().starts_with('.') || *name.begin() == "histeq" ||
        piece.files.contains(target))
      continue;
    Candidates found = named(all, name.filename());
    const fs::path beside = original_of((file.path.parent_path() / name).lexically_normal()).path;
    prefer(found,
           [&](const HandedFile* header) { return original_of(header->path).path == beside; });
    if (found.empty() && name.extension() != ".cu")
      found = named(provided_by_name_, name.filename());
    if (!found.empty()) add_with_includes(target, *latest(found), all, choice, piece);
  }
}

std::vector<Choice> Chooser::choose(const HandIn& hand_in) const {
  const FilesByName all = own_files(hand_in.files);
  std::vector<Choice> choices;
  for (std::size_t i = 0; i < lab_.stages.size(); ++i) choices.push_back(choose(all, i));
  return choices;
}

Choice Chooser::choose(const FilesByName& all, std::size_t index) const {
  const Stage& stage = lab_.stages.at(index);
  const std::string name = stage.name + ".cu";
  const auto of_this_lab = [&](Candidates files) {
    std::erase_if(files, [&](const HandedFile* file) {
      const fs::path folders = original_of(file->path.parent_path()).path;
      return std::ranges::any_of(
          folders, [&](const fs::path& folder) { return other_labs_.contains(folder); });
    });
    return files;
  };
  Candidates candidates = of_this_lab(named(all, name));
  const bool is_exact = !candidates.empty();
  if (!is_exact) candidates = of_this_lab(named_like(all, lab_, stage));
  if (candidates.empty()) return {};

  const Candidates starters = named(provided_by_name_, name);
  const auto is_started = [&](const HandedFile* file) {
    return starters.empty() || file->contents != starters[0]->contents;
  };
  prefer(candidates, is_started);
  const HandedFile& file = *latest(candidates);
  Choice choice{.file = printable(file.path.string()),
                .is_starter = !is_started(&file),
                .note = printable(note_on(file, candidates, is_exact))};
  Piece piece{stage.name, {}, ""};
  add_with_includes(stage.id() + ".cu", file, all, choice, piece);
  piece.key = key_of(piece, rubrics_.at(index));
  if (choice.problem.empty()) choice.piece = std::move(piece);
  return choice;
}

Piece solution_piece(const Stage& stage, const GradingFolder& folder) {
  Piece piece{stage.name, {}, ""};
  for (const fs::path& file : source_files(stage.file(true)))
    piece.files[file.lexically_relative(fs::canonical(kit::root() / "solutions"))] =
        folder.keep(read_file(file));
  piece.key = key_of(piece, "solution");
  return piece;
}

}  // namespace histeq::grade
