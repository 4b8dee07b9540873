// A term of two weeks, through the commands alone, on a small course that compiles quickly.
#include "common/base/archive.hpp"
#include "common/base/text.hpp"
#include "runner/export/edition.hpp"
#include "tests/support.hpp"

namespace histeq {
namespace {

class Term : public testing::Test {
 protected:
  Term() {
    fs::create_directories(kit_);
    for (const fs::path& part : fs::directory_iterator(kit::root())) {
      if (part.filename() != "labs" && part.filename() != "solutions" &&
          part.filename() != ".histeq")
        fs::create_symlink(part, kit_ / part.filename());
    }
    write_lab("01_table", "table", "", 1);
    write_lab("02_sums", "cdf", "answer_points = 2\n", 1);
  }

  static std::string solution(const std::string& name) {
    return read_file(stage_named("01/" + name).file(true));
  }

  // Ten points, of which eight can be earned with no GPU.
  void write_lab(const std::string& lab, const std::string& kind, const std::string& more,
                 int launches) {
    write_file(kit_ / "labs" / lab / "lab.toml",
               fmt::format("format = 1\ntitle = '{0}'\n{2}[[stage]]\nname = '{1}'\nkind = "
                           "'{1}'\nidea = ''\nblocks = [64, 256]\n"
                           "points = 10\n[[stage.rule]]\ncount = 'launches'\nat_most = {3}\nwhy = "
                           "'Launch less.'\n",
                           lab, kind, more, launches));
    write_file(kit_ / "labs" / lab / (kind + ".cu"),
               fmt::format("// At most {}.\nhisteq::not_started();\n", launches));
    write_file(kit_ / "solutions" / lab / (kind + ".cu"), solution(kind));
  }

  Ran instructor(const Command& arguments, int status = 0) {
    Ran ran = run_histeq(folder_, arguments, kit_);
    EXPECT_EQ(ran.status, status) << ran.output << ran.errors;
    return ran;
  }

  std::string submit(const std::string& lab, const std::string& stage) {
    write_file(own_ / "labs" / lab / (stage + ".cu"), solution(stage));
    EXPECT_THAT(run_histeq(own_, {"submit", lab}, own_).output, testing::StartsWith("passed"));
    return read_file(own_ / ("submission-" + lab + ".zip"));
  }

  // The rule on launches was too strict, and the second handout mends it.
  void fix_and_release_the_second_week() {
    write_lab("01_table", "table", "", 2);
    instructor({"export", "handout", "--labs", "01-02", "-o", "second.zip"});
    EXPECT_THAT(run_histeq(folder_, {"update", "second.zip"}, own_).output,
                HasSubstr("new lab   labs/02_sums"));
    EXPECT_THAT(read_file(own_ / "labs/01_table/lab.toml"), HasSubstr("at_most = 2"));
    EXPECT_EQ(read_file(own_ / "labs/01_table/table.cu"), solution("table"));
    write_file(own_ / "labs/02_sums/answers.md", "1. Because.\n");
  }

  // Students a to g hand in: right; a slip; right, but late; nothing yet; a PDF; two launches; and
  // a slip that is regraded on the platform. `name` gives the platform's name for a file.
  void hand_in_the_first_week(const std::function<std::string(char, const std::string&)>& name) {
    instructor({"export", "handout", "--labs", "01", "-o", own_});
    EXPECT_FALSE(fs::exists(own_ / "labs/02_sums"));
    const std::string right = solution("table");
    const std::string slip = replaced(right, "<<<blocks,", "<<<blocks / blocks,");
    const std::string twice = replaced(
        right, "HISTEQ_CHECK(",
        "map_levels<<<blocks, launch.block_size, 0, launch.stream>>>(sums, levels); HISTEQ_CHECK(");
    write_zip(folder_ / "week1.zip",
              {{name('a', "submission-01_table.zip"), submit("01_table", "table")},
               {name('b', "table.cu"), slip},
               {name('c', "table.cu"), right},
               {name('e', "scan.pdf"), ""},
               {name('f', "table.cu"), twice},
               {name('g', "table.cu"), slip}});
    write_zip(folder_ / "extension.zip", {{name('d', "table.cu"), right}});
  }

  // The gradebook is imported, and exported again for the next run.
  std::string grade(Command arguments, const std::string& output, int status) {
    arguments.insert(arguments.begin(), {"grade", "-o", output, "--gradebook", output + ".csv"});
    std::string report = instructor(arguments, status).output;
    write_file(folder_ / (output + ".csv"), read_file(folder_ / output / "gradebook.csv"));
    return report;
  }

  void grade_the_first_week(const std::string& late_option, const std::string& regraded_row,
                            const std::string& as_regraded) {
    EXPECT_THAT(grade({"week1.zip", "--lab", "01", late_option, "10"}, "one", 1),
                HasSubstr("no stage is recognised in scan.pdf"));
    write_file(folder_ / "one.csv",
               replaced(read_file(folder_ / "one.csv"), regraded_row, as_regraded));
    write_file(folder_ / "one/decisions.csv",
               "Student;ID;Score;Out of;Extension;Comment\r\n;14;;;3;\r\n;15;12,5;20;;Marked on "
               "paper\r\n");
    EXPECT_THAT(grade({"extension.zip"}, "one", 0), HasSubstr("was held, is now 5 / 8"));
    fix_and_release_the_second_week();
    EXPECT_THAT(grade({"week1.zip", "extension.zip"}, "one", 0),
                testing::AllOf(HasSubstr("was 6 / 8, is now 8 / 8\n\n"),
                               HasSubstr("(has 8.75, graded 6)")));
  }

  void grade_the_teams(const std::string& red, const std::string& blue, const Command& more) {
    write_zip(folder_ / "week2.zip", {{red + "submission.zip", submit("02_sums", "cdf")},
                                      {blue + "cdf.cu", solution("cdf")}});
    Command arguments{"week2.zip", "--lab", "02"};
    arguments.insert(arguments.end(), more.begin(), more.end());
    EXPECT_THAT(grade(arguments, "two", 1), HasSubstr("the written answers have no mark yet"));
    EXPECT_THAT(read_file(folder_ / "two/reading.html"), HasSubstr("1. Because."));
    const std::vector<std::string> form = split_lines(read_file(folder_ / "two/decisions.csv"));
    write_file(folder_ / "two/decisions.csv",
               form.at(0) + "\n" + form.at(1) + "\n" + replaced(form.at(2), ",10,", ",10,1.5"));
    grade(more, "two", 0);
  }

  Edition feedback(const std::string& output) {
    Edition files;
    read_archive(folder_ / output / "feedback.zip",
                 [&](const Member& member) { files[member.path] = member.read(SIZE_MAX); });
    return files;
  }

  fs::path folder_ = test_folder();
  fs::path kit_ = folder_ / "kit";
  fs::path own_ = folder_ / "student";
};

TEST_F(Term, OnCanvas) {
  const std::string head =
      "Student,ID,Section,Lab 1 (41),Lab 2 (42)\nPoints Possible,,,20.00,10.00\n";
  std::string book = head;
  for (char c = 'A'; c <= 'H'; ++c)
    book += fmt::format("\"{}, Student\",{},S,,\n", c, 11 + c - 'A');
  write_file(folder_ / "one.csv", book);
  hand_in_the_first_week([](char student, const std::string& file) {
    const int id = 11 + student - 'a';
    return fmt::format("{}student{}_{}_{}_{}", student, id == 13 || id == 14 ? "_LATE" : "", id,
                       900 + id, file);
  });
  grade_the_first_week("--late-penalty", "17,S,6,", "17,S,8.75,");
  fs::copy(folder_ / "one.csv", folder_ / "two.csv");
  write_file(folder_ / "groups.csv",
             "name,canvas_user_id,group_name\na,11,Team Red\nb,12,Team Red\nc,13,Team "
             "Blue\nd,14,Team Blue\n");
  grade_the_teams("teamred_12_950_", "teamblue_13_951_", {"--roster", "groups.csv"});

  EXPECT_EQ(read_file(folder_ / "two.csv"), head + R"("A, Student",11,S,20,9.5
"B, Student",12,S,6,9.5
"C, Student",13,S,18,8
"D, Student",14,S,20,8
"E, Student",15,S,12.5,
"F, Student",16,S,20,
"G, Student",17,S,8.75,
"H, Student",18,S,,
)");
  const Edition files = feedback("one");
  EXPECT_EQ(files.size(), 7U);
  EXPECT_THAT(files.at("astudent_11_911_submission-01_table.zip"), testing::StartsWith("PK"));
  EXPECT_THAT(files.at("cstudent_LATE_13_913_table.cu"), HasSubstr("Late, which costs 10%"));
  EXPECT_THAT(files.at("estudent_15_915_scan.pdf"), HasSubstr("Marked on paper"));
}

TEST_F(Term, OnMoodle) {
  const std::string head =
      "Identifier,Full name,Status,Grade,Maximum Grade,Grade can be changed,Feedback comments\n";
  std::string book = head;
  for (char c = 'A'; c <= 'H'; ++c) {
    book += fmt::format("Participant {},Student {},{}{},,20.00,Yes,\n", 11 + c - 'A', c,
                        c == 'H' ? "None" : "Submitted",
                        c == 'C' || c == 'D' ? " - 2 days 3 hours late" : "");
  }
  write_file(folder_ / "one.csv", book);
  hand_in_the_first_week([](char student, const std::string& file) {
    return fmt::format("Student {}_{}_assignsubmission_file/{}",
                       static_cast<char>(std::toupper(student)), 11 + student - 'a', file);
  });
  grade_the_first_week("--late-per-day", "G,Submitted,6,", "G,Submitted,8.75,");
  // Each team's number is that of a member of the other.
  const std::string teams =
      "Identifier,Full name,Status,Group,Grade,Maximum Grade\nParticipant 21,Student "
      "A,Submitted,Team Red,{0},10\n"
      "Participant 22,Student B,Submitted,Team Red,{0},10\nParticipant 23,Student C,Submitted,Team "
      "Blue,{1},10\n"
      "Participant 24,Student D,Submitted,Team Blue,{1},10\nParticipant 25,Student E,None,Default "
      "group,,10\n";
  write_file(folder_ / "two.csv", fmt::format(fmt::runtime(teams), "", ""));
  grade_the_teams("Team Red_23_assignsubmission_file/", "Team Blue_21_assignsubmission_file/", {});

  EXPECT_EQ(
      read_file(folder_ / "one.csv"),
      head +
          R"(Participant 11,Student A,Submitted,20,20.00,Yes,"Score: 8 / 8<br>table: passed, 8 / 8"
Participant 12,Student B,Submitted,6,20.00,Yes,"Score: 2.4 / 8<br>table: wrong answer, 2.4 / 8"
Participant 13,Student C,Submitted - 2 days 3 hours late,14,20.00,Yes,"Score: 5.6 / 8<br>table: passed, 8 / 8<br>Late by 3 days, which costs 30% of the points."
Participant 14,Student D,Submitted - 2 days 3 hours late,20,20.00,Yes,"Score: 8 / 8<br>table: passed, 8 / 8<br>Late, but within an extension."
Participant 15,Student E,Submitted,12.5,20.00,Yes,Score: 5 / 8<br>The instructor set the score to 5.<br>Marked on paper
Participant 16,Student F,Submitted,20,20.00,Yes,"Score: 8 / 8<br>table: passed, 8 / 8"
Participant 17,Student G,Submitted,8.75,20.00,Yes,"Score: 2.4 / 8<br>table: wrong answer, 2.4 / 8"
Participant 18,Student H,None,,20.00,Yes,
)");
  EXPECT_EQ(read_file(folder_ / "two.csv"), fmt::format(fmt::runtime(teams), 9.5, 8));
  EXPECT_THAT(
      feedback("two"),
      testing::ElementsAre(testing::Key("Team Blue_21_assignsubmission_file_/feedback.html"),
                           testing::Key("Team Red_23_assignsubmission_file_/feedback.html")));
}

}  // namespace
}  // namespace histeq
