#include "tests/grade/intake_fixture.hpp"

namespace histeq::grade {
namespace {

TEST_F(Intake, TakesFoldersAndArchivesAsStudentsMakeThem) {
  const Files files{{"ann/cuda/lab 2/Shared-1.CU", "\xEF\xBB\xBFone\r\ntwo"},
                    {"bo.ZIP", zipped({{"x/shared.cu", "bo"},
                                       {"__MACOSX/x/._shared.cu", "litter"},
                                       {"x/._shared.cu", "litter"}})},
                    {"cy.tar.gz", tarred("printf cy >shared.cu.txt")},
                    {"di/inner.zip", zipped({{"作业.zip", zipped({{"实验/shared.cu", "di"}})}})},
                    {"ed/report.pdf", ""},
                    {"roster.csv", ""},
                    {".DS_Store", ""},
                    {"李雷/shared.cu", "li"}};
  const auto expected =
      ElementsAre("ann: one\ntwo", "bo: bo", "cy: cy", "di: di",
                  HasSubstr("ed: no stage is recognised in ed/report.pdf"), "李雷: li");
  read_folder_of(files);
  EXPECT_THAT(taken(), expected);
  read_zip_of(files);
  EXPECT_THAT(taken(), expected);
  Files wrapped;
  for (const auto& [path, contents] : files) wrapped["week 3/" + path] = contents;
  read_zip_of(wrapped);
  EXPECT_THAT(taken(), expected);
  fs::remove_all(folder_ / "class");
  read_folder_of(wrapped);
  EXPECT_THAT(taken(), expected);
  for (const Grade& grade : grades_) EXPECT_THAT(grade.notes(), ElementsAre());
}

TEST_F(Intake, ReadsCanvasDownloads) {
  const std::string download = zipped({{"leeann_11_900_shared.cu", "old"},
                                       {"leeann_11_1000_shared-1.cu", "new"},
                                       {"leeann_LATE_12_950_submission-02.zip",
                                        zipped({{"02_privatization/shared.cu", "namesake"}})},
                                       {"LATE_anon_Qx7Zp_960_shared.cu", "anonymous"},
                                       {"wubo_13_text.html", ""}});
  read_folder_of({{"submissions.zip", download}});
  EXPECT_THAT(taken(),
              ElementsAre("anon_Qx7Zp: anonymous", "leeann (11): new", "leeann (12): namesake",
                          HasSubstr("wubo: no stage is recognised")));
  EXPECT_FALSE(grades_[1].lateness.is_late);
  EXPECT_TRUE(grades_[2].lateness.is_late);
}

TEST_F(Intake, ReadsMoodleDownloads) {
  read_zip_of({{"Ann Lee_71_assignsubmission_file_/shared.cu", "a"},
               {"Ann Lee_71_assignsubmission_onlinetext_/text.html", ""},
               {"Bo Wu_72_assignsubmission_file/x.zip",
                zipped({{"Ann Lee_71_assignsubmission_file/shared.cu", "b"}})},
               {"Çelik Öz_73_assignsubmission_file_shared.cu", "c"}});
  EXPECT_THAT(taken(), ElementsAre("Ann Lee: a", "Bo Wu: b", "Çelik Öz: c"));
  EXPECT_EQ(grades_[1].student.id, "72");
}

TEST_F(Intake, NumberedNamesAreNotOneCanvasStudent) {
  read_folder_of({{"lab_2_1001_ann.zip", zipped({{"shared.cu", "a"}})},
                  {"lab_2_1002_bo.zip", zipped({{"shared.cu", "b"}})}});
  EXPECT_THAT(taken(), ElementsAre("lab_2_1001_ann: a", "lab_2_1002_bo: b"));
}

TEST_F(Intake, OneSubmissionIsAClassOfOne) {
  read_zip_of({{"02_privatization/shared.cu", "mine"}});
  EXPECT_THAT(taken(), ElementsAre("class: mine"));
}

TEST_F(Intake, TheLatestWinsAndDoubtIsToldOf) {
  read_folder_of({{"ann/submission-02_privatization.zip", zipped({{"shared.cu", "first"}})},
                  {"ann/submission-02_privatization-10.zip", zipped({{"shared.cu", "tenth"}})},
                  {"ann/submission-02_privatization-2.zip", zipped({{"shared.cu", "second"}})},
                  {"bo/a/shared.cu", "one"},
                  {"bo/old/shared.cu", "another"},
                  {"cy/labs/02_privatization/shared.cu", "right lab"},
                  {"cy/labs/05_lookup_tables/shared.cu", "other lab"},
                  {"cy/solutions/02_privatization/shared.cu", "not theirs"},
                  {"di/di_shared_v2.cu", "by name"}});
  EXPECT_THAT(taken(), ElementsAre("ann: tenth", testing::StartsWith("bo: cannot tell whether"),
                                   "cy: right lab", "di: by name"));
  EXPECT_THAT(grades_[2].notes(), ElementsAre());
  EXPECT_THAT(grades_[3].notes(), ElementsAre(HasSubstr("di_shared_v2.cu")));
}

TEST_F(Intake, OfAWholeCheckoutTheKitsOwnFilesAreNotTheStudents) {
  read_folder_of({{"ann/histeq/labs/02_privatization/shared.cu", "hers"},
                  {"ann/histeq/benchmarks/shared.cu", "a peer"},
                  {"ann/histeq/build/shared.cu", "a test's"},
                  {"bo/solutions/labs/02_privatization/shared.cu", "his"},
                  {"cy/labs/02_privatization/coarsened.cu", ""},
                  {"cy/tests/02-shared-early_exit.cu", "a test's"}});
  EXPECT_THAT(taken(), ElementsAre("ann: hers", "bo: his", "cy: "));
  for (const Grade& grade : grades_) EXPECT_THAT(grade.notes(), ElementsAre());
}

TEST_F(Intake, AStageOfTooManyFilesIsHeld) {
  Files files;
  for (int i = 1; i <= 64; ++i) {
    for (const std::string student : {"ann", "bo"}) {
      if (student == "ann" && i == 64) continue;
      files[student + "/shared.cu"] += fmt::format("#include \"h{}.cuh\"\n", i);
      files[fmt::format("{}/h{}.cuh", student, i)] = "";
    }
  }
  read_folder_of(files);
  EXPECT_THAT(taken(), ElementsAre(HasSubstr("#include"), HasSubstr("more than 64 files")));
}

TEST_F(Intake, TakesOnlyTheStageAndItsOwnHeaders) {
  read_folder_of(
      {{"leeann_1_5_shared.cu",
        "#include \"bins.cuh\"\n#include \"histeq/lab.cuh\"\n#include \"../../x.cuh\"\n"},
       {"leeann_1_6_bins-1.cuh", "bins"},
       {"leeann_1_7_lab.cuh", ""},
       {"leeann_1_8_x.cuh", ""},
       {"leeann_1_9_lab.toml", ""}});
  EXPECT_THAT(grades_[0].stages[0].choice.submission.value_or(Submission()).files,
              ElementsAre(testing::Key("02_privatization/bins.cuh"),
                          testing::Key("02_privatization/shared.cu")));
}

TEST_F(Intake, ABadHandInIsRefusedAloneAndHeldNotZeroed) {
  fs::create_directories(folder_ / "class/g");
  fs::create_symlink(stage_named("02/shared").file(true), folder_ / "class/g/shared.cu");
  std::string nested = zipped({{"shared.cu", "x"}});
  for (int i = 0; i < 3; ++i) nested = zipped({{"in.zip", nested}});
  write_file(folder_ / "class/j.zip", "");
  fs::resize_file(folder_ / "class/j.zip", 65 << 20);
  read_folder_of({{"a.zip", zipped({{"../../shared.cu", "x"}})},
                  {"b.zip", zipped({{"/tmp/shared.cu", "x"}})},
                  {"c.tgz", tarred("ln -s ../z/shared.cu shared.cu")},
                  {"d.tgz", tarred("truncate -s 257M zeros")},
                  {"e.zip", "not a zip"},
                  {"f/shared.cu", std::string("\xFF\xFEx\0", 4)},
                  {"h.zip", nested},
                  {"i.tgz", tarred("touch one && ln one shared.cu")},
                  {"z/shared.cu", "fine"}});
  EXPECT_THAT(taken(),
              ElementsAre(HasSubstr("leaves its folder"), HasSubstr("leaves its folder"),
                          HasSubstr("is a link"), HasSubstr("more than 256 MiB"),
                          HasSubstr("cannot be read"), HasSubstr("UTF-16"), HasSubstr("is a link"),
                          HasSubstr("other archives"), HasSubstr("is a link"),
                          HasSubstr("larger than 64 MiB"), "z: fine"));
  award_points(grades_, store_, false);
  for (const Grade& grade : grades_) EXPECT_EQ(grade.total().text(), "") << grade.label;
}

TEST_F(Intake, NamesThatOnlyLookLikeCanvassAreNotMerged) {
  const std::vector<std::vector<std::string>> classes{
      {"cs_1_20231001_a", "cs_1_20231001_b", "cs_2_20231001_c"},
      {"cs_1_20231001_a", "cs_1_20231002_b", "ee_2_20231003_c"},
      {"cs_1_1001_a", "cs_1_1002_b", "cs_2_1003_c"}};
  for (const std::vector<std::string>& names : classes) {
    Files files;
    for (const std::string& name : names) files[name + ".zip"] = zipped({{"shared.cu", name}});
    read_zip_of(files);
    ASSERT_EQ(taken().size(), 3U);
    for (std::size_t i = 0; i < 3; ++i) EXPECT_EQ(taken()[i], names[i] + ": " + names[i]);
  }
  read_zip_of({{"cs_1_1001_a.zip", zipped({{"shared.cu", "a"}})},
               {"cs_1_1002_b.zip", zipped({{"shared.cu", "b"}})},
               {"ee_2_1003_c.zip", zipped({{"shared.cu", "c"}})}});
  EXPECT_THAT(taken(), ElementsAre(HasSubstr("cs: cannot tell"), "ee: c"));
}

TEST_F(Intake, AClassIsFoundInsideFoldersButOneStudentIsNoClass) {
  read_folder_of({{"week/lab/a/shared.cu", "a"}, {"week/lab/b/x/shared.cu", "b"}});
  EXPECT_THAT(taken(), ElementsAre("a: a", "b: b"));
  read_zip_of({{"a/src/shared.cu", "a"}, {"a/docs/notes.txt", ""}});
  EXPECT_THAT(taken(), ElementsAre("a: a"));
  read_zip_of({{"a/shared.cu", "a"}, {"a/old/shared.cu", "1"}, {"a/older/shared.cu", "2"}});
  EXPECT_THAT(taken(), ElementsAre("a: a"));
  read_zip_of({{"s-1/a/shared.cu", "a"}, {"s-1/b/shared.cu", "b"}, {"s-2/c/shared.cu", "c"}});
  EXPECT_THAT(taken()[0], HasSubstr("s-1: cannot tell"));
}

TEST_F(Intake, ABrightspaceResubmissionIsTheSameStudent) {
  read_zip_of({{"11-70 - Student A - Oct 1, 2023 1159 PM/shared.cu", "late at night"},
               {"11-70 - Student A - Oct 1, 2023 905 AM/shared.cu", "morning"},
               {"11-70 - Student A - Sep 30, 2023 1159 PM/coarsened.cu", "day before"},
               {"12-70 - Student B - 2 October, 2023 1_05 PM - shared.cu", "b"},
               {"13-70 - Student C - 1 oct. 2023 10 h 05/shared.cu", "one"},
               {"13-70 - Student C - 2 oct. 2023 10 h 05/shared.cu", "another"},
               {"index.html", ""}});
  EXPECT_THAT(taken(), ElementsAre("Student A: late at night", "Student B: b",
                                   HasSubstr("Student C: cannot tell")));
  EXPECT_EQ(grades_[0].stages[1].choice.file, "coarsened.cu");
  const Policy policy{.due = "2023-10-01 23:59"};
  EXPECT_FALSE(policy.lateness_of(ledger_.hand_ins()[0]).is_late);
  EXPECT_NEAR(policy.lateness_of(ledger_.hand_ins()[1]).days.value_or(0), 13.1 / 24, 1e-9);
}

TEST_F(Intake, ANameThatIsNotUtf8IsRefusedUntilItsEncodingIsGiven) {
  const std::string gbk = "\xD1\xA7\xC9\xFA";
  EXPECT_THAT(input_error_of([&] {
                read_folder_of({{gbk + "/shared.cu", "a"}, {"b/" + gbk + "/shared.cu", "b"}});
              }),
              HasSubstr("--encoding GBK"));
  write_file(folder_ / "class.tgz", tarred("cp -r ../class/* ."));
  for (const char* download : {"class", "class.tgz"}) {
    ledger_ = {};
    add(folder_ / download, {"GBK"});
    EXPECT_THAT(taken(), ElementsAre("b: b", "学生: a"));
    EXPECT_EQ(grades_[0].stages[0].choice.file, "b/学生/shared.cu");
  }
}

TEST_F(Intake, LaterDownloadsAddToTheClassAndOldOnesUndoNothing) {
  write_zip(folder_ / "first.zip",
            {{"a/shared.cu", "a"}, {"b/shared.cu", "b"}, {"b/coarsened.cu", "kept"}});
  write_zip(folder_ / "second.zip", {{"b/shared.cu", "b again"}, {"c/shared.cu", "c"}});
  for (const char* download : {"first.zip", "second.zip", "first.zip"}) {
    add(folder_ / download);
    ledger_.save(store_);
    ledger_ = Ledger::load(store_);
  }
  EXPECT_THAT(taken(), ElementsAre("a: a", "b: b again", "c: c"));
  EXPECT_EQ(grades_[1].stages[1].choice.file, "b/coarsened.cu");
}

TEST_F(Intake, TwoStudentsZipFilesOfTheSameNameAreNotOneStudents) {
  for (const std::string student : {"a", "b"})
    write_zip(folder_ / student / "submission-02.zip", {{"02_privatization/shared.cu", student}});
  add(folder_ / "a/submission-02.zip");
  EXPECT_THAT(input_error_of([&] { add(folder_ / "b/submission-02.zip"); }),
              HasSubstr("cannot tell whose"));
}

TEST_F(Intake, CanvassOrderOutweighsThatOfTheDownloads) {
  write_zip(folder_ / "new.zip", {{"studenta_LATE_11_950_shared-1.cu", "new"}});
  write_zip(folder_ / "old.zip", {{"studenta_11_900_shared.cu", "old"}});
  add(folder_ / "new.zip");
  add(folder_ / "old.zip");
  EXPECT_THAT(taken(), ElementsAre("studenta: new"));
  EXPECT_TRUE(grades_[0].lateness.is_late);
}

}  // namespace
}  // namespace histeq::grade
