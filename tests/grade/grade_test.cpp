#include <thread>

#include "common/base/text.hpp"
#include "runner/grade/curve.hpp"
#include "runner/grade/examiner.hpp"
#include "runner/grade/policy.hpp"
#include "tests/grade/made_class.hpp"

namespace histeq {
namespace {

using testing::StartsWith;

bool eventually(const std::function<bool()>& holds) {
  for (int i = 0; i < 30000 && !holds(); ++i)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  return holds();
}

TEST(Grade, AClassGetsExactlyItsMarks) { expect_right_marks(false); }

class SmallClass : public testing::Test {
 protected:
  void hand_in(const std::string& student, const std::string& ending = "") {
    write_file(folder_ / "class" / student / "shared.cu",
               read_file(stage_named("02/shared").file(true)) + ending);
  }

  static Command arguments() { return {"grade", "class", "--lab", "02", "-o", "out"}; }

  void stand_in(const std::string& program, const std::string& script) {
    write_file(folder_ / "bin" / program, "#!/bin/sh\n" + script);
    fs::permissions(folder_ / "bin" / program, fs::perms::owner_all);
  }

  [[nodiscard]] std::string path_with_stand_ins() const {
    return fmt::format("PATH={}/bin:{}", folder_.string(), std::getenv("PATH"));
  }

  // With a script of this name ahead of the PATH.
  Finished grade_with(const std::string& program, const std::string& script,
                      const Command& more = {}) {
    stand_in(program, script);
    Command command{"env",
                    "-C",
                    folder_,
                    "CUDA_VISIBLE_DEVICES=",
                    path_with_stand_ins(),
                    kit::programs() / "histeq"};
    for (const Command& words : {arguments(), more})
      command.insert(command.end(), words.begin(), words.end());
    return run(command, Seconds(900));
  }

  std::vector<std::string> rows() { return split_lines(read_file(folder_ / "out/grades.csv")); }

  std::map<fs::path, fs::file_time_type> records() {
    std::map<fs::path, fs::file_time_type> found;
    std::error_code none_yet;
    for (const fs::directory_entry& entry :
         fs::directory_iterator(folder_ / "out/state/examined", none_yet)) {
      if (entry.path().extension() == ".json") found[entry] = entry.last_write_time();
    }
    return found;
  }

  fs::path folder_ = test_folder();
};

TEST_F(SmallClass, ARerunAfterAKillRedoesOnlyWhatIsUnfinishedOrChanged) {
  for (const char* student : {"ann", "bo", "cy"}) hand_in(student, std::string("// ") + student);
  {
    const Child killed({"env", "-C", folder_, kit::programs() / "histeq", "grade", "class", "--lab",
                        "02", "-o", "out", "-j1", "--on", "sim"});
    ASSERT_TRUE(eventually([&] { return !records().empty(); }));
    EXPECT_THAT(run_histeq(folder_, arguments()).errors, HasSubstr("another run"));
  }
  const auto finished = records();
  EXPECT_EQ(run_histeq(folder_, arguments()).status, 0);
  EXPECT_THAT(records(), testing::IsSupersetOf(finished));
  EXPECT_THAT(rows(),
              testing::ElementsAre(
                  StartsWith("student,score,max_score,"),
                  StartsWith(R"("ann",2.4,11.2,"",,1.2,0.6,0.6,not graded,2.4,passed,,0,missing)"),
                  StartsWith(R"("bo",2.4,)"), StartsWith(R"("cy",2.4,)")));

  const auto all = records();
  hand_in("bo", "no longer compiles");
  write_file(folder_ / "out/grades.csv", "the instructor's own");
  EXPECT_EQ(run_histeq(folder_, arguments()).status, 0);
  EXPECT_THAT(records(), testing::AllOf(testing::IsSupersetOf(all), testing::SizeIs(4)));
  EXPECT_THAT(rows()[2], StartsWith(R"("bo",0,11.2,)"));
  EXPECT_EQ(read_file(folder_ / "out/grades-edited.csv"), "the instructor's own");
}

TEST_F(SmallClass, AKilledRunLeavesNothingInTheTemporaryFolder) {
  hand_in("ann");
  const fs::path temporary = folder_ / "tmp";
  fs::create_directory(temporary);
  // The run is killed in its first compiler, which never ends.
  stand_in(
      "bwrap",
      fmt::format(
          R"(case "$*" in *.stage.cu*) touch {}; exec tail --pid=$PPID -f /dev/null;; esac; exec {} "$@")",
          shell_word((folder_ / "compiling").string()),
          shell_word(find_program("bwrap").value_or(""))));
  {
    const Child killed({"env", "-C", folder_, "TMPDIR=" + temporary.string(), path_with_stand_ins(),
                        kit::programs() / "histeq", "grade", "class", "--lab", "02", "-o", "out",
                        "--on", "sim"});
    ASSERT_TRUE(eventually([&] { return fs::exists(folder_ / "compiling"); }));
    ASSERT_FALSE(fs::is_empty(temporary));
  }
  EXPECT_TRUE(eventually([&] { return fs::is_empty(temporary); }));
}

TEST_F(SmallClass, AnOlderFoldersNotesStillTellEditsFromResults) {
  fs::create_directories(folder_ / "class/ann");
  const auto out = grade::GradingFolder::open(folder_ / "out", "02_privatization", 1);
  for (const std::string name : {"grades.csv", "class.html", "feedback/ann.html"}) {
    write_file(out.state() / "published" / digest(name + "old"), "");
    write_file(out.path() / name, name == "class.html" ? "edited" : "old");
  }
  EXPECT_EQ(run_histeq(folder_, arguments()).errors,
            "Kept the earlier out/class.html as out/class-edited.html.\n");
  EXPECT_EQ(read_file(out.path() / "class-edited.html"), "edited");
  EXPECT_THAT(rows()[1], StartsWith(R"("ann",0,)"));
}

TEST_F(SmallClass, NamesStayText) {
  fs::create_directories(folder_ / "class/=cmd(\"x\")<b>$(touch y)");
  ASSERT_EQ(run_histeq(folder_, arguments()).status, 0);
  EXPECT_THAT(rows()[1], StartsWith(R"csv("'=cmd(""x"")<b>$(touch y)",0,)csv"));
  write_file(folder_ / "class/=cmd(\"x\")<b>$(touch y)/answers.md", "1. <b>");
  const std::string form = read_file(folder_ / "out/decisions.csv");
  write_file(folder_ / "out/decisions.csv",
             replaced(form, ",,11.2,,,,,,,", ",1,11.2,,,,,,@sum(<b>),"));
  ASSERT_EQ(run_histeq(folder_, arguments()).status, 0);
  EXPECT_THAT(rows()[1], testing::AllOf(HasSubstr("y)\",1,11.2,"), HasSubstr(",\"'@sum(<b>)\",")));
  for (const fs::path& file : fs::recursive_directory_iterator(folder_ / "out")) {
    if (file.extension() != ".html") continue;
    EXPECT_THAT(read_file(file), testing::AllOf(HasSubstr("&lt;b&gt;"), Not(HasSubstr("<b>"))));
  }
}

TEST_F(SmallClass, NothingRunsWithoutASandbox) {
  hand_in("ann");
  EXPECT_THAT(grade_with("bwrap", "echo no namespaces; exit 1").output,
              HasSubstr("cannot isolate the submissions, so none was run: no namespaces"));
  EXPECT_THAT(grade_with("bwrap", R"(while [ "$1" != prlimit ]; do shift; done; exec "$@")").output,
              HasSubstr("it can reach"));
  EXPECT_FALSE(fs::exists(folder_ / "out/grades.csv"));
}

TEST_F(SmallClass, AFaultOfTheMachineIsHeldAndTriedAgain) {
  hand_in("ann", "// the compiler breaks here");
  const std::string breaking = fmt::format(
      "if grep -qs 'breaks here' */shared.cu; then touch {0}; fi\n[ -e {0} ] && exit 1\nexec {1} "
      "\"$@\"",
      shell_word((folder_ / "broken").string()), shell_word(find_program("bwrap").value_or("")));
  EXPECT_THAT(grade_with("bwrap", breaking).output, HasSubstr("Held for you"));
  EXPECT_THAT(rows()[1], StartsWith(R"("ann",,11.2,)"));
  EXPECT_EQ(run_histeq(folder_, arguments()).status, 0);
  EXPECT_THAT(rows()[1], StartsWith(R"("ann",2.4,11.2,)"));
}

TEST_F(SmallClass, WhatTheSimulatorCannotRunIsHeld) {
  hand_in("ann", "#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 900\n#error Hopper only\n#endif\n");
  EXPECT_EQ(run_histeq(folder_, arguments()).status, 1);
  EXPECT_THAT(rows()[1],
              testing::AllOf(StartsWith(R"("ann",,)"), HasSubstr("the simulator cannot run it")));
}

TEST_F(SmallClass, SlurmTasksShareTheWorkAndAreMerged) {
  hand_in("ann");
  hand_in("bo", "// other");
  stand_in("squeue", "");
  const Finished graded = grade_with(
      "sbatch",
      R"(for last; do :; done; [ "$1" = "--comment=a b" ] && SLURM_ARRAY_TASK_ID=0 sh "$last" && SLURM_ARRAY_TASK_ID=1 sh "$last")",
      {"--slurm", "--sbatch=--comment=a b"});
  EXPECT_TRUE(graded.succeeded) << graded.output;
  EXPECT_THAT(rows(), testing::ElementsAre(testing::_, StartsWith(R"("ann",2.4,)"),
                                           StartsWith(R"("bo",2.4,)")));
}

TEST_F(SmallClass, ASlipEarnsAShareAndOneStageCanBeGradedAlone) {
  const std::string right = read_file(stage_named("02/shared").file(true));
  write_file(folder_ / "class/a/shared.cu", replaced(right, "if (i < count) ", ""));
  write_file(folder_ / "class/b/shared.cu", replaced(right, "[pixels[i]], 1)", "[pixels[i]], 2)"));
  EXPECT_EQ(run_histeq(folder_, {"grade", "class", "--lab", "02/shared", "-o", "out"}).status, 0);
  EXPECT_THAT(rows(),
              testing::ElementsAre(Not(HasSubstr("coarsened")), StartsWith(R"("a",0.72,2.4,)"),
                                   StartsWith(R"("b",0,2.4,)")));
  EXPECT_THAT(read_file(folder_ / "out/feedback/a.html"),
              HasSubstr("right on ordinary images at 1024 threads a block, which earns 0.72"));
}

TEST_F(SmallClass, AnEarlierReleasesStudentsKeepTheirScoresBesideANewDownload) {
  const auto out = grade::GradingFolder::open(folder_ / "out", "02_privatization", 1);
  const std::string part = R"({"graded":true,"score":0.8,"max_score":0.8})";
  write_file(
      out.path() / "grades.json",
      fmt::format(
          R"({{"format":1,"students":[{{"student":"a","score":2.4,"max_score":2.4,"id":"","late":false,"stages":[)"
          R"({{"stage":"shared","file":"a/shared.cu","status":"passed","mistake":"","correct":{0},"clean":{0},)"
          R"("technique":{0},"speed":{{"graded":false,"score":null,"max_score":0}}}}]}}]}})",
          part));
  fs::create_directories(folder_ / "class/b");
  for (int run = 0; run < 2; ++run) {
    EXPECT_EQ(run_histeq(folder_, {"grade", "class", "--lab", "02/shared", "-o", "out"}).status, 0);
    EXPECT_THAT(rows(), testing::ElementsAre(testing::_, StartsWith(R"("a",2.4,2.4,)"),
                                             StartsWith(R"("b",0,)")));
  }
  EXPECT_THAT(run_histeq(folder_, {"grade", "class", "-o", "out", "--replace-class"}).output,
              HasSubstr("a: was 2.4 / 2.4, is now not in the class"));
}

// No GPU is needed to compile for one.
TEST(OlderGpu, HoldsWhatCompilesOnlyForTheSimulators) {
  using namespace grade;
  const Lab lab = Policy{"01/table"}.graded_part(read_course());
  const auto folder = GradingFolder::open(test_folder(), lab.name, 1);
  const std::string source =
      read_file(lab.stages[0].file(true)) +
      "__global__ void least(unsigned* x) { *x = __reduce_min_sync(~0u, *x); }\n";
  auto grades = begin_grades({{.files = {{.path = "table.cu", .contents = folder.keep(source)}}}},
                             lab, folder);
  const Sandbox sandbox({}, "");
  const GradingContext on_a_t4{
      lab,
      folder,
      sandbox,
      {Backend::gpu, {{"-gencode=arch=compute_75,code=sm_75"}}, {.architecture = 75}}};
  examine(on_a_t4, submissions_of(grades).at(0));
  award_points(grades, folder, true);
  EXPECT_EQ(grades[0].total().text(), "");
  EXPECT_THAT(grades[0].holds(), testing::ElementsAre(HasSubstr("but not for this GPU's sm_75")));
}

TEST_F(SmallClass, OtherFilesAreNeverWrittenOver) {
  hand_in("ann");
  write_file(folder_ / "out/grades.csv", "last year's");
  EXPECT_THAT(run_histeq(folder_, arguments()).errors, HasSubstr("holds other files"));
  EXPECT_THAT(run_histeq(folder_, {"grade", "class", "--lab", "02", "-o", "class/ann"}).errors,
              HasSubstr("outside class"));
}

TEST(Weights, DivideAStagesPoints) {
  const fs::path manifest = test_folder() / "lab.toml";
  const std::string stage = "[[stage]]\nkind = 'cdf'\nidea = ''\nblocks = 'any'\npoints = 1\n";
  const std::string text =
      "format = 1\ntitle = ''\nweights = {correct = 5, clean = 1, technique = 2, speed = 0}\n" +
      stage + "name = 'a'\n" + stage +
      "name = 'b'\nweights = {correct = 1, clean = 0, technique = 0, speed = 3}\n";
  write_file(manifest, text);
  EXPECT_EQ(read_lab(manifest).stages[0].shares, (Weights{0.625, 0.125, 0.25, 0}));
  EXPECT_EQ(read_lab(manifest).stages[1].shares, (Weights{0.25, 0, 0, 0.75}));
  write_file(manifest, replace_all(text, "speed = 3", "speed = -3"));
  EXPECT_THAT(input_error_of([&] { read_lab(manifest); }), HasSubstr("'speed' must be 0 or more"));
}

TEST(SpeedCurve, IsFullWithinTenPercentAndFallsWithoutAStep) {
  using grade::speed_share;
  EXPECT_EQ(speed_share(0.3), 1);
  EXPECT_EQ(speed_share(1.1), 1);
  EXPECT_NEAR(speed_share(2), 0.5, 1e-12);
  for (int percent = 110; percent < 1000; ++percent) {
    const double drop = speed_share(percent / 100.0) - speed_share((percent + 1) / 100.0);
    ASSERT_TRUE(drop > 0 && drop < 0.01) << percent;
  }
}

TEST(SpeedCurve, DoubtIgnoresAnOutlierButNotScatter) {
  EXPECT_EQ(grade::doubt_in_share({1.5, 1.5, 1.5, 1.5, 9, 1.5, 1.5, 1.5, 1.5}), 0);
  EXPECT_GT(grade::doubt_in_share({1.2, 1.9, 1.3, 1.8, 1.5, 1.4, 1.7, 1.6, 2.0}), 0.1);
}

}  // namespace
}  // namespace histeq
