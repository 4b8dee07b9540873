#include <nlohmann/json.hpp>
#include <regex>

#include "common/base/archive.hpp"
#include "common/base/text.hpp"
#include "runner/export/edition.hpp"
#include "runner/grade/gradescope.hpp"
#include "tests/support.hpp"

namespace histeq {
namespace {

// A checkout with lab 02 alone and starters of the test's own, since labs/ is the student's.
class Export : public testing::Test {
 protected:
  Export() {
    fs::create_directories(root_ / "labs/02_privatization");
    for (const fs::path& part : fs::directory_iterator(kit::root())) {
      const std::string name = part.filename();
      if (name == "solutions" || name == "docs" || name == "cmake") {
        fs::copy(part, root_ / name, fs::copy_options::recursive);
      } else if (name != "labs") {
        fs::create_symlink(part, root_ / name);
      }
    }
    fs::copy(kit::root() / "labs/02_privatization/lab.toml", root_ / "labs/02_privatization");
    for (const Stage& stage : select_stages(read_course(), "02"))
      write_file(root_ / "labs" / (stage.id() + ".cu"), "histeq::not_started();\n");
    write_file(root_ / "labs/02_privatization/answers.md", "private");
    for (const char* stray : {"last-years-grades.csv", "docs/exam.md", "docs/figures/exam.svg",
                              "cmake/notes.txt", "labs/02_privatization/worked.png"})
      write_file(root_ / stray, "private");
  }

  Edition exported(const Command& arguments) {
    const Ran ran = run_histeq(folder_, arguments, root_);
    EXPECT_EQ(ran.status, 0) << ran.errors;
    Edition files;
    read_archive(folder_ / "out.zip",
                 [&](const Member& member) { files[member.path] = member.read(SIZE_MAX); });
    return files;
  }

  fs::path folder_ = test_folder();
  fs::path root_ = folder_ / "kit";
};

TEST_F(Export, TheHandoutHasNoAnswersAndNothingStray) {
  const Edition files = exported({"export", "handout", "-o", "out.zip"});
  EXPECT_TRUE(files.contains("histeq/labs/02_privatization/shared.cu"));
  EXPECT_TRUE(files.contains("histeq/docs/figures/ladder.svg"));
  std::vector<std::string> answers;
  for (const fs::path& file : fs::recursive_directory_iterator(kit::root() / "solutions")) {
    if (!fs::is_regular_file(file)) continue;
    const std::string text = read_file(file);
    if (text.size() > 400) answers.push_back(text.substr(text.size() / 2 - 150, 300));
  }
  for (const auto& [path, contents] : files) {
    EXPECT_THAT(path, Not(testing::ContainsRegex("/(solutions|tests|library|\\.git|build)/")));
    EXPECT_FALSE(contents == "private") << path;
    for (const std::string& answer : answers)
      EXPECT_EQ(contents.find(answer), std::string::npos) << path << " holds\n" << answer;
  }
  EXPECT_THAT(run_histeq(folder_, {"export", "handout", "-o", "out.zip"}, root_).errors,
              HasSubstr("exists already"));
}

// Against the whole course, with the starters of one lab.
TEST_F(Export, NoFileOfTheHandoutIsAStagesAnswer) {
  for (const Lab& lab : read_course()) {
    write_file(root_ / "labs" / lab.name / "lab.toml",
               read_file(kit::root() / "labs" / lab.name / "lab.toml"));
  }
  const Edition files = exported({"export", "handout", "--labs", "02", "-o", "out.zip"});
  EXPECT_FALSE(files.contains("histeq/labs/06_libraries/lab.toml"));
  ASSERT_TRUE(files.contains("histeq/benchmarks/peers/equalize/cub.cu"));
  EXPECT_THAT(files.at("histeq/benchmarks/peers/equalize/cub.cu"),
              Not(HasSubstr("void equalize(")));

  write_file(root_ / "cmake/mine.cu", read_file(stage_named("01/table").file(true)));
  EXPECT_THAT(run_histeq(folder_, {"export", "handout", "--labs", "02", "-o", "out"}, root_).errors,
              HasSubstr("mine.cu gives the right answers for 01_global_atomics/table"));
}

TEST_F(Export, ThePagesOfTheHandoutLinkOnlyToPagesThatItHas) {
  const Edition files = exported({"export", "handout", "-o", "out.zip"});
  const std::regex link(R"(\]\(([\w-]+\.md|figures/[\w.]+))");
  std::size_t links = 0;
  for (const auto& [path, text] : files) {
    if (!path.starts_with("histeq/docs/") || !path.ends_with(".md")) continue;
    for (std::sregex_iterator found(text.begin(), text.end(), link), end; found != end;
         ++found, ++links)
      EXPECT_TRUE(files.contains("histeq/docs/" + found->str(1))) << path << ": " << found->str(1);
  }
  EXPECT_GT(links, 10U);
}

// Files are chosen by their extensions, and one that is left out would break a student's build.
TEST_F(Export, TheHandoutHasAllThatGitTracksOfTheKitsCode) {
  const Finished tracked =
      run({"env", "git", "-C", kit::root(), "ls-files", "benchmarks", "cmake", "common",
           "reference", "report_template", "runner", ":!runner/export"},
          Seconds(60));
  if (!tracked.succeeded || tracked.output.empty()) GTEST_SKIP() << "this is not a git clone";
  const Edition files = exported({"export", "handout", "-o", "out.zip"});
  for (const std::string& path : split_lines(tracked.output))
    EXPECT_TRUE(files.contains("histeq/" + path)) << path;
}

TEST_F(Export, ASolvedStarterIsNotHandedOut) {
  write_file(root_ / "labs/02_privatization/shared.cu",
             read_file(stage_named("02/shared").file(true)));
  EXPECT_THAT(run_histeq(folder_, {"export", "handout", "-o", "out"}, root_).errors,
              HasSubstr("not starters"));
  EXPECT_FALSE(fs::exists(folder_ / "out"));
}

TEST_F(Export, TheAutograderHasItsScriptsAtTheTop) {
  const Edition files = exported({"export", "gradescope", "--lab", "2", "-o", "out.zip"});
  EXPECT_THAT(files.at("setup.sh"), testing::StartsWith("#!"));
  EXPECT_THAT(files.at("run_autograder"), testing::StartsWith("#!"));
  EXPECT_THAT(files.at("autograder.json"), HasSubstr("02_privatization"));
  EXPECT_TRUE(files.contains("histeq/solutions/02_privatization/shared.cu"));
  EXPECT_FALSE(files.contains("histeq/solutions/02_privatization/answers.md"));
}

class LabOfAssignment : public testing::Test {
 protected:
  void hand_in(const fs::path& path, const std::string& text) {
    hand_in_.files.push_back({.path = path, .contents = folder_.keep(text)});
  }
  std::string lab() {
    return grade::lab_of_assignment(read_course(), metadata, hand_in_, folder_).name;
  }

  const fs::path metadata = test_folder() / "submission_metadata.json";

 private:
  grade::GradingFolder folder_ =
      grade::GradingFolder::open(metadata.parent_path() / "grading", "", 1);
  grade::HandIn hand_in_;
};

TEST_F(LabOfAssignment, ComesFromTheTitleBeforeTheFiles) {
  hand_in("05_lookup_tables/shared.cu", "does not compile");
  EXPECT_EQ(lab(), "05_lookup_tables");
  write_file(metadata, R"({"assignment": {"title": "Lab 2"}})");
  EXPECT_EQ(lab(), "02_privatization");
}

TEST_F(LabOfAssignment, ComesFromTheFunctionWhereTwoLabsShareAName) {
  hand_in("shared.cu", read_file(stage_named("05/shared").file(true)));
  EXPECT_EQ(lab(), "05_lookup_tables");
}

TEST_F(LabOfAssignment, IsTheOneThatWasWorkedOnInAWholeCheckout) {
  for (const Stage& stage : all_stages()) {
    hand_in("labs/" + stage.id() + ".cu", read_file(stage.file(stage.id() == "09_clahe/blend")));
    hand_in("solutions/" + stage.id() + ".cu", read_file(stage.file(true)));
  }
  EXPECT_EQ(lab(), "09_clahe");
}

TEST_F(LabOfAssignment, IsNotGuessedAmongSeveral) {
  for (const char* id : {"00_first_kernel/gray", "03_reduction/merge"})
    hand_in(fmt::format("labs/{}.cu", id), read_file(stage_named(id).file(true)));
  EXPECT_THAT(input_error_of([&] { lab(); }), HasSubstr("00_first_kernel and 03_reduction"));
}

TEST(Gradescope, AHeldStageHasNoScore) {
  const Lab lab = select_lab(read_course(), "02");
  const auto folder = grade::GradingFolder::open(test_folder(), lab.name, 1);
  const grade::HandIn hand_in{.files = {{.path = "shared.cu", .problem = "is unreadable"}}};
  auto grades = grade::begin_grades({hand_in}, lab, folder);
  grade::award_points(grades, folder, false);
  const auto tests = nlohmann::json::parse(grade::to_gradescope(grades[0], lab, folder))["tests"];
  EXPECT_FALSE(tests[0].contains("score"));
  EXPECT_EQ(tests[1]["score"], 0);
  EXPECT_EQ(tests[1]["max_score"], 2.4);
}

}  // namespace
}  // namespace histeq
