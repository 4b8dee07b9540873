// Files that are not the solutions, nor made from them. Each is named LAB-STAGE-STYLE.cu.
#include "common/base/text.hpp"
#include "tests/support.hpp"

namespace histeq {
namespace {

std::vector<std::string> files_in(const char* folder) {
  std::vector<std::string> names;
  for (const fs::path& file : fs::directory_iterator(kit::root() / folder)) {
    if (file.extension() == ".cu") names.push_back(file.stem());
  }
  std::ranges::sort(names);
  return names;
}

Stage stage_of(const std::string& name) {
  return stage_named(name.substr(0, 2) + "/" + name.substr(3, name.rfind('-') - 3));
}

std::string name_of_file(const testing::TestParamInfo<std::string>& info) {
  return replace_all(info.param, "-", "_");
}

class Rewrite : public testing::TestWithParam<std::string> {};

TEST_P(Rewrite, RaisesNoFalseAlarm) {
  const Verdict verdict =
      check_stage(stage_of(GetParam()), kit::root() / "tests/rewrites" / (GetParam() + ".cu"),
                  {.machine = Machine::best(), .limit = Seconds(120)});
  EXPECT_EQ(verdict.status, Status::passed) << to_text(verdict);
}

INSTANTIATE_TEST_SUITE_P(, Rewrite, testing::ValuesIn(files_in("tests/rewrites")), name_of_file);

// The comments at a file's top give its `status`, and what its verdict `says` and `never says`.
std::vector<std::string> expected(const fs::path& file, const std::string& key) {
  const std::string start = "// " + key + ": ";
  std::vector<std::string> values;
  for (const std::string& line : split_lines(read_file(file))) {
    if (line.starts_with(start)) values.push_back(line.substr(start.size()));
  }
  return values;
}

class HandedIn : public testing::TestWithParam<std::string> {};

TEST_P(HandedIn, GetsItsVerdictInTheRightWords) {
  const fs::path file = kit::root() / "tests/hand_ins" / (GetParam() + ".cu");
  const Verdict verdict = check_stage(stage_of(GetParam()), file, {.limit = Seconds(120)});
  const std::string text = to_text(verdict);
  EXPECT_THAT(expected(file, "status"), testing::ElementsAre(to_string(verdict.status))) << text;
  for (const std::string& words : expected(file, "says")) EXPECT_THAT(text, HasSubstr(words));
  for (const std::string& words : expected(file, "never says"))
    EXPECT_THAT(text, Not(HasSubstr(words)));
}

INSTANTIATE_TEST_SUITE_P(, HandedIn, testing::ValuesIn(files_in("tests/hand_ins")), name_of_file);

}  // namespace
}  // namespace histeq
