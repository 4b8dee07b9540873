// Fills a gradebook, and changes no mark or comment that a person entered.
#include <fmt/ranges.h>

#include "common/base/text.hpp"
#include "runner/grade/gradebook.hpp"
#include "runner/grade/returning.hpp"

namespace histeq::grade {
namespace {

// In the order of the report. The first three are those of Match::Failure.
enum Omission : std::uint8_t {
  kHeld = 3,
  kExcused,
  kLocked,
  kPersons,
  kPersonsComment,
  kReplaced,
  kAbsent
};

constexpr std::array kOmissions{
    "Not in the gradebook",
    "Left alone, because names are shared",
    "Left alone, because the id has another name in the gradebook; for teams, see --roster",
    "Left alone, because the score is held",
    "Left alone, because they are excused",
    "Left alone, because the grade is locked",
    "Left alone, because a person entered another mark; --overwrite replaces it",
    "Comment left alone, because a person wrote it",
    "Replaced a mark that a person entered",
    "In the gradebook with no hand-in matched"};

bool is_blank(const std::string& cell) { return cell.empty() || cell == "-"; }

// The platforms write 5 back as 5.00.
std::string plain_mark(const std::string& cell) {
  const std::optional<double> number = number_in(cell);
  return number ? points_text(*number) : cell;
}

}  // namespace

class Gradebook::Filling {
 public:
  Filling(const Gradebook& book, WrittenCells& written) : book_(book), written_(written) {}

  void fill(const Grade& grade, const Enrolled& student, const std::string& who) {
    const Points total = grade.total();
    const std::string present = book_.sheet_.at(student.row, book_.column_);
    if (total.is_held)
      return omit(kHeld, is_blank(present) ? who : fmt::format("{} (has {})", who, present));
    if (lower_case(present) == "ex" || lower_case(present) == "n/a") return omit(kExcused, who);

    const std::string mark = points_text(
        total.possible > 0 ? total.earned / total.possible * book_.maximum(student.row) : 0);
    const std::string difference =
        fmt::format("{} (has {}, graded {})", who, is_blank(present) ? "none" : present, mark);
    const bool is_same = plain_mark(present) == mark;
    if (book_.worksheet_ && book_.worksheet_->is_locked(book_.sheet_, student.row)) {
      if (!is_same) omit(kLocked, difference);
      return;
    }
    std::set<std::string>& ours = written_[key_of(student, book_.column_)];
    if (!is_same && !is_blank(present) && !ours.contains(plain_mark(present))) {
      omit(book_.options_.overwrites ? kReplaced : kPersons, difference);
      if (!book_.options_.overwrites) return;
    }
    ++count_;
    if (!is_same) {
      const std::string most = book_.stated_maximum(student.row);
      const bool wants_comma =
          most.find(',') != std::string::npos && most.find(',') == most.find_last_of(".,");
      sheet_.set(student.row, book_.column_, wants_comma ? replace_all(mark, ".", ",") : mark);
      ours.insert(mark);
    }
    if (book_.worksheet_ && book_.worksheet_->comments)
      comment(grade, student, *book_.worksheet_->comments, who);
  }

  void omit(std::size_t omission, const std::string& who) { omitted_.at(omission).push_back(who); }

  [[nodiscard]] Filled finish() const {
    std::string report = fmt::format("Filled {} {} of '{}', scaled to its maximum of {}.\n", count_,
                                     count_ == 1 ? "cell" : "cells",
                                     book_.sheet_.at(book_.sheet_.header(), book_.column_),
                                     book_.maximum(book_.students_.front().row));
    for (std::size_t i = 0; i < kOmissions.size(); ++i) {
      if (!omitted_[i].empty())
        report += fmt::format("{} ({}): {}\n", kOmissions[i], omitted_[i].size(),
                              fmt::join(omitted_[i], "; "));
    }
    return {sheet_.text(), printable(report)};
  }

 private:
  [[nodiscard]] std::string key_of(const Enrolled& student, std::size_t column) const {
    return book_.sheet_.heading(column) + " of " +
           (student.id.empty() ? student.label : student.id);
  }

  // Moodle takes a comment as HTML.
  void comment(const Grade& grade, const Enrolled& student, std::size_t column,
               const std::string& who) {
    const std::string present = book_.sheet_.at(student.row, column);
    std::set<std::string>& ours = written_[key_of(student, column)];
    if (!present.empty() && !ours.contains(digest(present))) return omit(kPersonsComment, who);
    const std::string text =
        fmt::format("{}", fmt::join(split_lines(html_text(summary_for_student(grade))), "<br>"));
    sheet_.set(student.row, column, text);
    ours.insert(digest(text));
  }

  const Gradebook& book_;
  WrittenCells& written_;
  Sheet sheet_ = book_.sheet_;
  std::size_t count_ = 0;
  std::array<std::vector<std::string>, kOmissions.size()> omitted_;
};

Gradebook::Filled Gradebook::fill(const std::vector<Grade>& grades, WrittenCells& written) const {
  const std::vector<Match> matches = match_rows(grades, students_, platform_, options_.roster);
  Filling filling(*this, written);
  std::set<const Enrolled*> matched;
  for (std::size_t i = 0; i < grades.size(); ++i) {
    const std::vector<const Enrolled*>& rows = matches[i].rows;
    if (rows.empty()) filling.omit(matches[i].failure, grades[i].label);
    for (const Enrolled* student : rows) {
      filling.fill(grades[i], *student,
                   rows.size() == 1 ? grades[i].label : student->label + " of " + grades[i].label);
      matched.insert(student);
    }
  }
  for (const Enrolled& student : students_) {
    if (!matched.contains(&student)) filling.omit(kAbsent, student.label);
  }
  return filling.finish();
}

}  // namespace histeq::grade
