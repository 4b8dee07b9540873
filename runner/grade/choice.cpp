#include "runner/grade/choice.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "common/base/errors.hpp"
#include "common/base/kit.hpp"
#include "common/base/text.hpp"
#include "common/kind/kind.hpp"
#include "common/stage/compiler.hpp"

namespace histeq::grade {
namespace {

// Raise it when a change to the cases or the checkers should have stored results made again.
constexpr int kExaminerVersion = 4;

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
                  source_fingerprint(kit::home() / "common/include/histeq/entry.cuh"));
  for (const Rule& rule : stage.rules) text += bounds_of(rule);
  if (const fs::path& own = find_kind(stage.kind).file; !own.empty())
    text += fmt::format(" {}", source_fingerprint(own));
  return text + fmt::format(" sm_{}", stage.oldest_gpu);
}

std::string key_of(const Submission& submission, std::string text) {
  for (const auto& [path, contents] : submission.files)
    text += fmt::format("\n{} {}", path, contents);
  return digest(text);
}

std::string some_of(const Candidates& files) {
  constexpr std::size_t kMostNamed = 5;
  std::vector<std::string> paths;
  for (const HandedFile* file : files) {
    if (paths.size() < kMostNamed) paths.push_back(file->path);
  }
  return printable(
      fmt::format("{}{}", fmt::join(paths, " or "), files.size() > kMostNamed ? " or others" : ""));
}

void add_note(Choice& choice, const std::string& sentence) {
  choice.note += (choice.note.empty() ? "" : "; ") + sentence;
}

void add_doubt(Choice& choice, const std::string& sentence) {
  add_note(choice, sentence);
  choice.is_doubtful = true;
}

Choice held_because(const std::string& problem) { return {.problem = printable(problem)}; }

// Such as ann_STAGE.cu or STAGE_fixed.cu.
bool is_named_like(const HandedFile& file, const Stage& stage) {
  const std::string name = original_path(file.path.filename());
  const std::size_t at = name.find(stage.name);
  const auto is_letter = [&](std::size_t i) {
    return i < name.size() && name[i] >= 'a' && name[i] <= 'z';
  };
  return name.ends_with(".cu") && at != std::string::npos && !is_letter(at - 1) &&
         !is_letter(at + stage.name.size());
}

std::optional<HandedFile> find_answers(const Inventory& all) {
  for (const char* name : {"answers.md", "answer.md", "answers.txt"}) {
    Candidates files = all.named(name);
    std::erase_if(files, [&](const HandedFile* file) { return all.is_for_another_lab(*file); });
    if (!files.empty()) return *all.pick(files, name).file;
  }
  for (const HandedFile* file : all.free_files()) {
    const std::string name = lower_case(file->path.filename());
    if (is_document(name) || name.find("answer") != std::string::npos) return *file;
  }
  return std::nullopt;
}

}  // namespace

Chooser::Chooser(const Lab& lab, const GradingFolder& folder) : lab_(lab), folder_(folder) {
  for (const Stage& stage : select_stages(read_course(), "")) {
    kinds_.insert(stage.kind);
    if (stage.lab == lab.name) stage_files_.insert(stage.name + ".cu");
  }
  for (const Stage& stage : lab.stages) {
    rubrics_[stage.name] = rubric_of(stage);
    for (const fs::path& file : source_files(stage.file(false))) {
      provided_[file.filename()] = {.path = file.filename(),
                                    .contents = folder.keep(plain_source(read_file(file)))};
    }
  }
}

bool Chooser::is_a_stage(const HandedFile& file) const {
  return stage_files_.contains(original_path(file.path.filename()));
}

bool Chooser::is_provided(const std::string& contents) const {
  return std::ranges::any_of(provided_,
                             [&](const auto& entry) { return entry.second.contents == contents; });
}

bool Chooser::defines(const HandedFile& file, const std::string& kind) const {
  return file.problem.empty() &&
         folder_.kept(file.contents).find("void " + kind + "(") != std::string::npos;
}

// What may be the stage under a name that is not taken, such as a misspelt one or STAGE.cpp.
Candidates Chooser::strays(const Inventory& all, const Stage& stage) const {
  Candidates files = all.free_files();
  std::erase_if(files, [&](const HandedFile* file) {
    const auto is_its = [&](const Stage& other) { return is_named_like(*file, other); };
    if (is_a_stage(*file) || std::ranges::any_of(lab_.stages, is_its)) return true;
    const std::string name = lower_case(file->path.filename());
    // Prose may quote a stage, `update` leaves starters as .new, and editors leave backups.
    if (name.ends_with(".md") || name.ends_with(".new") || name.ends_with('~')) return true;
    const bool is_alike = name.starts_with(stage.name.substr(0, 4));
    return !(is_alike && (is_program(name) || is_document(name))) && !defines(*file, stage.kind);
  });
  return files;
}

// A header is looked for where its name points, then anywhere, since Canvas keeps no folders.
void Chooser::add_with_includes(const fs::path& place, const HandedFile& file, const Inventory& all,
                                Choice& choice, Submission& submission) const {
  if (!file.problem.empty()) choice.problem = printable(file.path.string() + " " + file.problem);
  if (submission.files.size() == kMostFilesInSubmission)
    choice.problem =
        fmt::format("{} is made of more than {} files", choice.file, kMostFilesInSubmission);
  if (!choice.problem.empty()) return;
  submission.files.emplace(place, file.contents);
  for (const fs::path name : quoted_includes(folder_.kept(file.contents))) {
    if (!choice.problem.empty()) return;
    const fs::path target = (place.parent_path() / name).lexically_normal();
    if (target.native().size() > kMostIncludeBytes || target.is_absolute() ||
        target.string().starts_with('.') || !target.has_filename() ||
        submission.files.contains(target))
      continue;
    const fs::path beside = (file.path.parent_path() / name).lexically_normal().parent_path();
    Candidates found = all.named(name.filename());
    const auto is_beside = [&](const HandedFile& header) {
      return header.path.parent_path() == beside;
    };
    if (*name.begin() == "histeq")
      std::erase_if(found, [&](const HandedFile* header) { return !is_beside(*header); });
    prefer(found, is_beside);
    prefer(found, [&](const HandedFile& header) { return !all.is_for_another_lab(header); });
    if (!found.empty()) {
      const Pick header = all.pick(found, name.filename());
      if (!header.rivals.empty() && header.file->path != beside / name.filename()) {
        add_doubt(choice, fmt::format("took {}, but {} could also be meant", some_of({header.file}),
                                      some_of(header.rivals)));
      }
      add_with_includes(target, *header.file, all, choice, submission);
    } else if (provided_.contains(name.filename()) && name.extension() != ".cu") {
      add_with_includes(target, provided_.at(name.filename()), all, choice, submission);
    }
  }
}

Choice Chooser::take(const HandedFile& file, const Inventory& all, const Stage& stage) const {
  Choice choice{.file = printable(file.path.string())};
  Submission submission{stage.name, {}, ""};
  add_with_includes(stage.id() + ".cu", file, all, choice, submission);
  if (!choice.problem.empty()) return choice;
  choice.is_starter = std::ranges::all_of(
      submission.files, [&](const auto& entry) { return is_provided(entry.second); });
  submission.key = key_of(submission, rubrics_.at(stage.name));
  choice.submission = std::move(submission);
  return choice;
}

Choice Chooser::choose(const Inventory& all, const Stage& stage) const {
  const std::string name = stage.name + ".cu";
  const auto is_started = [&](const HandedFile& file) { return !is_provided(file.contents); };
  Candidates exact = all.named(name);
  std::erase_if(exact, [&](const HandedFile* file) { return all.is_for_another_lab(*file); });
  prefer(exact, is_started);
  // A lab of one stage takes any .cu file.
  Candidates alike = all.free_files();
  std::erase_if(alike, [&](const HandedFile* file) {
    const bool fits = stage_files_.size() == 1 ? original_path(file->path).extension() == ".cu"
                                               : is_named_like(*file, stage);
    return !fits || is_a_stage(*file) || !is_started(*file);
  });
  const bool is_exact = !exact.empty() && (is_started(*exact.front()) || alike.empty());
  Candidates others = strays(all, stage);
  if (!is_exact && alike.empty()) {
    if (others.empty()) return {};
    return held_because(
        fmt::format("there is no {}, but {} could be meant", name, some_of(others)));
  }

  Pick pick = all.pick(is_exact ? exact : alike, name);
  const HandedFile& file = *pick.file;
  if (pick.is_a_guess) {
    pick.rivals.insert(pick.rivals.begin(), &file);
    return held_because(fmt::format("cannot tell whether {} is meant", some_of(pick.rivals)));
  }
  Choice choice = take(file, all, stage);
  if (!is_exact) add_note(choice, fmt::format("took {}, by its name", choice.file));
  std::erase_if(others, [&](const HandedFile* other) {
    const bool is_alike = lower_case(other->path.filename()).starts_with(stage.name.substr(0, 4));
    return is_started(file) && !is_alike && other->attempt <= file.attempt;
  });
  if (is_exact) others.insert(others.end(), alike.begin(), alike.end());
  std::ranges::copy_if(others, std::back_inserter(pick.rivals), [&](const HandedFile* other) {
    return other->contents != file.contents && other->attempt >= file.attempt;
  });
  if (!pick.rivals.empty())
    add_doubt(choice, fmt::format("took {}, but {} could also be meant", choice.file,
                                  some_of(pick.rivals)));
  const auto is_defined = [&](const std::string& kind) { return defines(file, kind); };
  if (!is_defined(stage.kind) && std::ranges::any_of(kinds_, is_defined))
    add_doubt(choice, fmt::format("took {}, which seems to be for another lab", choice.file));
  return choice;
}

Choices Chooser::choose(const HandIn& hand_in, const ChosenFiles& chosen) const {
  const std::vector<HandedFile> files = without_the_kits(hand_in.files, labs_);
  const Inventory all(files, folder_, lab_.name, labs_);
  Candidates everything;
  for (const HandedFile& file : files) everything.push_back(&file);
  Choices choices{{}, find_answers(all)};
  for (const Stage& stage : lab_.stages) {
    const auto wanted = chosen.find(stage.name);
    if (!hand_in.refusal.empty()) {
      choices.stages.push_back(held_because(hand_in.refusal));
    } else if (wanted == chosen.end()) {
      choices.stages.push_back(choose(all, stage));
    } else {
      Candidates found = everything;
      std::erase_if(found, [&](const HandedFile* file) {
        return !("/" + file->path.string()).ends_with("/" + wanted->second);
      });
      prefer(found, [&](const HandedFile& file) { return file.path == wanted->second; });
      const auto is_elsewhere = [&](const HandedFile* file) {
        return file->path != found[0]->path;
      };
      choices.stages.push_back(
          found.empty() || std::ranges::any_of(found, is_elsewhere)
              ? held_because(fmt::format("decisions.csv names {}, and {} files fit that",
                                         wanted->second, found.size()))
              : take(*all.pick(found, "").file, all, stage));
    }
  }
  const auto is_missing = [](const Choice& choice) {
    return choice.file.empty() && choice.problem.empty();
  };
  const bool is_empty = files.empty() && hand_in.student.platform == Platform::none;
  if (!is_empty && std::ranges::all_of(choices.stages, is_missing)) {
    const std::string what = files.empty() ? "a link or a text" : some_of(everything);
    std::ranges::fill(choices.stages, held_because("no stage is recognised in " + what));
  }
  return choices;
}

Submission solution_submission(const Stage& stage, const GradingFolder& folder) {
  Submission submission{stage.name, {}, ""};
  for (const fs::path& file : source_files(stage.file(true)))
    submission.files[file.lexically_relative(fs::canonical(kit::root() / "solutions"))] =
        folder.keep(read_file(file));
  submission.key = key_of(submission, "solution");
  return submission;
}

}  // namespace histeq::grade
