/// @file
/// Whose rows of a gradebook a hand-in is for.
#pragma once

#include "runner/grade/marks.hpp"

namespace histeq::grade {

struct Enrolled {
  std::size_t row = 0;                  ///< In the sheet.
  std::string label;                    ///< For messages.
  std::string id;                       ///< The platform's number, if the sheet has it.
  std::vector<std::string> names = {};  ///< Those that a file's name may give beside that number.
  std::set<std::wstring> keys = {};     ///< The name_key() of each id, login, address and name.
  std::vector<std::string> teams = {};  ///< The cells that may name a team.
};

/// From the letters_of() a team's name or a GitHub login, to the ids, logins or names that it
/// means.
using TeamRoster = std::map<std::wstring, std::vector<std::string>>;

/// Reads Canvas's export of a group set, or GitHub Classroom's roster. @throws InputError.
TeamRoster read_roster(const fs::path& file);

struct Match {
  /// Why there are no rows.
  enum Failure : std::uint8_t { kUnknown, kShared, kOtherName };
  std::vector<const Enrolled*> rows = {};  ///< One, or one for each member of a team.
  Failure failure = kUnknown;              ///< It means nothing if there are rows.
};

/// One for each grade. No row is in two of them.
/// `platform` is the one whose numbers the rows have.
std::vector<Match> match_rows(const std::vector<Grade>& grades,
                              const std::vector<Enrolled>& enrolled, Platform platform,
                              const TeamRoster& roster);

}  // namespace histeq::grade
