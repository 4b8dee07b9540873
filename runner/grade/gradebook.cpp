// Reads a gradebook. filling.cpp fills it.
#include "runner/grade/gradebook.hpp"

#include <fmt/ranges.h>

#include "common/base/errors.hpp"
#include "runner/grade/names.hpp"
#include "runner/grade/titles.hpp"

namespace histeq::grade {
namespace {

constexpr const char* kDigits = "0123456789";
constexpr std::string_view kBrightspaceMaximum = "maxpoints:";

// Canvas ends an assignment's heading with its number, and Moodle with how it is shown.
bool is_assignment(const std::string& heading) {
  const std::size_t open = heading.rfind('(');
  return heading.ends_with("(real)") || heading.find("points grade") != std::string::npos ||
         (open != std::string::npos && heading.ends_with(')') && open + 2 < heading.size() &&
          heading.find_first_not_of(kDigits, open + 1) == heading.size() - 1);
}

// Many students share these, or no student is known by them.
bool is_no_identity(const std::string& heading) {
  static const std::set<std::string> headings{
      "section",    "status",     "group",     "groups",    "marker",   "institution",
      "department", "first name", "last name", "firstname", "lastname", "surname"};
  return headings.contains(heading);
}

}  // namespace

Gradebook::Gradebook(const fs::path& file, const Lab& lab, GradebookOptions options) try
    : sheet_(file), options_(std::move(options)) {
  if (sheet_.column("id") && (sheet_.column("student") || sheet_.column("lastname"))) {
    platform_ = Platform::canvas;
  } else {
    worksheet_ = Worksheet::find(sheet_);
    if (worksheet_) platform_ = Platform::moodle;
  }
  column_ = worksheet_ && options_.column.empty() ? worksheet_->grade : choose_column(lab);
  worksheet_ ? enrol_from_worksheet(*worksheet_) : enrol_from_columns();
  if (students_.empty()) throw InputError("it has no row for any student");
  for (const Enrolled& student : students_) std::ignore = maximum(student.row);
} catch (const InputError& error) {
  throw InputError("{}: {}", display(file), printable(error.what()));
}

void Gradebook::enrol_from_worksheet(const Worksheet& worksheet) {
  for (const std::size_t row : worksheet.rows) {
    const std::string identifier = sheet_.at(row, worksheet.identifier);
    const std::string name =
        sheet_.at(row, sheet_.column("full name").value_or(worksheet.identifier + 1));
    Enrolled student{row, identifier + " " + name, worksheet.id(sheet_, row)};
    // Anonymous marking names a folder by the word in the identifier.
    student.names = {name, identifier.substr(0, identifier.size() - student.id.size())};
    student.keys = keys_of(row, worksheet.grade);
    student.teams = worksheet.teams(sheet_, row);
    // Older versions give each member a folder, named after both the team and the member.
    for (const std::string& team : student.teams) {
      student.names.push_back(team + name);
      if (name_key(team) != name_key(name)) student.keys.erase(name_key(team));
    }
    students_.push_back(std::move(student));
  }
}

void Gradebook::enrol_from_columns() {
  std::size_t identities = 0;
  while (identities < column_ && !is_assignment(sheet_.heading(identities))) ++identities;
  const std::optional<std::size_t> ids =
      platform_ == Platform::canvas ? sheet_.column("id") : std::nullopt;
  const std::optional<std::size_t> whole_name = sheet_.column("student");
  const std::size_t first = whole_name.value_or(0);
  for (std::size_t row = sheet_.header() + 1; row < sheet_.rows(); ++row) {
    std::string id = ids ? sheet_.at(row, *ids) : "";
    if (ids && id.empty()) continue;
    if (id.ends_with(".0")) id.resize(id.size() - 2);  // A spreadsheet may have made 11.0 of 11.
    std::string name;
    for (const char* part : {"first name", "last name", "firstname", "lastname", "surname"}) {
      if (const std::optional<std::size_t> column = sheet_.column(part))
        name += sheet_.at(row, *column) + " ";
    }
    const std::string label = sheet_.at(row, first) + " " + sheet_.at(row, first + 1);
    if (whole_name || name.empty()) name = whole_name ? sheet_.at(row, first) : label;
    Enrolled student{row, label, id, {name}, keys_of(row, identities)};
    student.keys.insert(name_key(name));
    students_.push_back(std::move(student));
  }
}

// What a row's student may be called: an id, a login, an address or a name.
std::set<std::wstring> Gradebook::keys_of(std::size_t row, std::size_t end) const {
  std::set<std::wstring> keys;
  for (std::size_t column = 0; column < end; ++column) {
    const std::string cell = sheet_.at(row, column);
    if (!is_no_identity(sheet_.heading(column)))
      keys.insert({name_key(cell), name_key(cell.substr(0, cell.find('@')))});
  }
  return keys;
}

std::size_t Gradebook::choose_column(const Lab& lab) const {
  const std::string wanted = lower_case(options_.column);
  std::vector<std::string> headings;
  std::vector<std::size_t> assignments;
  std::vector<std::size_t> named;
  for (std::size_t column = 0; column < sheet_.columns(sheet_.header()); ++column) {
    const std::string text = lower_case(sheet_.at(sheet_.header(), column));
    if (!wanted.empty() && text == wanted) return column;
    headings.push_back("'" + sheet_.at(sheet_.header(), column) + "'");
    if (is_assignment(text)) assignments.push_back(column);
    if (wanted.empty() ? is_assignment(text) && names_lab(text, lab)
                       : text.find(wanted) != std::string::npos)
      named.push_back(column);
  }
  if (named.size() == 1) return named.front();
  if (wanted.empty() && assignments.size() == 1 &&
      !lab_number_in(sheet_.heading(assignments.front())))
    return assignments.front();
  throw InputError("cannot tell which column is for {}. Name one with --column: {}", lab.name,
                   fmt::join(headings, ", "));
}

std::string Gradebook::stated_maximum(std::size_t row) const {
  if (worksheet_) return sheet_.at(row, worksheet_->maximum);
  const std::string heading = sheet_.heading(column_);
  if (const std::size_t at = heading.find(kBrightspaceMaximum); at != std::string::npos) {
    const std::size_t begin = at + kBrightspaceMaximum.size();
    return heading.substr(begin, heading.find_first_of(" >", begin) - begin);
  }
  // Canvas's "Points Possible", however it is spelt, is the row of no student that has a figure.
  for (std::size_t above = sheet_.header() + 1; above < students_.front().row; ++above) {
    std::string cell = sheet_.at(above, column_);
    if (cell.find_first_of(kDigits) != std::string::npos) return cell;
  }
  return "";
}

double Gradebook::maximum(std::size_t row) const {
  const std::string stated = stated_maximum(row);
  const std::string heading = sheet_.at(sheet_.header(), column_);
  const std::optional<double> most = number_in(stated);
  if (!stated.empty() && !most)
    throw InputError("the most points for '{}' are '{}', which is not a plain number", heading,
                     stated);
  if (most > 0 && options_.out_of && most != options_.out_of)
    throw InputError("'{}' is out of {}, so leave out --out-of", heading, stated);
  if (most > 0) return most.value_or(0);
  if (!options_.out_of)
    throw InputError("it does not say what '{}' is out of: give that with --out-of", heading);
  return *options_.out_of;
}

std::map<Student, Lateness> Gradebook::lateness(const std::vector<Grade>& grades) const {
  std::map<Student, Lateness> found;
  if (!worksheet_) return found;
  const std::vector<Match> matches = match_rows(grades, students_, platform_, options_.roster);
  for (std::size_t i = 0; i < grades.size(); ++i) {
    for (const Enrolled* member : matches[i].rows) {
      const Lateness late = worksheet_->lateness(sheet_, member->row);
      Lateness& least = found.emplace(grades[i].student, late).first->second;
      if (late.days < least.days) least = late;
    }
  }
  return found;
}

}  // namespace histeq::grade
