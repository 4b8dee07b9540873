#include "runner/grade/gradebook.hpp"

#include "common/base/text.hpp"
#include "tests/grade/made_grades.hpp"

namespace histeq::grade {
namespace {

Gradebook book_of(const std::string& csv, const GradebookOptions& options = {}) {
  const fs::path file = test_folder() / "book.csv";
  write_file(file, csv);
  return {file, select_lab(read_course(), "02"), options};
}

TeamRoster roster_of(const std::string& csv) {
  const fs::path file = test_folder() / "roster.csv";
  write_file(file, csv);
  return read_roster(file);
}

Gradebook::Filled filled(const std::string& csv, const std::vector<Grade>& grades,
                         const GradebookOptions& options = {}) {
  WrittenCells none;
  return book_of(csv, options).fill(grades, none);
}

constexpr const char* kCanvas =
    R"csv(Student,ID,SIS User ID,SIS Login ID,Section,Quiz 2 (40),Lab 2 (41),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,5.00,20.00,(read only)
"Lee, Ann",11,007,alee,A,4.00,CELL,80
"Lee, Ann",12,008,alee2,A,,3.00,
"Wu, ""Bo""",13,009,bwu,A,,EX,
"Zed, Cy",14,010,czed,A,,,
)csv";

TEST(Gradebook, FillsOneCanvasColumnAndLeavesEveryOtherByte) {
  const std::vector<Grade> grades{grade_of({"leeann", "11", Platform::canvas}, 5),
                                  grade_of({"leeann", "12", Platform::canvas}, -1),
                                  grade_of({"wubo", "13", Platform::canvas}, 8),
                                  grade_of({"gone", "99", Platform::canvas}, 8)};
  const std::string title = "\xEF\xBB\xBFGrades, autumn\n\n";
  for (const std::string& csv :
       {std::string(kCanvas), title + replace_all(kCanvas, "\n", "\r\n,,,\r\n"),
        replace_all(kCanvas, ",", ";"), replace_all(kCanvas, ",", "\t"), lower_case(kCanvas),
        replace_all(kCanvas, "Points Possible", "Mögliche Punkte"),
        replace_all(kCanvas, ",11,", ",11.0,")}) {
    const std::string form = replace_all(csv, "cell", "CELL");
    EXPECT_EQ(filled(replace_all(form, "CELL", ""), grades).csv, replace_all(form, "CELL", "12.5"));
  }
  EXPECT_EQ(
      filled(replace_all(kCanvas, "CELL", ""), grades).report,
      "Filled 1 cell of 'Lab 2 (41)', scaled to its maximum of 20.\nNot in the gradebook "
      "(1): gone\n"
      "Left alone, because the score is held (1): leeann (has 3.00)\nLeft alone, because they are "
      "excused (1): wubo\n"
      "In the gradebook with no hand-in matched (1): Zed, Cy 14\n");
}

TEST(Gradebook, MatchesPlainFoldersOnlyWhereOneRowFits) {
  const Gradebook::Filled result =
      filled(kCanvas, {grade_of({"ann_lee"}, 8), grade_of({"CZed"}, 2)});
  EXPECT_EQ(result.csv, replace_all(kCanvas, "czed,A,,,", "czed,A,,5,"));
  EXPECT_THAT(result.report, HasSubstr("names are shared (1): ann_lee"));
}

TEST(Gradebook, FillsAMoodleWorksheetInAnyLanguage) {
  const std::string german =
      "ID,Name,Matrikel,Status,Bewertung,Bestwertung,\"Bewertung kann geändert werden\",Kommentar\n"
      "Teilnehmer/in71,Ann "
      "Lee,72,abgegeben,CELL,\"100,00\",Ja,\"zwei\nZeilen\"\nTeilnehmer/in72,Bo "
      "Wu,71,offen,\"1,00\",\"100,00\",Ja,\n";
  EXPECT_EQ(
      filled(replace_all(german, "CELL", ""), {grade_of({"Ann Lee", "71", Platform::moodle}, 5)})
          .csv,
      replace_all(german, "CELL", "\"62,5\""));
  EXPECT_THAT(filled(replace_all(replace_all(german, "CELL", ""), "Ja,\n", "Nein,\n"),
                     {grade_of({"Bo Wu", "72", Platform::moodle}, 5)}, {.overwrites = true})
                  .report,
              HasSubstr("is locked (1): Bo Wu"));
}

TEST(Gradebook, FillsMoodlesGradebookByName) {
  const std::string csv =
      "First name,Last name,ID number,Email address,Assignment: Privatization (Real),Course total "
      "(Real)\nAnn,Lee,,a@example.org,CELL,-\n";
  EXPECT_EQ(filled(replace_all(csv, "CELL", "-"),
                   {grade_of({"Ann Lee", "71", Platform::moodle}, 5)}, {.out_of = 14})
                .csv,
            replace_all(csv, "CELL", "8.75"));
  EXPECT_THAT(input_error_of([&] { filled(csv, {}); }), HasSubstr("--out-of"));
  EXPECT_THAT(input_error_of([&] { filled(kCanvas, {}, {.out_of = 14}); }),
              HasSubstr("is out of 20.00"));
}

TEST(Gradebook, NamesTheCauseWhereItWouldHaveToGuess) {
  const auto error = [](const std::string& csv) {
    return input_error_of([&] { filled(csv, {}); });
  };
  const std::string unclear = replace_all(kCanvas, "Lab 2", "Kernels");
  EXPECT_THAT(error(unclear), HasSubstr("Name one with --column"));
  EXPECT_THAT(filled(unclear, {}, {"kernels"}).report, HasSubstr("'Kernels (41)'"));
  EXPECT_THAT(error("Student,ID,Section,Lab 3 (9)\nAnn,1,A,\n"), HasSubstr("--column"));
  EXPECT_THAT(error(replace_all(kCanvas, "20.00", "1.000")), HasSubstr("not a plain number"));
  EXPECT_THAT(error("Identifier,Full name,Grade,Scale,Changeable\nParticipant 1,Ann,,Good,Yes\n"),
              HasSubstr("on a scale"));
  EXPECT_THAT(error("Identifier,Full name,Grade,Maximum Grade\nParticipant 1,Ann,,10\nParticipant "
                    "2,Bo,,NaN\n"),
              HasSubstr("'NaN'"));
  EXPECT_THAT(error(std::string("\xFF\xFES\0", 4)), HasSubstr("UTF-16"));
  EXPECT_THAT(error(""), HasSubstr("no rows"));
}

// The first team's number is a member of the second's.
constexpr const char* kTeams =
    R"csv(Identifier,Full name,Status,Group,Grade,Maximum Grade,Grade can be changed,Last modified (grade)
Participant 1,Student A,Submitted for grading - 1 day 6 hours late,Team_Red,RED,16.00,Yes,-
Participant 2,Student B,Submitted for grading - 1 day 6 hours late,Team_Red,RED,16.00,Yes,-
Participant 3,Student C,Submitted for grading - Extension granted until: 3 May,Team 2,TWO,16.00,Yes,-
Participant 4,Student D,No submission,Default group,,16.00,Yes,-
)csv";

std::string with_marks(const std::string& csv, const char* red, const char* two) {
  return replace_all(replace_all(csv, "RED", red), "TWO", two);
}

TEST(Gradebook, FillsEveryMemberOfAMoodleTeamInAnyLanguage) {
  const std::vector<Grade> teams{grade_of({"Team Red", "3", Platform::moodle}, 8),
                                 grade_of({"Team 2", "1", Platform::moodle}, 2)};
  const std::string english = kTeams;
  const std::string german = "ID,Name,Status,Gruppe,Bewertung,Bestwertung,Änderbar,Geändert" +
                             english.substr(english.find('\n'));
  for (const std::string& csv : {english, german})
    EXPECT_EQ(filled(with_marks(csv, "", ""), teams).csv, with_marks(csv, "16", "4"));
  const auto late = book_of(with_marks(english, "", "")).lateness(teams);
  EXPECT_EQ(late.at(teams[0].student).days, 1.25);
  EXPECT_FALSE(late.at(teams[1].student).is_late);
  const Student newer{"Default group", "", Platform::moodle};
  EXPECT_THAT(book_of(with_marks(english, "", "")).lateness({grade_of(newer, 1)}).at(newer).doubt,
              HasSubstr("older than the hand-in"));
  EXPECT_THAT(book_of(with_marks(german, "", "")).lateness(teams).at(teams[0].student).doubt,
              HasSubstr("cannot be read"));
}

TEST(Gradebook, ATeamIsNotTakenForTheStudentWithItsNumber) {
  const std::string namesake = replace_all(kTeams, "Team_Red", "Student A");
  EXPECT_EQ(
      filled(with_marks(namesake, "", ""), {grade_of({"Student A", "1", Platform::moodle}, 8)}).csv,
      with_marks(namesake, "16", ""));
  const std::string no_ascii = with_marks(replace_all(kTeams, "Student C", "学生"), "", "");
  EXPECT_EQ(filled(no_ascii, {grade_of({"+++", "3", Platform::moodle}, 8)}).csv, no_ascii);
}

TEST(Gradebook, AnIdCountsOnlyIfTheNameAgrees) {
  for (const auto& [csv, student] :
       {std::pair(with_marks(kTeams, "", ""), Student{"Team 9", "3", Platform::moodle}),
        std::pair(std::string(kCanvas), Student{"teamred", "14", Platform::canvas})}) {
    const Gradebook::Filled result = filled(csv, {grade_of(student, 8)});
    EXPECT_EQ(result.csv, csv);
    EXPECT_THAT(result.report, HasSubstr("the id has another name"));
  }
  const std::string accented = replace_all(kCanvas, "Zed, Cy", "Öz, Çelik");
  for (const char* name : {"özçelik", "zelik", "o\u0308zc\u0327elik"})
    EXPECT_THAT(filled(accented, {grade_of({name, "14", Platform::canvas}, 8)}).csv,
                HasSubstr("czed,A,,20,"));
}

TEST(Gradebook, ChangesOnlyMarksThatItWrote) {
  const auto with = [](const char* mark) { return replace_all(kCanvas, "CELL", mark); };
  const auto scoring = [](double points) {
    return std::vector{grade_of({"leeann", "11", Platform::canvas}, points)};
  };
  WrittenCells written;
  EXPECT_EQ(book_of(with("")).fill(scoring(2), written).csv, with("5"));
  EXPECT_EQ(book_of(with("5.00")).fill(scoring(4), written).csv, with("10"));
  const Gradebook::Filled regraded = book_of(with("8.75")).fill(scoring(0), written);
  EXPECT_EQ(regraded.csv, with("8.75"));
  EXPECT_THAT(regraded.report, HasSubstr("leeann (has 8.75, graded 0)"));
  EXPECT_EQ(book_of(with("8.75"), {.overwrites = true}).fill(scoring(0), written).csv, with("0"));
}

TEST(Gradebook, LeavesALockedGradeEvenWhenAskedToOverwrite) {
  const std::string csv = replace_all(with_marks(kTeams, "7", ""), "Yes", "No");
  const Gradebook::Filled result =
      filled(csv, {grade_of({"Team Red", "3", Platform::moodle}, 0)}, {.overwrites = true});
  EXPECT_EQ(result.csv, csv);
  EXPECT_THAT(result.report, HasSubstr("is locked (2)"));
}

TEST(Gradebook, WritesMoodlesCommentAsTextAndKeepsAPersons) {
  const std::string head = "Identifier,Full name,Grade,Maximum Grade,Feedback comments\n";
  std::vector<Grade> grades{grade_of({"Student A", "1", Platform::moodle}, 8),
                            grade_of({"Student B", "2", Platform::moodle}, 8)};
  grades[0].comment = "=1+1, \"<b>\"";
  EXPECT_EQ(
      filled(head + "Participant 1,Student A,,8\nParticipant 2,Student B,,8,See me\n", grades).csv,
      head +
          "Participant 1,Student A,8,8,\"Score: 8 / 8<br>shared: passed, 8 / 8<br>=1+1, "
          "&quot;&lt;b&gt;&quot;\"\n"
          "Participant 2,Student B,8,8,See me\n");
}

TEST(Gradebook, MatchesCanvasTeamsByTheRosterOrByADecision) {
  const std::string csv = replace_all(replace_all(kCanvas, "CELL", ""), "3.00", "");
  const std::string both =
      replace_all(replace_all(csv, "4.00,,", "4.00,20,"), "czed,A,,", "czed,A,,20");
  Grade team = grade_of({"teamred", "14", Platform::canvas}, 8);
  EXPECT_EQ(
      filled(csv, {team},
             {.roster = roster_of(
                  "name,canvas_user_id,group_name\nx,11,Team Red\ny,14,Team Red\nz,12,Other\n")})
          .csv,
      both);
  team.members = {"alee", "14"};
  EXPECT_EQ(filled(csv, {team}).csv, both);
  team.members = {"alee", "nobody"};
  EXPECT_EQ(filled(csv, {team}).csv, csv);
}

TEST(Gradebook, MatchesGitHubClassroomsFolders) {
  const std::string csv =
      "Student,ID,SIS Login ID,Lab 2 (41)\nPoints "
      "Possible,,,8\nA,1,student-a,ONE\nB,2,student-b,TWO\n";
  const std::string blank = replace_all(replace_all(csv, "ONE", ""), "TWO", "");
  const std::string done = replace_all(replace_all(csv, "ONE", "1"), "TWO", "2");
  EXPECT_EQ(filled(blank, {grade_of({"lab-2-student-a"}, 1), grade_of({"lab-2-student-b"}, 2)}).csv,
            done);
  EXPECT_EQ(filled(blank, {grade_of({"lab-2-kernel-fan"}, 1), grade_of({"lab-2-warp9"}, 2)},
                   {.roster = roster_of(
                        "identifier,github_username,github_id,name\nstudent-a,kernel-fan,7,"
                        "\nstudent-b,Warp9,8,\n")})
                .csv,
            done);
}

TEST(Gradebook, FillsBrightspacesByName) {
  const std::string csv =
      "OrgDefinedId,Last Name,First Name,Lab 2 Points Grade <Numeric MaxPoints:4>,End-of-Line "
      "Indicator\n#1,A,Student,CELL,#\n";
  EXPECT_EQ(filled(replace_all(csv, "CELL", ""),
                   {grade_of({"Student A", "11-70", Platform::brightspace}, 6)})
                .csv,
            replace_all(csv, "CELL", "3"));
}

}  // namespace
}  // namespace histeq::grade
