#include "runner/grade/gradebook.hpp"

#include "common/base/text.hpp"
#include "tests/support.hpp"

namespace histeq::grade {
namespace {

// Out of 8. A negative score is held.
Grade grade_of(const Student& student, double earned) {
  Grade grade{student, student.name, false, "", {StageGrade()}};
  grade.stages[0].points[0] = {earned, 8, true, earned < 0};
  return grade;
}

Gradebook::Filled filled(const std::string& csv, const std::vector<Grade>& grades,
                         const std::string& column = "") {
  const fs::path file = test_folder() / "book.csv";
  write_file(file, csv);
  return Gradebook(file, select_lab(read_course(), "02"), column).fill(grades);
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
  EXPECT_EQ(filled(kCanvas, grades).report,
            "Filled 1 cell of 'Lab 2 (41)', scaled to its maximum of 20.00.\nNot in the gradebook "
            "(1): gone\n"
            "Left alone, because the score is held (1): leeann\nLeft alone, because they are "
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
      filled(replace_all(german, "CELL", ""), {grade_of({"A. Lee", "71", Platform::moodle}, 5)})
          .csv,
      replace_all(german, "CELL", "\"62,5\""));
}

TEST(Gradebook, FillsMoodlesGradebookByName) {
  const std::string csv =
      "First name,Last name,ID number,Email address,Assignment: Privatization (Real),Course total "
      "(Real)\nAnn,Lee,,a@example.org,CELL,-\n";
  EXPECT_EQ(
      filled(replace_all(csv, "CELL", "-"), {grade_of({"Ann Lee", "71", Platform::moodle}, 5)}).csv,
      replace_all(csv, "CELL", "5"));
}

TEST(Gradebook, NamesTheCauseWhereItWouldHaveToGuess) {
  const auto error = [](const std::string& csv) {
    return input_error_of([&] { filled(csv, {}); });
  };
  const std::string unclear = replace_all(kCanvas, "Lab 2", "Kernels");
  EXPECT_THAT(error(unclear), HasSubstr("Name one with --column"));
  EXPECT_THAT(filled(unclear, {}, "kernels").report, HasSubstr("'Kernels (41)'"));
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

}  // namespace
}  // namespace histeq::grade
