// Which file is meant, and what happens when that is not sure.
#include <rapidcheck.h>

#include "runner/export/packing.hpp"
#include "tests/grade/intake_fixture.hpp"

namespace histeq::grade {
namespace {

class Choosing : public Intake {
 protected:
  // The text of the score, if every submission were found to have this status.
  std::string score_if(Status status, std::size_t student = 0) {
    const bool passes = status == Status::passed;
    for (const Submission& submission : submissions_of(grades_))
      store_.save(submission, {Judgement{status, passes, passes}});
    std::vector<Grade> grades = grades_;
    award_points(grades, store_, false);
    return grades.at(student).total().text();
  }
};

TEST_F(Choosing, FilesWithNoStageAmongThemAreHeld) {
  const std::string code = "void histogram(";
  read_zip_of({{"a/shared.cpp", code},
               {"b/report.pdf", std::string(1, '\0')},
               {"c/link.url", ""},
               {"d/05_lookup_tables/shared.cu", "void apply("},
               {"e/shared.cu", "void apply("},
               {"f/shared.cu", code},
               {"f/vectorised.cu", "misspelt"},
               {"g.cpp", code},
               {"h/shared.cu", code},
               {"h/part3.cu", code + " other"}});
  ASSERT_EQ(grades_.size(), 8U);
  for (std::size_t i = 0; i < grades_.size(); ++i)
    EXPECT_EQ(score_if(Status::compile_error, i), "") << grades_[i].label;
  EXPECT_EQ(grades_[5].stages[2].choice.problem,
            "there is no vectorized.cu, but f/vectorised.cu could be meant");
}

TEST_F(Choosing, WhatAnUpdateOrAnAnswerHoldsIsNoRival) {
  const std::string code = "void histogram(";
  read_zip_of({{"a/shared.cu", code + "mine"}, {"a/shared.cu.new", code}, {"a/answers.md", code}});
  EXPECT_EQ(score_if(Status::wrong_answer), "0");
}

TEST_F(Choosing, TheProperPathWinsAndARivalHoldsAFailure) {
  for (const char* rival : {"old/shared.cu", "shared_fixed.cu", "02_privatization/old/shared.cu",
                            "backup/02_privatization/shared.cu"}) {
    fs::remove_all(folder_ / "class");
    write_file(folder_ / "class/a/02_privatization/shared.cu", "proper");
    fs::last_write_time(folder_ / "class/a/02_privatization/shared.cu",
                        fs::file_time_type::clock::now() - std::chrono::hours(1));
    read_folder_of({{std::string("a/") + rival, "rival"}, {"b/shared.cu", "b"}});
    EXPECT_EQ(taken()[0], "a: proper");
    EXPECT_THAT(grades_[0].notes(), ElementsAre(HasSubstr(rival)));
    EXPECT_EQ(score_if(Status::passed), "2.4");
    EXPECT_EQ(score_if(Status::wrong_answer), "");
    EXPECT_EQ(score_if(Status::wrong_answer, 1), "0");
  }
}

TEST_F(Choosing, TheInstructorCanNameTheFile) {
  read_zip_of({{"a/one/shared.cu", "one"}, {"a/two/shared.cu", "two"}, {"b/shared.cpp", "b"}});
  const auto choose = [&](const char* file) {
    grades_ = begin_grades(ledger_.hand_ins(), lab_, store_,
                           {{{"a"}, {{"shared", file}}}, {{"b"}, {{"shared", "shared.cpp"}}}});
    return taken();
  };
  EXPECT_THAT(choose("two/shared.cu"), ElementsAre("a: two", "b: b"));
  EXPECT_THAT(choose("shared.cu")[0], HasSubstr("2 files fit"));
}

// The same text then goes to the same compiler, so a pass at `submit` is a pass at `grade`.
TEST_F(Choosing, TakesExactlyWhatSubmitPacked) {
  const std::vector<std::string> headers{"kernel.cuh",
                                         "kernel-1.cuh",
                                         "kernel-2.cuh",
                                         "kernel (1).cuh",
                                         "Kernel.cuh",
                                         "kernel.hh",
                                         "table.def",
                                         "kernel",
                                         "shared-1.cu",
                                         "Shared.cu",
                                         "shared_fixed.cu",
                                         "old/shared.cu",
                                         "old/kernel.cuh",
                                         "old-2/kernel.cuh",
                                         "histeq/mine.h",
                                         "tests/a.h",
                                         "labs/a.h",
                                         "build/a.h",
                                         "05_lookup_tables/a.h",
                                         "02_privatization/shared.cu",
                                         "核.cuh"};
  const fs::path lab = folder_ / "labs" / lab_.name;
  EXPECT_TRUE(rc::check([&] {
    fs::remove_all(lab);
    std::vector<std::string> names = headers;
    for (const Stage& stage : lab_.stages) names.push_back(stage.name + ".cu");
    for (const fs::path name : names) {
      std::string text = "// " + name.string() + "\n";
      for (int left = *rc::gen::resize(100, rc::gen::inRange(0, 4)); left > 0; --left) {
        const fs::path header = *rc::gen::elementOf(names);
        text += "#include \"" +
                (lab / header).lexically_relative((lab / name).parent_path()).string() + "\"\n";
      }
      write_file(lab / name, text);
    }
    Edition zip;
    for (const Stage& stage : lab_.stages) zip.merge(pack_stage(lab / (stage.name + ".cu")));
    const std::string name = *rc::gen::element<std::string>(
        "a.zip", "studenta_11_900_submission-2.zip", "Student A_7_assignsubmission_file/x.zip");
    read_zip_of({{name, zipped(zip)}});
    for (const StageGrade& stage : grades_.front().stages) {
      Edition graded;
      for (const auto& [path, contents] : stage.choice.submission.value_or(Submission()).files)
        graded[path] = store_.kept(contents);
      RC_ASSERT(graded == pack_stage(lab / (stage.stage->name + ".cu")));
    }
  }));
}

TEST_F(Choosing, SubmitRefusesWhatTheGraderWouldPassOver) {
  const fs::path lab = folder_ / "labs" / lab_.name;
  for (const fs::path& header :
       {fs::path(".hidden.h"), fs::path("../outside.h"), lab / "absolute.h"}) {
    write_file(lab / header, "");
    write_file(lab / "shared.cu", "#include \"" + header.string() + "\"\n");
    EXPECT_THAT(input_error_of([&] { pack_stage(lab / "shared.cu"); }),
                HasSubstr(header.filename().string()));
  }
}

}  // namespace
}  // namespace histeq::grade
