// What a person is shown: answers, and files that may be copied.
#include "runner/grade/reading.hpp"

#include "common/base/text.hpp"
#include "runner/grade/copying.hpp"
#include "tests/grade/intake_fixture.hpp"

namespace histeq::grade {
namespace {

using Reading = Intake;

TEST(Answers, AreCutAtTheirNumbersHoweverThoseAreWritten) {
  for (const std::string style :
       {"N. ", "N) ", "QN: ", "## N\n", "### Question N\n", "**N.** ", "(N) "}) {
    const std::string first =
        replace_all(style, "N", "1") + "one\n2.5 times\n2 barriers\n```\n2. code\n```\n";
    const std::string third = replace_all(style, "N", "3") + "three\n1. a list\n";
    EXPECT_THAT(split_answers("# Title\n" + first + third, 3),
                ElementsAre("# Title\n", first, "", third));
  }
  EXPECT_THAT(split_answers("## 1\n1. a\n2. b\n## 2\nc\n", 2),
              ElementsAre("", "## 1\n1. a\n2. b\n", "## 2\nc\n"));
}

TEST_F(Reading, ShowsEachAnswerBesideTheModelAndThenTheSource) {
  read_zip_of({{"studenta_11_5_Answers-1.md", "2. Mine is <b>short</b>."},
               {"studenta_11_6_shared.cu", "// My kernel."}});
  award_points(grades_, store_, false);
  const std::string model =
      split_answers(read_file(kit::root() / "solutions" / lab_.name / "answers.md"), 2)[2];
  EXPECT_THAT(reading_page(grades_, lab_, store_),
              testing::AllOf(HasSubstr("<pre>2. Mine is &lt;b&gt;short&lt;/b&gt;.</pre><td><pre>" +
                                       html_text(model.substr(0, 30))),
                             HasSubstr("// My kernel.")));
}

TEST_F(Reading, FlagsWhatDiffersOnlyInCommentsSpacingAndNames) {
  const std::string solution = read_file(lab_.stages[0].file(true));
  const std::string own = replaced(solution, "if (local[level] > 0) ", "");
  const std::string disguised =
      "/* Mine. */\n" +
      replace_all(replace_all(replace_all(own, "local", "mine"), "level", "k"), " = ", "=");
  const std::string other = replaced(solution, "> 0", "!= 0");
  read_zip_of({{"a/shared.cu", own},
               {"b/shared.cu", disguised},
               {"c/shared.cu", solution + "// Mine.\n"},
               {"d/shared.cu", other},
               {"d/coarsened.cu", other + "\n"},
               {"e/shared.cu", replaced(own, "], 1)", "], 2)")}});
  find_likenesses(grades_, lab_, store_);
  std::vector<std::string> flags;
  for (const Grade& grade : grades_)
    flags.insert(flags.end(), grade.likenesses.begin(), grade.likenesses.end());
  EXPECT_THAT(
      flags, ElementsAre("shared equals b's shared", "shared equals a's shared",
                         "shared equals the solution of 02/shared",
                         "shared equals their own coarsened", "coarsened equals their own shared"));

  OutputFolder results = store_.results();
  publish_for_similarity_tools(grades_, lab_, store_, results);
  EXPECT_EQ(read_file(store_.path() / "similarity/students/a/shared.cpp"), own);
  EXPECT_TRUE(fs::exists(store_.path() / "similarity/base/shared.cpp"));
  publish_for_similarity_tools({grades_[1]}, lab_, store_, results);
  EXPECT_FALSE(fs::exists(store_.path() / "similarity/students/a"));
}

TEST(Copying, RaisesNoFalseAlarmAmongTheRewritesAndTheSolutions) {
  std::vector<fs::path> files(fs::directory_iterator(kit::root() / "tests/rewrites"), {});
  const std::size_t rewrites = files.size();
  for (const Stage& stage : all_stages()) files.push_back(stage.file(true));
  std::map<std::string, fs::path> seen;
  for (const fs::path& file : files) {
    const auto [first, is_new] = seen.emplace(skeleton_of(read_file(file)), file);
    EXPECT_TRUE(is_new) << file << " and " << first->second;
  }
  fmt::print("{} rewrites and {} solutions have {} skeletons.\n", rewrites, files.size() - rewrites,
             seen.size());
}

}  // namespace
}  // namespace histeq::grade
