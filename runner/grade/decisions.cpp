#include "runner/grade/decisions.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "common/base/errors.hpp"
#include "common/base/text.hpp"
#include "runner/grade/names.hpp"
#include "runner/grade/sheet.hpp"

namespace histeq::grade {
namespace {

constexpr std::array kDecisionColumns{"student", "id",        "stage",     "score",
                                      "out_of",  "answers",   "extension", "days_late",
                                      "file",    "gradebook", "comment",   "notes"};
constexpr double kMostDays = 366;
constexpr double kMostPoints = 10'000;

class DecisionRow {
 public:
  DecisionRow(const Sheet& sheet, std::size_t row) : sheet_(sheet), row_(row) {}

  // A spreadsheet shows the apostrophe that keeps a cell from being a formula, and saves it.
  [[nodiscard]] std::string text(const char* name) const {
    const std::optional<std::size_t> column = sheet_.column(replace_all(name, "_", " "));
    const std::string cell = column ? sheet_.at(row_, *column) : "";
    const bool is_guarded = cell.starts_with('\'') && csv_text(cell.substr(1)).starts_with("\"'") &&
                            !cell.starts_with("''");
    return cell.substr(is_guarded ? 1 : 0);
  }

  [[nodiscard]] std::optional<double> amount(const char* name, double most) const {
    return amount_in(text(name), name, most);
  }

  [[nodiscard]] std::optional<GivenScore> score() const {
    const std::string cell = text("score");
    const bool is_percent = cell.ends_with('%');
    const std::optional<double> out_of = is_percent ? 100 : amount("out_of", kMostPoints);
    const std::optional<double> points =
        amount_in(is_percent ? cell.substr(0, cell.find_last_not_of("% \u00a0") + 1) : cell,
                  "score", out_of.value_or(kMostPoints));
    if (points && out_of == 0) throw InputError("out_of is 0");
    return points ? std::optional(GivenScore{*points, out_of}) : std::nullopt;
  }

  [[nodiscard]] std::optional<double> extension() const {
    const std::string cell = lower_case(text("extension"));
    if (cell == "yes" || cell == "true") return HUGE_VAL;
    return cell == "no" || cell == "false" ? 0 : amount("extension", kMostDays);
  }

  // 8,75 with no quotes is two cells, and moves all that follow it.
  void require_known_columns() const {
    const std::size_t width = sheet_.columns(sheet_.header());
    for (std::size_t column = 0; column < sheet_.columns(row_); ++column) {
      const std::string heading = replace_all(sheet_.heading(column), " ", "_");
      if (column >= width) {
        throw InputError(
            "it has more cells than the header. Put quotes around a cell that holds the separator");
      }
      if (sheet_.at(row_, column).empty()) continue;
      if (std::ranges::find(kDecisionColumns, heading) == kDecisionColumns.end()) {
        throw InputError("the column '{}' is not one of {}", sheet_.at(sheet_.header(), column),
                         fmt::join(kDecisionColumns, ", "));
      }
      if (sheet_.column(sheet_.heading(column)) != column)
        throw InputError("two columns are headed '{}'", heading);
    }
  }

 private:
  static std::optional<double> amount_in(const std::string& cell, const char* name, double most) {
    if (cell.empty()) return std::nullopt;
    const std::optional<double> number = number_in(cell);
    if (!number || *number < 0 || *number > most) {
      throw InputError("{} is '{}', and must be a number from 0 to {}, such as 1 or 0.75", name,
                       cell, most);
    }
    return number;
  }

  const Sheet& sheet_;
  std::size_t row_;
};

Decision decision_in(const DecisionRow& row, const Lab& lab) {
  row.require_known_columns();
  Decision decision{.extension = row.extension(), .days_late = row.amount("days_late", kMostDays)};
  if (lab.answer_points == 0 && !row.text("answers").empty())
    throw InputError("it marks the answers, but lab.toml gives them no answer_points");
  decision.answers = row.amount("answers", lab.answer_points);
  const std::string stage = lower_case(row.text("stage"));
  if (const std::optional<GivenScore> score = row.score()) decision.scores[stage] = *score;
  if (const std::string file = row.text("file"); !file.empty()) {
    if (stage.empty()) throw InputError("it names a file, but no stage");
    decision.files[stage] = file;
  }
  const bool needs_stage = !decision.scores.empty() || !decision.files.empty();
  if (needs_stage && !stage.empty() && std::ranges::count(lab.stages, stage, &Stage::name) == 0)
    throw InputError("'{}' is not a stage that is graded", stage);
  std::istringstream members(row.text("gradebook"));
  for (std::string member; std::getline(members >> std::ws, member, ';');)
    decision.members.push_back(member);
  decision.comment = printable(row.text("comment"));
  if (!stage.empty() && !decision.comment.empty())
    decision.comment = stage + ": " + decision.comment;
  return decision;
}

bool is_no_more_than_an_extension(const Decision& decision) {
  return decision.scores.empty() && decision.files.empty() && !decision.answers &&
         !decision.days_late && decision.members.empty() &&
         (decision.extension || decision.comment.empty());
}

void add_to(Decision& all, const Decision& row) {
  const auto agree = [](bool does, const char* what) {
    if (!does) throw InputError("an earlier row gives this student another {}", what);
  };
  for (const auto& [stage, score] : row.scores)
    agree(all.scores.emplace(stage, score).first->second == score, "score");
  for (const auto& [stage, file] : row.files)
    agree(all.files.emplace(stage, file).first->second == file, "file");
  for (const auto& [amount, name] : {std::pair(&Decision::answers, "mark for the answers"),
                                     std::pair(&Decision::extension, "extension"),
                                     std::pair(&Decision::days_late, "days_late")}) {
    if (!(row.*amount)) continue;
    agree(!(all.*amount) || all.*amount == row.*amount, name);
    all.*amount = row.*amount;
  }
  all.members.insert(all.members.end(), row.members.begin(), row.members.end());
  all.comment += (all.comment.empty() || row.comment.empty() ? "" : "\n") + row.comment;
}

// A spreadsheet drops the zeros in front of a number, and may add some behind a point.
std::wstring key_in_sheet(const std::string& cell) {
  const std::optional<double> number = cell.size() < 16 ? number_in(cell) : std::nullopt;
  return number ? name_key(fmt::format("{}", *number)) : name_key(cell);
}

class StudentIndex {
 public:
  explicit StudentIndex(const std::vector<Student>& students) {
    for (const Student& student : students) {
      for (const std::string& name : {student.name, student.name + " " + student.id, student.id})
        by_key_[key_in_sheet(name)].insert(student);
    }
  }

  [[nodiscard]] std::optional<Student> find(const std::string& name, const std::string& id) const {
    const auto bearers = by_key_.find(key_in_sheet(name.empty() ? id : name));
    if (name.empty() && id.empty()) throw InputError("it names no student");
    if (bearers == by_key_.end()) return std::nullopt;
    std::set<Student> found = bearers->second;
    std::erase_if(found, [&](const Student& student) {
      return !id.empty() && key_in_sheet(student.id) != key_in_sheet(id);
    });
    if (found.empty()) throw InputError("the id of {} is not {}", name, id);
    if (found.size() > 1)
      std::erase_if(found, [&](const Student& student) { return student.name != name; });
    if (found.size() != 1)
      throw InputError("{} fits several students: give the name and id that grades.csv has", name);
    return *found.begin();
  }

 private:
  std::map<std::wstring, std::set<Student>> by_key_;
};

void require_saved_as_csv(const fs::path& file) {
  for (const char* extension : {".xlsx", ".xls", ".ods", ".numbers"}) {
    const fs::path book = fs::path(file).replace_extension(extension);
    if (fs::exists(book) &&
        (!fs::exists(file) || fs::last_write_time(book) > fs::last_write_time(file)))
      throw InputError("{} is newer, and is not read: save it as CSV UTF-8", display(book));
  }
}

}  // namespace

Decisions::Decisions(const fs::path& file, const Lab& lab,
                     const std::vector<Student>& students) try {
  require_saved_as_csv(file);
  if (!fs::exists(file)) return;
  const Sheet sheet(file, {"student"});
  const StudentIndex index(students);
  for (std::size_t i = sheet.header() + 1; i < sheet.rows(); ++i) {
    try {
      const DecisionRow row(sheet, i);
      const Decision decision = decision_in(row, lab);
      if (is_no_more_than_an_extension(decision) && !decision.extension) continue;
      if (const std::optional<Student> student = index.find(row.text("student"), row.text("id"))) {
        add_to(by_student_[*student], decision);
      } else {
        unmatched_.push_back(printable(row.text(row.text("student").empty() ? "id" : "student")));
        loses_a_decision_ |= !is_no_more_than_an_extension(decision);
      }
    } catch (const InputError& error) {
      throw InputError("line {}: {}", sheet.line(i), error.what());
    }
  }
} catch (const InputError& error) {
  throw InputError("{}: {}", display(file), printable(error.what()));
}

Decision Decisions::of(const Student& student) const {
  const auto found = by_student_.find(student);
  return found == by_student_.end() ? Decision() : found->second;
}

std::map<Student, ChosenFiles> Decisions::chosen_files() const {
  std::map<Student, ChosenFiles> files;
  for (const auto& [student, decision] : by_student_) files[student] = decision.files;
  return files;
}

void Decisions::conclude(Grade& grade, const Lab& lab, const Policy& policy,
                         FirstMaxima& maxima) const {
  const Decision decision = of(grade.student);
  const auto share_of = [&](const std::string& stage,
                            const Points& computed) -> std::optional<double> {
    if (!decision.scores.contains(stage)) return std::nullopt;
    const auto [points, given_maximum] = decision.scores.at(stage);
    const std::string key =
        fmt::format("{} {} {} {}", grade.student.name, grade.student.id, stage, points);
    const double most =
        given_maximum.value_or(maxima.contains(key) ? maxima.at(key) : rounded(computed.possible));
    if (points > most)
      throw InputError("{}: the score of {} is {}, which is more than {}", kFile, grade.label,
                       points, most);
    if (!given_maximum) maxima[key] = most;
    const double share = most > 0 ? points / most : 0;
    grade.remarks.push_back(
        fmt::format("The instructor set the score{} to {}{}", stage.empty() ? "" : " for " + stage,
                    points_text(share * computed.possible),
                    computed.is_held ? "" : ", in place of " + computed.text()));
    return share;
  };
  for (StageGrade& stage : grade.stages) {
    stage.decided_share = share_of(stage.stage->name, stage.total());
    if (stage.decided_share && stage.status == "held") stage.status = "decided";
  }
  policy.count_the_best(grade);
  if (lab.answer_points > 0) {
    const bool may_have_answers =
        grade.answers_file || grade.is_carried_over || !grade.refusal.empty();
    grade.answers = {decision.answers.value_or(0), lab.answer_points, true,
                     may_have_answers && !decision.answers};
    if (!may_have_answers && !decision.answers)
      grade.remarks.emplace_back("No answers.md was handed in");
  }
  if (decision.days_late) grade.lateness = {*decision.days_late > 0, decision.days_late};
  policy.charge_for_lateness(grade, decision.extension);
  grade.decided_share = share_of("", grade.total());
  grade.comment = decision.comment;
}

// With a byte-order mark, by which Excel knows UTF-8.
std::string Decisions::blank_form(const std::vector<Grade>& grades) {
  std::string csv = fmt::format("\xEF\xBB\xBF{}\n", fmt::join(kDecisionColumns, ","));
  for (const Grade& grade : grades) {
    const auto add_row = [&](const std::string& stage, const Points& points) {
      csv += fmt::format("{},{},{},,{},,,,,,,\n", csv_text(grade.label), csv_text(grade.student.id),
                         stage, points_text(points.possible));
    };
    add_row("", grade.total());
    for (const StageGrade& stage : grade.stages) {
      if (stage.total().is_held) add_row(stage.stage->name, stage.total());
    }
  }
  return csv;
}

}  // namespace histeq::grade
