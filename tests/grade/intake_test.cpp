#include "common/base/archive.hpp"
#include "runner/grade/marks.hpp"
#include "tests/support.hpp"

namespace histeq::grade {
namespace {

using testing::ElementsAre;
using Files = std::map<std::string, std::string>;

class Intake : public testing::Test {
 protected:
  std::string zipped(const Files& files) {
    write_zip(folder_ / "made.zip", files);
    return read_file(folder_ / "made.zip");
  }

  std::string tarred(const std::string& shell) {
    fs::remove_all(folder_ / "tar");
    fs::create_directory(folder_ / "tar");
    EXPECT_TRUE(run({"env", "-C", folder_ / "tar", "sh", "-c", shell + " && tar czf ../made.tgz ."},
                    Seconds(60))
                    .succeeded);
    return read_file(folder_ / "made.tgz");
  }

  void read(const fs::path& download) {
    grades_ = begin_grades(take_in_class(download, lab_, store_), lab_, store_);
  }

  void read_folder_of(const Files& files) {
    for (const auto& [path, contents] : files) write_file(folder_ / "class" / path, contents);
    read(folder_ / "class");
  }

  void read_zip_of(const Files& files) {
    write_zip(folder_ / "class.zip", files);
    read(folder_ / "class.zip");
  }

  // "label: what 02/shared would be compiled from", or why it would not.
  std::vector<std::string> taken() {
    std::vector<std::string> lines;
    for (const Grade& grade : grades_) {
      const Choice& choice = grade.stages[0].choice;
      lines.push_back(grade.label + ": " +
                      (choice.piece
                           ? store_.kept(choice.piece->files.at("02_privatization/shared.cu"))
                           : choice.problem));
    }
    return lines;
  }

  fs::path folder_ = test_folder();
  Lab lab_ = select_lab(read_course(), "02");
  GradingFolder store_ = GradingFolder::open(folder_ / "out", lab_.name, 1);
  std::vector<Grade> grades_;
};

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
      ElementsAre("ann: one\ntwo", "bo: bo", "cy: cy", "di: di", "ed: ", "李雷: li");
  read_folder_of(files);
  EXPECT_THAT(taken(), expected);
  read_zip_of(files);
  EXPECT_THAT(taken(), expected);
  Files wrapped;
  for (const auto& [path, contents] : files) wrapped["week 3/" + path] = contents;
  read_zip_of(wrapped);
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
  EXPECT_THAT(taken(), ElementsAre("anon_Qx7Zp: anonymous", "leeann (11): new",
                                   "leeann (12): namesake", "wubo: "));
  EXPECT_FALSE(grades_[1].is_late);
  EXPECT_TRUE(grades_[2].is_late);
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
  for (const char* path : {"class/bo/old/shared.cu", "class/bo/a/shared.cu"})
    write_file(folder_ / path, path);
  fs::last_write_time(folder_ / "class/bo/old/shared.cu",
                      fs::file_time_type::clock::now() - std::chrono::hours(1));
  read_folder_of({{"ann/submission-02_privatization.zip", zipped({{"shared.cu", "first"}})},
                  {"ann/submission-02_privatization-10.zip", zipped({{"shared.cu", "tenth"}})},
                  {"ann/submission-02_privatization-2.zip", zipped({{"shared.cu", "second"}})},
                  {"cy/labs/02_privatization/shared.cu", "right lab"},
                  {"cy/labs/05_lookup_tables/shared.cu", "other lab"},
                  {"cy/solutions/02_privatization/shared.cu", "not theirs"},
                  {"di/di_shared_v2.cu", "by name"}});
  EXPECT_THAT(taken(), ElementsAre("ann: tenth", "bo: class/bo/a/shared.cu", "cy: right lab",
                                   "di: by name"));
  EXPECT_THAT(
      grades_[1].notes(),
      ElementsAre(
          "shared: took bo/a/shared.cu as the latest, but bo/old/shared.cu could also be meant"));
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
  EXPECT_THAT(grades_[0].stages[0].choice.piece.value_or(Piece()).files,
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

}  // namespace
}  // namespace histeq::grade
