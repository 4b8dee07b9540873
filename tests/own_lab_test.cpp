// The worked example of docs/adding-a-lab.md, made from that page's text in a folder of its own.
#include <regex>

#include "common/base/text.hpp"
#include "tests/support.hpp"

namespace histeq {
namespace {

using testing::ContainsRegex;

class OwnLab : public testing::Test {
 protected:
  // A block of code is a file if the heading above it is that file's path.
  OwnLab() {
    const std::regex heading("### `((labs|solutions)/12_convolution/.*)`");
    fs::path file;
    std::optional<std::string> text;
    for (const std::string& line : split_lines(read_file(kit::home() / "docs/adding-a-lab.md"))) {
      if (std::smatch match; std::regex_match(line, match, heading)) {
        file = course / match.str(1);
      } else if (line.starts_with("```") && !file.empty()) {
        if (text) write_file(std::exchange(file, {}), *text);
        text = text ? std::nullopt : std::optional<std::string>("");
      } else if (text) {
        *text += line + "\n";
      }
    }
  }

  [[nodiscard]] Ran histeq(const Command& arguments) const {
    return run_histeq(course, arguments, course);
  }

  [[nodiscard]] std::string output_of(const Command& arguments, int status = 0) const {
    const Ran ran = histeq(arguments);
    EXPECT_EQ(ran.status, status) << ran.output << ran.errors;
    return ran.output;
  }

  const fs::path course = test_folder();
  const fs::path kind = course / "labs/12_convolution/convolve.kind.cpp";
  const fs::path solution = course / "solutions/12_convolution/tiled.cu";
};

TEST_F(OwnLab, GoesThroughEveryCommand) {
  EXPECT_THAT(output_of({"check", "12"}, 1), ContainsRegex("not started +12_convolution/tiled"));
  EXPECT_THAT(output_of({"check", "12", "--solutions"}), ContainsRegex("passed +12_convolution"));
  EXPECT_THAT(output_of({"profile", "12/tiled", "--solutions", "--case", "40x9/noise/radius1"}),
              HasSubstr("40x9/noise/radius1"));
  EXPECT_THAT(output_of({"bench", "12", "--solutions", "--sizes", "64x48", "--scenes", "photo"}),
              ContainsRegex("12_convolution/tiled +photo +64x48/256.*peer/cpu_convolve"));

  write_file(course / "class/ann/tiled.cu", read_file(solution));
  write_file(course / "class/bob/tiled.cu", replaced(read_file(solution), "sum = bias", "sum = 0"));
  const std::string graded = output_of({"grade", "class", "--lab", "12", "-o", "grades"});
  EXPECT_THAT(read_file(course / "grades/grades.csv"),
              ContainsRegex("ann[^\n]*,passed,.*bob[^\n]*,wrong_answer,"))
      << graded;

  EXPECT_THAT(output_of({"report", "results.json", "-o", "report"}), HasSubstr("report"));
  EXPECT_THAT(read_file(course / "report/report.html"), HasSubstr("12/tiled"));

  EXPECT_THAT(output_of({"export", "handout", "-o", "handout"}), HasSubstr("handout"));
  EXPECT_FALSE(fs::exists(course / "handout/solutions"));
  EXPECT_EQ(
      run_histeq(course, {"check", "12/tiled", "--file", solution, "--case", "9x9/noise/radius3"},
                 course / "handout")
          .status,
      0);
}

TEST_F(OwnLab, WorksWithAnInstalledKit) {
  const fs::path prefix = course / "prefix";
  ASSERT_TRUE(run({HISTEQ_CMAKE, "--install", kit::programs().parent_path(), "--component",
                   "runner", "--prefix", prefix},
                  Seconds(120))
                  .succeeded);
  const Finished checked =
      run({"env", "CUDA_VISIBLE_DEVICES=", "HISTEQ_ROOT=" + course.string(),
           "XDG_CACHE_HOME=" + (course / "cache").string(), prefix / "bin/histeq", "check", "12",
           "--solutions", "--case", "9x9/noise"},
          Seconds(300));
  EXPECT_TRUE(checked.succeeded) << checked.output;
  EXPECT_TRUE(fs::exists(course / "cache/histeq/kinds"));
}

TEST_F(OwnLab, NeedsItsToleranceAndShowsWrongValuesAsFloats) {
  write_file(kind, replaced(read_file(kind), "{.absolute = 1e-5, .relative = 1e-5}", "{}"));
  EXPECT_THAT(
      output_of({"check", "12", "--solutions", "--case", "40x9/noise", "--block", "256"}, 1),
      ContainsRegex(R"(out\[[0-9]+\] +[0-9]\.[0-9]+ +[0-9]\.[0-9]+)"));
  for (const auto& [name, cause] : {std::pair{"9x9/noise/radius99", "radius must be from 0 to 8"},
                                    {"9x9/noise/depth2", "is not a case"}}) {
    const Ran refused = histeq({"check", "12", "--solutions", "--case", name});
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.errors, HasSubstr(cause));
  }
}

TEST_F(OwnLab, IsToldWhatItsKindLacks) {
  const auto error_with = [&](const std::string& text) {
    write_file(kind, text);
    const Ran ran = histeq({"check", "12"});
    EXPECT_EQ(ran.status, 2);
    return ran.errors;
  };
  EXPECT_THAT(error_with("oops"), HasSubstr("convolve.kind.cpp does not compile"));
  EXPECT_THAT(error_with(""), HasSubstr("has no Registration for 'convolve'"));
  EXPECT_THAT(error_with("#include \"common/kind/kind.hpp\"\n"
                         "histeq::Registration r(\"convolve\", [] { return histeq::Kind(); });"),
              HasSubstr("needs a declaration, make"));
  fs::remove(kind);
  EXPECT_THAT(histeq({"check", "12"}).errors, HasSubstr("there is no kind of stage 'convolve'"));
}

}  // namespace
}  // namespace histeq
