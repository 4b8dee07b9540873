#include <regex>

#include "runner/check/technique.hpp"
#include "tests/support.hpp"

namespace histeq {
namespace {

// Format 1, which every later release must still read.
constexpr const char* kManifest = R"(format = 1
title = "Counting"
[[rule]]
count = "download_bytes"
at_most = 0
why = "Stay on the device."
[[stage]]
name = "first"
kind = "histogram"
idea = "an idea"
blocks = [64, 96]
block = 96
points = 3
ladder = true
hints = ["one", "two"]
[[stage.rule]]
count = "global_atomics"
per = "items"
at_least = 0.5
why = "Use atomics."
)";

Lab read_text(const std::string& text) {
  const fs::path file = test_folder() / "42_counting/lab.toml";
  write_file(file, text);
  return read_lab(file);
}

std::string refusal_with(const std::string& from, const std::string& to) {
  return input_error_of(
      [&] { validate_rules(read_text(replaced(kManifest, from, to)).stages[0]); });
}

TEST(Manifest, IsReadWholeAlsoAsWindowsSavesIt) {
  for (const std::string& text :
       {std::string(kManifest),
        "\xef\xbb\xbf" + std::regex_replace(kManifest, std::regex("\n"), "\r\n")}) {
    const Stage stage = read_text(text).stages.at(0);
    EXPECT_EQ(stage.id(), "42_counting/first");
    EXPECT_EQ(std::tie(stage.kind, stage.idea, stage.block, stage.points, stage.ladder),
              std::tuple("histogram", "an idea", 96U, 3U, true));
    EXPECT_THAT(stage.blocks, testing::ElementsAre(64, 96));
    EXPECT_THAT(stage.hints, testing::ElementsAre("one", "two"));
    ASSERT_EQ(stage.rules.size(), 2U);
    EXPECT_EQ(stage.rules[0].at_least, 0.5);
    EXPECT_EQ(stage.rules[1].count, "download_bytes");
  }
}

TEST(Manifest, MistakesAreNamedWithTheirLine) {
  EXPECT_THAT(refusal_with("points", "pionts"), HasSubstr("lab.toml:13: 'pionts' is not one of"));
  EXPECT_THAT(refusal_with("points = 3", "points = -3"),
              HasSubstr(":13: 'points' must be a whole number"));
  EXPECT_THAT(refusal_with("points = 3", "points = 2.5"),
              HasSubstr(":13: 'points' must be a whole number"));
  EXPECT_THAT(refusal_with("block = 96", "block = 32"),
              HasSubstr(":12: 'block' must be one of 64, 96"));
  EXPECT_THAT(refusal_with("at_least = 0.5", ""), HasSubstr("'at_least' is needed"));
  EXPECT_THAT(refusal_with("\"first\"", "\"../x\""), HasSubstr(":8: 'name' may hold only"));
  EXPECT_THAT(refusal_with("format = 1", "format = 2"), HasSubstr("another release"));
  EXPECT_THAT(refusal_with("\"Counting\"", "Counting"), HasSubstr("lab.toml:2:"));
  EXPECT_THAT(refusal_with("global_atomics", "atomics"), HasSubstr("names the count 'atomics'"));
}

TEST(Manifest, OptionalKeysReachEveryStage) {
  const Stage plain = read_text(kManifest).stages.at(0);
  EXPECT_EQ(std::tie(plain.oldest_gpu, plain.partial), std::tuple(75U, 0.3));
  const Lab lab = read_text("oldest_gpu = 80\npartial = 0.5\nanswer_points = 2\n" +
                            std::string(kManifest) + "or = [{count = 'shuffles', at_most = 4}]\n");
  const Stage& stage = lab.stages.at(0);
  EXPECT_EQ(std::tie(stage.oldest_gpu, stage.partial, lab.answer_points),
            std::tuple(80U, 0.5, 2.0));
  ASSERT_EQ(stage.rules[0].alternatives.size(), 1U);
  EXPECT_EQ(stage.rules[0].alternatives[0].count, "shuffles");
  EXPECT_EQ(stage.rules[0].alternatives[0].at_most, 4);
  EXPECT_THAT(refusal_with("format = 1", "format = 1\noldest_gpu = 8"), HasSubstr("such as 75"));
  EXPECT_THAT(refusal_with("ladder = true", "partial = 30"), HasSubstr("from 0 to 1"));
  EXPECT_THAT(refusal_with("at_least = 0.5", "at_least = 0.5\nor = [{count = 'shuffles'}]"),
              HasSubstr("'at_least' is needed"));
}

TEST(Course, LabsCanBeNamedInRanges) {
  const auto names = [](const char* list) {
    std::string numbers;
    for (const Lab& lab : select_labs(read_course(), list)) numbers += lab.name.substr(0, 3);
    return numbers;
  };
  EXPECT_EQ(names("7, 00-02,05_lookup_tables,1"), "00_01_02_05_07_");
  EXPECT_THAT(input_error_of([&] { names("03-01"); }), HasSubstr("backwards"));
  EXPECT_THAT(input_error_of([&] { names("00-99"); }), HasSubstr("no lab '99'"));
}

TEST(Course, StagesCanBeNamedInSeveralWays) {
  for (const char* name :
       {"02/shared", "2/shared", "02_privatization/shared", "labs/02_privatization/shared.cu"}) {
    EXPECT_EQ(stage_named(name).id(), "02_privatization/shared") << name;
  }
  EXPECT_THAT(input_error_of([] { stage_named("02/sharde"); }),
              HasSubstr("it has shared, coarsened"));
  EXPECT_THAT(input_error_of([] { stage_named("99"); }), HasSubstr("there is no lab '99'"));
  EXPECT_THAT(input_error_of([] { stage_named("solutions/02_privatization/shared.cu"); }),
              HasSubstr("--solutions"));
}

TEST(Course, EveryStageHasThreeHintsAndARule) {
  for (const Stage& stage : all_stages()) {
    EXPECT_EQ(stage.hints.size(), 3U) << stage.id();
    EXPECT_FALSE(stage.rules.empty()) << stage.id();
  }
}

}  // namespace
}  // namespace histeq
