#include "runner/grade/gradebook.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <functional>
#include <set>
#include <sstream>

#include "common/base/errors.hpp"
#include "runner/grade/titles.hpp"

namespace histeq::grade {
namespace {

constexpr std::uintmax_t kMostBytes = std::uintmax_t{64} << 20;
constexpr const char* kDigits = "0123456789";

std::string read_sheet(const fs::path& file) {
  std::string text = read_file(file, kMostBytes + 1);
  if (text.size() > kMostBytes) throw InputError("it is larger than 64 MiB");
  return text;
}

// With a point or a comma, and at most two decimals, as both platforms write it.
std::optional<double> number_in(const std::string& cell) {
  const std::size_t mark = cell.find_last_of(".,");
  if (mark != std::string::npos && cell.size() - mark == 4) return std::nullopt;  // 1,000 or 1.000?
  std::string digits = cell;
  if (mark != std::string::npos) digits[mark] = ':';
  std::erase_if(digits, [](char c) { return c == '.' || c == ','; });
  digits = replace_all(digits, ":", ".");
  double value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value,
                                            std::chars_format::fixed);
  const bool is_whole_cell = error == std::errc{} && end == digits.data() + digits.size();
  return is_whole_cell && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

std::string last_digits(const std::string& text) {
  return text.substr(text.find_last_not_of(kDigits) + 1);
}

// "Participant 123", in any language.
bool is_participant(const std::string& cell) {
  const std::size_t digits = last_digits(cell).size();
  return digits > 0 && digits < cell.size() && cell.find_first_of(kDigits) == cell.size() - digits;
}

// "Lee, Ann", "ann_lee" and "Ann Lee" give the same.
std::string name_key(const std::string& name) {
  std::string spaced = lower_case(name);
  std::ranges::replace_if(
      spaced, [](unsigned char c) { return c < 0x80 && std::isalnum(c) == 0; }, ' ');
  std::istringstream text(spaced);
  const std::multiset<std::string> words(std::istream_iterator<std::string>(text), {});
  return fmt::format("name {}", fmt::join(words, " "));
}

// Canvas ends an assignment's heading with its number, and Moodle with how it is shown.
bool is_assignment(const std::string& heading) {
  const std::size_t open = heading.rfind('(');
  return heading.ends_with("(Real)") ||
         (open != std::string::npos && heading.ends_with(')') && open + 2 < heading.size() &&
          heading.find_first_not_of(kDigits, open + 1) == heading.size() - 1);
}

std::string listed(const char* what, const std::vector<std::string>& names) {
  return names.empty()
             ? ""
             : printable(fmt::format("{} ({}): {}\n", what, names.size(), fmt::join(names, "; ")));
}

}  // namespace

Gradebook::Gradebook(const fs::path& file, const Lab& lab, const std::string& column) try
    : sheet_(read_sheet(file)) {
  find_header();
  canvas_ids_ = heading("student") || heading("lastname") ? heading("id") : std::nullopt;
  first_column_ = heading("student").value_or(heading("identifier").value_or(0));
  std::vector<std::size_t> others;
  for (std::size_t row = header_ + 1; row < sheet_.rows(); ++row)
    (canvas_ids_ && sheet_.at(row, *canvas_ids_).empty() ? others : students_).push_back(row);
  if (students_.empty()) throw InputError("it has no row for any student");
  const auto has_participant = [&](std::size_t row) {
    return is_participant(sheet_.at(row, first_column_));
  };
  is_worksheet_ =
      !canvas_ids_ && 2 * std::ranges::count_if(students_, has_participant) > std::ssize(students_);
  if (is_worksheet_) std::erase_if(students_, std::not_fn(has_participant));
  column_ = choose_column(lab, column);

  // Canvas's "Points Possible", however it is spelt, is the row of no student that has a figure.
  for (const std::size_t row : others) {
    const bool has_figure = sheet_.at(row, column_).find_first_of(kDigits) != std::string::npos;
    if (has_figure && !points_possible_ && row < students_.front()) points_possible_ = row;
  }
  for (const std::size_t row : students_) {
    if ((is_worksheet_ || points_possible_) && !number_in(maximum(row)))
      throw InputError("the most points for '{}' are '{}', which is not a plain number",
                       sheet_.at(header_, column_), maximum(row));
  }
} catch (const InputError& error) {
  throw InputError("{}: {}", display(file), printable(error.what()));
}

// The first row that is about as full as any: a title above it is not.
void Gradebook::find_header() {
  std::vector<std::size_t> filled(sheet_.rows());
  for (std::size_t row = 0; row < sheet_.rows(); ++row) {
    for (std::size_t column = 0; column < sheet_.columns(row); ++column)
      filled[row] += sheet_.at(row, column).empty() ? 0 : 1;
  }
  const std::size_t most = std::ranges::max(filled);
  while (4 * filled[header_] < 3 * most) ++header_;
}

std::optional<std::size_t> Gradebook::heading(const std::string& name) const {
  for (std::size_t column = 0; column < sheet_.columns(header_); ++column) {
    if (lower_case(sheet_.at(header_, column)) == name) return column;
  }
  return std::nullopt;
}

// In every language, the grade stands before the maximum, which is one number all the way down.
std::optional<std::size_t> Gradebook::worksheet_grade_column() const {
  if (heading("grade") && heading("maximum grade")) return heading("grade");
  for (std::size_t column = sheet_.columns(header_) - 1; column > 1; --column) {
    const std::string most = sheet_.at(students_.front(), column);
    const auto fits = [&](std::size_t row) {
      const std::string grade = sheet_.at(row, column - 1);
      return sheet_.at(row, column) == most && (grade.empty() || number_in(grade));
    };
    if (number_in(most) && std::ranges::all_of(students_, fits)) return column - 1;
  }
  return std::nullopt;
}

std::size_t Gradebook::choose_column(const Lab& lab, const std::string& wanted) const {
  if (is_worksheet_ && wanted.empty()) {
    if (const std::optional<std::size_t> column = worksheet_grade_column()) return *column;
    throw InputError(
        "no grade stands beside a maximum grade. The assignment must be graded in points, not on a "
        "scale");
  }
  if (const std::optional<std::size_t> exact = heading(lower_case(wanted));
      exact && !wanted.empty())
    return *exact;
  std::vector<std::string> headings;
  std::vector<std::size_t> assignments;
  std::vector<std::size_t> named;
  for (std::size_t column = 0; column < sheet_.columns(header_); ++column) {
    const std::string text = sheet_.at(header_, column);
    headings.push_back("'" + text + "'");
    if (is_assignment(text)) assignments.push_back(column);
    if (wanted.empty() ? is_assignment(text) && names_lab(text, lab)
                       : lower_case(text).find(lower_case(wanted)) != std::string::npos)
      named.push_back(column);
  }
  if (named.size() == 1) return named.front();
  if (wanted.empty() && assignments.size() == 1 &&
      !lab_number_in(sheet_.at(header_, assignments.front())))
    return assignments.front();
  throw InputError("cannot tell which column is for {}. Name one with --column: {}", lab.name,
                   fmt::join(headings, ", "));
}

std::string Gradebook::maximum(std::size_t row) const {
  if (is_worksheet_) return sheet_.at(row, heading("maximum grade").value_or(column_ + 1));
  return points_possible_ ? sheet_.at(*points_possible_, column_) : "";
}

std::string Gradebook::name_of(std::size_t row) const {
  return sheet_.at(row, first_column_) + " " + sheet_.at(row, first_column_ + 1);
}

// What a row's student may be called: an id, a login, an address or a name.
std::vector<std::string> Gradebook::keys_of(std::size_t row) const {
  std::set<std::string> keys{name_key(name_of(row))};
  // A spreadsheet may have made 11.0 of an id.
  if (const std::string id = canvas_ids_ ? sheet_.at(row, *canvas_ids_) : ""; !id.empty())
    keys.insert("id " + id.substr(0, id.size() - (id.ends_with(".0") ? 2 : 0)));
  if (is_worksheet_) keys.insert("id " + last_digits(sheet_.at(row, first_column_)));
  for (std::size_t column = 0; column < column_ && !is_assignment(sheet_.at(header_, column));
       ++column) {
    const std::string cell = sheet_.at(row, column);
    if (lower_case(sheet_.at(header_, column)) != "section")
      keys.insert({name_key(cell), name_key(cell.substr(0, cell.find('@')))});
  }
  keys.erase(name_key(""));
  return {keys.begin(), keys.end()};
}

std::string Gradebook::key_of(const Student& student) const {
  const bool is_by_id = (student.platform == Platform::canvas && canvas_ids_) ||
                        (student.platform == Platform::moodle && is_worksheet_);
  return is_by_id ? "id " + student.id : name_key(student.name);
}

Gradebook::Filled Gradebook::fill(const std::vector<Grade>& grades) const {
  std::map<std::string, std::vector<std::size_t>> rows_by_key;
  for (const std::size_t row : students_) {
    for (const std::string& key : keys_of(row)) rows_by_key[key].push_back(row);
  }
  std::map<std::size_t, std::vector<const Grade*>> claims;
  std::vector<std::string> unmatched, ambiguous, held, excused, absent;
  for (const Grade& grade : grades) {
    const std::vector<std::size_t>& rows = rows_by_key[key_of(grade.student)];
    if (rows.size() == 1) {
      claims[rows.front()].push_back(&grade);
    } else {
      (rows.empty() ? unmatched : ambiguous).push_back(grade.label);
    }
  }
  Sheet sheet = sheet_;
  std::size_t count = 0;
  for (const std::size_t row : students_) {
    const std::vector<const Grade*>& claimants = claims[row];
    const std::string present = lower_case(sheet_.at(row, column_));
    if (claimants.empty()) {
      absent.push_back(name_of(row));
    } else if (claimants.size() > 1) {
      for (const Grade* grade : claimants) ambiguous.push_back(grade->label);
    } else if (const Points total = claimants[0]->total();
               total.is_held || present == "ex" || present == "n/a") {
      (total.is_held ? held : excused).push_back(claimants[0]->label);
    } else {
      const std::string most = maximum(row);
      const double scale =
          total.possible > 0 ? number_in(most).value_or(total.possible) / total.possible : 0;
      const std::string score = points_text(total.earned * (scale > 0 ? scale : 1));
      const bool wants_comma =
          most.find(',') != std::string::npos && most.find(',') == most.find_last_of(".,");
      sheet.set(row, column_, wants_comma ? replace_all(score, ".", ",") : score);
      ++count;
    }
  }
  const std::string most = maximum(students_.front());
  return {sheet.text(),
          printable(fmt::format("Filled {} {} of '{}'{}.\n", count, count == 1 ? "cell" : "cells",
                                sheet_.at(header_, column_),
                                number_in(most) > 0 ? ", scaled to its maximum of " + most : "")) +
              listed("Not in the gradebook", unmatched) +
              listed("Left alone, because names are shared", ambiguous) +
              listed("Left alone, because the score is held", held) +
              listed("Left alone, because they are excused", excused) +
              listed("In the gradebook with no hand-in matched", absent)};
}

}  // namespace histeq::grade
