#include "runner/grade/decisions.hpp"

#include "tests/grade/made_grades.hpp"

namespace histeq::grade {
namespace {

class Deciding : public testing::Test {
 protected:
  Grade concluded(const std::string& csv, Grade grade) {
    write_file(file_, csv);
    const Decisions decisions(file_, lab_,
                              {{"Student A", "011"}, {"Student B", "12"}, {"Student B", "13"}});
    grade.student = {"Student A", "011"};
    decisions.conclude(grade, lab_, policy_, maxima_);
    return grade;
  }

  std::string score(const std::string& csv, double earned, const Lateness& lateness = {}) {
    Grade grade = grade_of({}, earned);
    grade.lateness = lateness;
    return concluded(csv, grade).total().fraction();
  }

  std::string error(const std::string& csv) {
    return input_error_of([&] { score(csv, 1); });
  }

  // Negative points are held.
  std::string best_of(const std::vector<double>& earned) {
    Grade grade;
    for (const Stage& stage : lab_.stages) {
      const double points = earned.at(grade.stages.size());
      grade.stages.push_back(
          {.stage = &stage, .points = {Points{points, 1.0 * stage.points, true, points < 0}}});
    }
    return concluded("student\n", grade).total().fraction();
  }

  fs::path file_ = test_folder() / "decisions.csv";
  Lab lab_ = select_lab(read_course(), "02");
  Policy policy_;
  FirstMaxima maxima_;
};

TEST_F(Deciding, IsReadAsSpreadsheetsSaveIt) {
  for (const char* csv :
       {"student,score\nStudent A,6.5\n",
        "\xEF\xBB\xBFsep=;\r\nStudent;ID;Score;Out of\r\n;;;\r\nstudent a;11;6,50;8\r\n",
        "Lab 2, decisions\n\nscore\tstudent\n81.25 %\t A, Student \n",
        "student,id,stage,score,out_of\n,11.0,Shared,\"16,25\",20\n"}) {
    EXPECT_EQ(score(csv, -1), "6.5 / 8") << csv;
  }
}

TEST_F(Deciding, NamesTheLineOfWhatItWouldHaveToGuess) {
  EXPECT_THAT(error("student,score,out_of\n\nStudent A,8,75,14\n"),
              HasSubstr("line 3: it has more cells"));
  EXPECT_THAT(error("student,scroe\nStudent A,1\n"), HasSubstr("'scroe' is not one of"));
  EXPECT_THAT(error("student,score\nStudent A,08.05.2027\n"), HasSubstr("must be a number"));
  EXPECT_THAT(error("student,score\nStudent A,87.5\n"), HasSubstr("more than 8"));
  EXPECT_THAT(error("student,score\nStudent B,1\n"), HasSubstr("several students"));
  EXPECT_THAT(error("student,id,score\nStudent A,12,1\n"), HasSubstr("is not 12"));
  EXPECT_THAT(error("student,score\nStudent A,1\nStudent A,2\n"), HasSubstr("another score"));
  EXPECT_THAT(error("student,stage,score\nStudent A,sharde,1\n"), HasSubstr("'sharde'"));
  EXPECT_THAT(error("student,answers\nStudent A,1\n"), HasSubstr("answer_points"));
  EXPECT_THAT(error("student,comment\nStudent A,tr\xE8s bien\n"), HasSubstr("CSV UTF-8"));
  write_file(file_, "student,score\nStudent Z,1\n");
  EXPECT_TRUE(Decisions(file_, lab_, {}).loses_a_decision());
}

TEST_F(Deciding, AScoreKeepsItsShareWhenSpeedRaisesTheMaximum) {
  const std::string csv = "student,score\nStudent A,4\n";
  EXPECT_EQ(score(csv, 0), "4 / 8");
  Grade timed = grade_of({}, 0);
  timed.stages[0].points[kSpeed] = {0, 2, true};
  EXPECT_EQ(concluded(csv, timed).total().fraction(), "5 / 10");
}

TEST_F(Deciding, WrittenAnswersWaitForAMark) {
  lab_.answer_points = 2;
  EXPECT_EQ(score("student\n", 8), "8 / 10");
  Grade grade = grade_of({}, 8);
  grade.answers_file.emplace();
  EXPECT_EQ(concluded("student\n", grade).total().fraction(), "held");
  EXPECT_EQ(concluded("student,answers\nStudent A,1.5\n", grade).total().fraction(), "9.5 / 10");
}

TEST_F(Deciding, LatenessCostsOnlyUnderAPolicy) {
  const std::string none = "student\n";
  EXPECT_EQ(score(none, 8, {true, 1.25}), "8 / 8");
  policy_.late_penalty = 25;
  EXPECT_EQ(score(none, 8, {true}), "6 / 8");
  EXPECT_EQ(score(none, 1, {true}), "0 / 8");
  EXPECT_EQ(score("student,extension\nStudent A,2\n", 8, {true}), "8 / 8");
  EXPECT_EQ(score(none, 8, {.doubt = "unknown"}), "held");
  policy_ = {.late_per_day = 10};
  EXPECT_EQ(score(none, 8, {true, 1.25}), "6.4 / 8");
  EXPECT_EQ(score("student,extension\nStudent A,1\n", 8, {true, 1.25}), "7.2 / 8");
  EXPECT_EQ(score("student,extension\nStudent A,Yes\n", 8, {true, 30}), "8 / 8");
  EXPECT_EQ(score(none, 8, {true}), "held");
  EXPECT_EQ(score("student,days_late\nStudent A,3\n", 8, {true}), "5.6 / 8");
  EXPECT_EQ(score("student,score\nStudent A,7\n", 8, {true, 3}), "7 / 8");
}

// The stages have 3, 3, 4 and 4 points.
TEST_F(Deciding, TheBestStagesAreThoseThatGiveTheHighestShare) {
  policy_.best = 2;
  EXPECT_EQ(best_of({3, 3, 3.5, 0}), "6 / 6");
  EXPECT_EQ(best_of({0, 0, 0, 4}), "4 / 7");
  EXPECT_EQ(best_of({3, -1, 4, 0}), "7 / 7");
  EXPECT_EQ(best_of({3, -1, 2, 0}), "held");
  policy_.required = {"replicated"};
  EXPECT_EQ(best_of({3, 3, 4, 0}), "4 / 8");
}

TEST(ChosenStages, MustFitTheLab) {
  const auto graded = [](const Policy& policy) {
    return policy.graded_part(read_course()).stages.size();
  };
  EXPECT_EQ(graded({"02", {"coarsened", "shared"}}), 2U);
  EXPECT_THAT(input_error_of([&] { graded({"02", {"sharde"}}); }), HasSubstr("no stage 'sharde'"));
  EXPECT_THAT(input_error_of([&] { graded({"02", {"shared"}, 2}); }), HasSubstr("--best 2"));
  EXPECT_THAT(input_error_of([&] { graded({"02", {"shared"}, 1, {"coarsened"}}); }),
              HasSubstr("--require"));
}

}  // namespace
}  // namespace histeq::grade
