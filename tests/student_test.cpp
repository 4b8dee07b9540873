// A student's way through a small course of its own, which also shows that a lab is only data.
#include "reference/pictures/plain.hpp"
#include "runner/support/gpu_advice.hpp"
#include "tests/support.hpp"

namespace histeq {
namespace {

class Student : public testing::Test {
 protected:
  Student() {
    for (const char* part : {"common", "benchmarks"})
      fs::create_directory_symlink(kit::root() / part, root / part);
    std::string manifest = "format = 1\ntitle = \"New\"\n";
    for (const char* kind : {"gray", "cdf"}) {
      manifest += fmt::format(
          "[[stage]]\nname = \"{0}\"\nkind = \"{0}\"\nidea = \"\"\nblocks = [256]\npoints = "
          "1\nhints = [\"gentle\", \"plain\"]\n",
          kind);
      write_file(lab / (std::string(kind) + ".cu"),
                 replaced(solution(kind), "launch) {", "launch) { histeq::not_started();"));
    }
    write_file(lab / "lab.toml", manifest);
  }

  static std::string solution(const std::string& name) {
    return read_file(stage_named((name == "gray" ? "00/" : "01/") + name).file(true));
  }
  void solve(const std::string& name) const { write_file(lab / (name + ".cu"), solution(name)); }
  [[nodiscard]] Ran histeq(const Command& arguments) const {
    return run_histeq(root, arguments, root);
  }

  const fs::path root = test_folder();
  const fs::path lab = root / "labs/42_new";
};

TEST_F(Student, SeesProgressThatFollowsTheFiles) {
  EXPECT_THAT(histeq({}).output, HasSubstr("Next: 42_new/gray"));
  solve("gray");
  EXPECT_THAT(histeq({}).output, HasSubstr("0/2  ~gray cdf"));
  const Ran checked = histeq({"check", "42"});
  EXPECT_EQ(checked.status, 1);
  EXPECT_THAT(checked.output,
              testing::ContainsRegex("passed +42_new/gray.*not started +42_new/cdf"));
  EXPECT_THAT(histeq({}).output, HasSubstr("Next: 42_new/cdf"));
  write_file(lab / "gray.cu", solution("gray") + "// Changed.\n");
  EXPECT_THAT(histeq({}).output, HasSubstr("Next: 42_new/gray"));
}

TEST_F(Student, HasNotBegunAStarterThatRunsUntilItChanges) {
  const std::string starter = read_file(root / "benchmarks/peers/slow_compositor.cu");
  write_file(lab / "gray.cu", starter);
  EXPECT_THAT(histeq({}).output, HasSubstr("0/2  gray cdf"));
  write_file(lab / "gray.cu", starter + "// Changed.\n");
  EXPECT_THAT(histeq({}).output, HasSubstr("0/2  ~gray cdf"));
}

TEST_F(Student, LosesOneStageToACrashAndNoMore) {
  write_file(lab / "gray.cu", replaced(solution("gray"), "launch) {", "launch) { std::abort();"));
  solve("cdf");
  EXPECT_THAT(histeq({"check"}).output,
              testing::ContainsRegex("crashed +42_new/gray.*passed +42_new/cdf"));
}

TEST_F(Student, GetsHintsOneAtATime) {
  EXPECT_THAT(histeq({"hint"}).output,
              testing::AllOf(HasSubstr("gentle"), Not(HasSubstr("plain"))));
  EXPECT_THAT(histeq({"hint"}).output, HasSubstr("Hint 2 of 2: plain"));
  EXPECT_THAT(histeq({"hint", "42/cdf"}).output,
              testing::AllOf(HasSubstr("gentle"), Not(HasSubstr("plain"))));
}

TEST_F(Student, IsWatchedAcrossSavesByRename) {
  Child watch(
      {"env", "HISTEQ_ROOT=" + root.string(), kit::programs() / "histeq", "watch", "--on", "sim"});
  std::string output;
  for (const char* name : {"gray", "cdf"}) {
    output.clear();
    for (int tries = 0; tries < 600 && output.find("Waiting") == std::string::npos; ++tries) {
      watch.await(-1, Seconds(0.1));
      output += watch.take_output();
    }
    EXPECT_THAT(output, HasSubstr(fmt::format("Next: 42_new/{}", name)));
    solve(name);
  }
  EXPECT_EQ(watch.finish(Seconds(60)), 0);
  EXPECT_THAT(watch.take_output(), HasSubstr("All of these have passed"));
}

TEST_F(Student, SubmitsALabWithoutReplacingAnEarlierHandIn) {
  write_file(lab / "cdf.cu", "#include \"mine.cuh\"\n");
  write_file(lab / "mine.cuh", solution("cdf"));
  write_file(lab / "answers.md", "Because.");
  EXPECT_THAT(histeq({"submit", "42"}).output,
              testing::ContainsRegex("not started +42_new/gray\npassed +42_new/cdf"));
  EXPECT_EQ(run({"cmake", "-E", "tar", "tf", root / "submission-42_new.zip"}, Seconds(60)).output,
            "42_new/answers.md\n42_new/cdf.cu\n42_new/gray.cu\n42_new/mine.cuh\n");
  EXPECT_THAT(histeq({"submit", "42"}).output, HasSubstr("submission-42_new-2.zip"));
  EXPECT_EQ(histeq({"submit", "42", "-o", "submission-42_new.zip"}).status, 2);
}

TEST_F(Student, IsNotToldThatAStagePassedWhichWouldFailAsPacked) {
  write_file(lab / "cdf.cu", "#define MINE \"mine.cuh\"\n#include MINE\n");
  write_file(lab / "mine.cuh", solution("cdf"));
  EXPECT_THAT(histeq({"submit", "42"}).errors, HasSubstr("needs a file that cannot be packed"));
  EXPECT_FALSE(fs::exists(root / "submission-42_new.zip"));
}

TEST_F(Student, EqualizesAPhotographWithTheStagesThatPass) {
  const Image photo{{23, 11}, 3, 1, make_scene("noise", {69, 11}, 1)};
  write_image(root / "photo.png", photo);
  const Command mine{"equalize", "photo.png", "-o", "out.png", "--gray", "--mine"};
  EXPECT_THAT(histeq(mine).errors, HasSubstr("needs a stage that passes"));
  solve("gray");
  solve("cdf");
  EXPECT_THAT(histeq(mine).output,
              testing::ContainsRegex(
                  "gray +42_new/gray\n +histogram +the CPU reference\n +cdf +42_new/cdf"));
  EXPECT_EQ(read_image(root / "out.png").bytes,
            reference::equalize(reference::to_gray(photo).bytes));
}

TEST_F(Student, IsToldByTheDoctorWhatWorksAndWhatIsBroken) {
  const Ran healthy = histeq({"doctor"});
  EXPECT_EQ(healthy.status, 0) << healthy.output;
  EXPECT_THAT(healthy.output, testing::ContainsRegex("ok +simulator.*note GPU"));
  write_file(lab / "lab.toml", "title = ");
  const Ran broken = histeq({"doctor"});
  EXPECT_EQ(broken.status, 1);
  EXPECT_THAT(broken.output, testing::ContainsRegex("bad +labs +labs/42_new/lab.toml:1.*Fix:"));
}

TEST(GpuAdvice, FitsTheProblem) {
  EXPECT_THAT(advise_on_gpu({.runtime = 13000}, false, nullptr), HasSubstr("install its driver"));
  EXPECT_THAT(advise_on_gpu({.runtime = 13000}, true, nullptr), HasSubstr("--gpus all"));
  EXPECT_THAT(advise_on_gpu({.driver = 12040, .runtime = 13000}, true, nullptr),
              HasSubstr("HISTEQ_ROUTE=conda"));
  EXPECT_THAT(advise_on_gpu({.driver = 11080, .runtime = 12090}, true, nullptr),
              HasSubstr("525 or later"));
  EXPECT_THAT(advise_on_gpu({.driver = 13000, .runtime = 13000}, true, ""),
              HasSubstr("CUDA_VISIBLE_DEVICES"));
  EXPECT_THAT(advise_on_gpu({.architecture = 61, .driver = 13000, .runtime = 13000}, true, nullptr),
              HasSubstr("newer GPU"));
}

}  // namespace
}  // namespace histeq
