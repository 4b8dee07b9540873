#include "runner/grade/matching.hpp"

#include <algorithm>

#include "common/base/errors.hpp"
#include "common/base/text.hpp"
#include "runner/grade/names.hpp"
#include "runner/grade/sheet.hpp"

namespace histeq::grade {
namespace {

using EnrolledRows = std::vector<const Enrolled*>;

template <class Key>
EnrolledRows rows_at(const std::map<Key, EnrolledRows>& index, const Key& key) {
  const auto found = index.find(key);
  return found == index.end() ? EnrolledRows() : found->second;
}

Match only_one(EnrolledRows rows) {
  return rows.size() > 1 ? Match{{}, Match::kShared} : Match{std::move(rows)};
}

// The ids are equal already. A team may be named after one of its members.
bool is_own_row(const Student& student, const Enrolled& row) {
  const auto is_alike = [&](const std::string& name) {
    if (student.platform == Platform::canvas) return canvas_names_agree(student.name, name);
    const std::wstring key = name_key(name);
    return !key.empty() &&
           (key == name_key(student.name) || letters_of(name) == letters_of(student.name));
  };
  return std::ranges::any_of(row.names, is_alike) && std::ranges::none_of(row.teams, is_alike);
}

class Matcher {
 public:
  Matcher(const std::vector<Enrolled>& enrolled, Platform platform, const TeamRoster& roster)
      : platform_(platform), roster_(roster) {
    for (const Enrolled& student : enrolled) {
      if (!student.id.empty()) by_id_[student.id].push_back(&student);
      for (const std::wstring& key : student.keys) by_key_[key].push_back(&student);
      for (const std::string& team : student.teams) {
        by_team_[letters_of(team)].push_back(&student);
        spellings_[letters_of(team)].insert(team);
      }
    }
    by_key_.erase(L"");
    by_team_.erase(L"");
  }

  [[nodiscard]] Match match(const Grade& grade) const {
    const Student& student = grade.student;
    if (!grade.members.empty()) return members(grade.members);
    const bool is_by_id = student.platform == platform_ && platform_ != Platform::none;
    const EnrolledRows same_id = is_by_id ? rows_at(by_id_, student.id) : EnrolledRows();
    if (same_id.size() == 1 && is_own_row(student, *same_id[0])) return {same_id};
    if (Match found = team(student.name); !found.rows.empty() || found.failure != Match::kUnknown)
      return found;
    if (is_by_id) return {{}, same_id.empty() ? Match::kUnknown : Match::kOtherName};
    return only_one(rows_at(by_key_, name_key(student.name)));
  }

 private:
  [[nodiscard]] Match team(const std::string& name) const {
    const std::wstring key = letters_of(name);
    if (roster_.contains(key)) return members(roster_.at(key));
    if (!by_team_.contains(key)) return {};
    return spellings_.at(key).size() > 1 ? Match{{}, Match::kShared} : Match{by_team_.at(key)};
  }

  // All of them or none, so that no member is passed over in silence.
  [[nodiscard]] Match members(const std::vector<std::string>& names) const {
    std::set<const Enrolled*> rows;
    for (const std::string& name : names) {
      const std::string id = name.substr(0, name.size() - (name.ends_with(".0") ? 2 : 0));
      Match one = only_one(by_id_.contains(id) ? by_id_.at(id) : rows_at(by_key_, name_key(name)));
      if (one.rows.empty()) return one;
      rows.insert(one.rows[0]);
    }
    return {{rows.begin(), rows.end()}};
  }

  Platform platform_;
  const TeamRoster& roster_;
  std::map<std::string, EnrolledRows> by_id_;
  std::map<std::wstring, EnrolledRows> by_key_;
  std::map<std::wstring, EnrolledRows> by_team_;
  std::map<std::wstring, std::set<std::string>> spellings_;
};

// GitHub Classroom's folders are ASSIGNMENT-LOGIN, and both may hold hyphens. So the assignment is
// the beginning that most of the class shares, and that leaves the most names in the gradebook.
void match_after_the_assignment(const std::vector<Grade>& grades, const Matcher& matcher,
                                std::vector<Match>& matches) {
  std::map<std::string, std::vector<std::size_t>> sharers;
  for (std::size_t i = 0; i < grades.size(); ++i) {
    const Student& student = grades[i].student;
    for (std::size_t at = 0; student.id.empty() && at < student.name.size(); ++at) {
      if (student.name[at] == '-') sharers[student.name.substr(0, at + 1)].push_back(i);
    }
  }
  std::map<std::size_t, Match> best;
  for (const auto& [assignment, places] : sharers) {
    if (places.size() < 2 || 2 * places.size() <= grades.size()) continue;
    std::map<std::size_t, Match> found;
    for (const std::size_t i : places) {
      if (!matches[i].rows.empty() || matches[i].failure != Match::kUnknown ||
          !grades[i].members.empty())
        continue;
      const Match match =
          matcher.match({.student = {grades[i].student.name.substr(assignment.size())}});
      if (!match.rows.empty()) found[i] = match;
    }
    if (found.size() > best.size()) best = std::move(found);
  }
  for (const auto& [i, match] : best) matches[i] = match;
}

}  // namespace

TeamRoster read_roster(const fs::path& file) try {
  const Sheet sheet(file, {"group name", "github username"});
  std::optional<std::size_t> member;
  for (const char* heading : {"canvas user id", "identifier", "login id", "name"}) {
    if (!member) member = sheet.column(heading);
  }
  if (!member)
    throw InputError("it has no column headed canvas_user_id, identifier, login_id or name");
  TeamRoster roster;
  std::map<std::wstring, std::string> spellings;
  for (std::size_t row = sheet.header() + 1; row < sheet.rows(); ++row) {
    for (const char* heading : {"group name", "github username"}) {
      const std::optional<std::size_t> column = sheet.column(heading);
      const std::string name = column ? sheet.at(row, *column) : "";
      const std::wstring key = letters_of(name);
      if (key.empty()) continue;
      const std::string& first = spellings.emplace(key, name).first->second;
      if (lower_case(first) != lower_case(name))
        throw InputError("line {}: '{}' and '{}' look alike in a file's name", sheet.line(row),
                         first, name);
      roster[key].push_back(sheet.at(row, *member));
    }
  }
  return roster;
} catch (const InputError& error) {
  throw InputError("{}: {}", display(file), printable(error.what()));
}

std::vector<Match> match_rows(const std::vector<Grade>& grades,
                              const std::vector<Enrolled>& enrolled, Platform platform,
                              const TeamRoster& roster) {
  const Matcher matcher(enrolled, platform, roster);
  std::vector<Match> matches;
  for (const Grade& grade : grades) matches.push_back(matcher.match(grade));
  match_after_the_assignment(grades, matcher, matches);
  std::map<const Enrolled*, unsigned> claims;
  for (const Match& match : matches) {
    for (const Enrolled* row : match.rows) ++claims[row];
  }
  for (Match& match : matches) {
    if (std::ranges::any_of(match.rows, [&](const Enrolled* row) { return claims[row] > 1; }))
      match = {{}, Match::kShared};
  }
  return matches;
}

}  // namespace histeq::grade
