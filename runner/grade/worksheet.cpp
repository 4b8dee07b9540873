#include "runner/grade/worksheet.hpp"

#include <algorithm>
#include <regex>

#include "common/base/errors.hpp"
#include "common/base/text.hpp"
#include "runner/grade/names.hpp"

namespace histeq::grade {
namespace {

constexpr const char* kDecimalDigits = "0123456789";

std::string last_digits(const std::string& text) {
  return text.substr(text.find_last_not_of(kDecimalDigits) + 1);
}

// "Participant 123", in any language.
bool is_participant(const std::string& cell) {
  const std::size_t digits = last_digits(cell).size();
  return digits > 0 && digits < cell.size() &&
         cell.find_first_of(kDecimalDigits) == cell.size() - digits;
}

// The grade stands before the maximum, which is one number all the way down.
std::optional<std::size_t> grade_column(const Sheet& sheet, const std::vector<std::size_t>& rows) {
  if (sheet.column("grade") && sheet.column("maximum grade")) return sheet.column("grade");
  for (std::size_t column = sheet.columns(sheet.header()) - 1; column > 1; --column) {
    const std::string most = sheet.at(rows.front(), column);
    const auto fits = [&](std::size_t row) {
      const std::string grade = sheet.at(row, column - 1);
      return sheet.at(row, column) == most && (grade.empty() || number_in(grade));
    };
    if (number_in(most) && std::ranges::all_of(rows, fits)) return column - 1;
  }
  return std::nullopt;
}

// Comments come last. Without them the last column is a date, and never empty.
std::optional<std::size_t> comments_column(const Sheet& sheet, const Worksheet& found) {
  if (sheet.column("maximum grade")) return sheet.column("feedback comments");
  std::size_t last = sheet.columns(sheet.header()) - 1;
  while (last > 0 && sheet.heading(last).empty()) --last;
  const auto is_text = [&](std::size_t row) {
    const std::string cell = sheet.at(row, last);
    return cell.empty() || cell.find("Score: ") != std::string::npos;
  };
  return last > found.maximum + 1 && std::ranges::any_of(found.rows, is_text) ? std::optional(last)
                                                                              : std::nullopt;
}

// As in "Submitted for grading - 1 day 2 hours late - Graded".
std::optional<double> days_late_in(const std::string& status) {
  static const std::regex late(R"(((?:\d{1,4} (?:year|day|hour|min|sec)s? ){1,2})late)");
  static const std::regex amount(R"((\d+) (\w))");
  static const std::map<char, double> per_day{
      {'y', 1 / 365.0}, {'d', 1}, {'h', 24}, {'m', 1440}, {'s', 86400}};
  std::smatch found;
  if (!std::regex_search(status, found, late)) return std::nullopt;
  double days = 0;
  for (std::sregex_iterator part(found[1].first, found[1].second, amount), end; part != end; ++part)
    days += std::stod(part->str(1)) / per_day.at(part->str(2)[0]);
  return days;
}

}  // namespace

std::optional<Worksheet> Worksheet::find(const Sheet& sheet) {
  Worksheet found{sheet.column("identifier").value_or(0)};
  while (sheet.heading(found.identifier).empty() &&
         found.identifier < sheet.columns(sheet.header()))
    ++found.identifier;
  for (std::size_t row = sheet.header() + 1; row < sheet.rows(); ++row) {
    if (is_participant(sheet.at(row, found.identifier))) found.rows.push_back(row);
  }
  if (2 * found.rows.size() < sheet.rows() - sheet.header() ||
      sheet.column("end of line indicator"))
    return std::nullopt;
  const std::optional<std::size_t> grade = grade_column(sheet, found.rows);
  if (!grade) {
    throw InputError(
        "no grade stands beside a maximum grade. The assignment must be graded in points, not on a "
        "scale");
  }
  found.grade = *grade;
  found.maximum = sheet.column("maximum grade").value_or(*grade + 1);
  found.comments = comments_column(sheet, found);
  return found;
}

std::string Worksheet::id(const Sheet& sheet, std::size_t row) const {
  return last_digits(sheet.at(row, identifier));
}

// The group follows the status, and only a marker may stand between it and the grade.
std::vector<std::string> Worksheet::teams(const Sheet& sheet, std::size_t row) const {
  if (const std::optional<std::size_t> group = sheet.column("group"))
    return {sheet.at(row, *group)};
  std::vector<std::string> cells;
  for (std::size_t back = 1; back <= 2 && !sheet.column("maximum grade"); ++back) {
    if (grade > identifier + 1 + back) cells.push_back(sheet.at(row, grade - back));
  }
  return cells;
}

// A marking workflow puts its state in between.
bool Worksheet::is_locked(const Sheet& sheet, std::size_t row) const {
  static const std::set<std::wstring> no{L"no",    L"nein",   L"non",    L"nee",   L"nao",  L"nie",
                                         L"ne",    L"nej",    L"nei",    L"ei",    L"nem",  L"nu",
                                         L"hayir", L"нет",    L"ні",     L"όχι",   L"לא",   L"لا",
                                         L"否",    L"いいえ", L"아니오", L"khong", L"tidak"};
  const auto says_no = [&](std::size_t column) {
    return no.contains(letters_of(sheet.at(row, column)));
  };
  if (const std::optional<std::size_t> column = sheet.column("grade can be changed"))
    return says_no(*column);
  return says_no(maximum + 1) || says_no(maximum + 2);
}

Lateness Worksheet::lateness(const Sheet& sheet, std::size_t row) const {
  if (const auto column = sheet.column("status"); column && sheet.column("maximum grade")) {
    const std::string status = lower_case(sheet.at(row, *column)).substr(0, 300);
    if (status.starts_with("no submission"))
      return {.doubt = "the worksheet is older than the hand-in"};
    const std::optional<double> days = days_late_in(status);
    if (days || status.find(" late") == std::string::npos) return {days > 0, days.value_or(0)};
  }
  // In another language, a figure after the status may be a delay or the date of an extension.
  for (std::size_t column = identifier + 1; column < grade; ++column) {
    const std::string cell = sheet.at(row, column);
    if (cell.find_first_of(kDecimalDigits, cell.find(" - ")) != std::string::npos)
      return {.doubt = printable("its status cannot be read (" + cell + ")")};
  }
  return {false, 0};
}

}  // namespace histeq::grade
