// The command, with gnuplot and pandoc.
#include "common/base/text.hpp"
#include "tests/report/sample_results.hpp"

namespace histeq {
namespace {

// The kit as students get it: no solutions/, and here only its first lab.
fs::path handout_in(const fs::path& folder) {
  const fs::path root = folder / "kit";
  fs::create_directories(root / "labs/00_first_kernel");
  for (const char* part :
       {"report_template", "benchmarks", "common", "labs/00_first_kernel/lab.toml"})
    fs::create_symlink(kit::root() / part, root / part);
  return root;
}

TEST(Report, ThePublishedResultsGiveTheSameWholeReportTwice) {
  const fs::path folder = test_folder();
  for (const char* name : {"a", "b c"}) {
    const Ran ran = run_histeq(folder, {"report", published_results(), "-o", name});
    ASSERT_EQ(ran.status, 0) << ran.errors;
    EXPECT_EQ(ran.errors, "");
  }
  for (const char* file :
       {"report.html", "report.docx", "report.md", "results.csv", "figures/ladder.svg"})
    EXPECT_TRUE(read_file(folder / "a" / file) == read_file(folder / "b c" / file)) << file;
  const std::string html = read_file(folder / "a/report.html");
  const Measurements published = parse_measurements(read_file(published_results()), "");
  for (const char* fact : {"commit", "seed", "gpu", "command"})
    EXPECT_TRUE(html.find(published.fact(fact)) != html.npos) << fact;
  for (const char* left_over : {"src=\"figures", "{{", ":::", "src=\"http"})
    EXPECT_TRUE(html.find(left_over) == html.npos) << left_over;
  EXPECT_THAT(read_file(folder / "a/figures/ladder.svg"), HasSubstr("08/fused"));
}

TEST(Report, AStudentsWorkSurvivesAndTheirTextStaysText) {
  const fs::path folder = test_folder();
  const fs::path root = handout_in(folder);
  const std::string name = "<b>*a*`touch marker`'`touch marker`$x$";
  write_file(folder / "r.json", results_json({timed("00_first_kernel/gray/" + name + "/8x8/32", 2),
                                              timed("00_first_kernel/gray/" + name + "/8x8/64", 1)},
                                             name));
  const std::string analysis =
      "\xef\xbb\xbf---\r\nauthor: [学生]\r\n---\r\n\r\nMy {{own}} finding.\r\n";
  write_file(folder / "out/analysis.md", analysis);
  write_file(folder / "out/report.docx", "edited in Word");
  const Ran ran = run_histeq(folder, {"report", "r.json", "-o", "out", "--lang", "zh"}, root);
  ASSERT_EQ(ran.status, 0) << ran.errors;

  EXPECT_EQ(read_file(folder / "out/analysis.md"), analysis);
  EXPECT_EQ(read_file(folder / "out/report-earlier.docx"), "edited in Word");
  const std::string html = read_file(folder / "out/report.html");
  for (const char* wanted :
       {"<p class=\"author\">学生", "My {{own}} finding.", "&lt;b&gt;*a*`touch marker`", "直方图"})
    EXPECT_TRUE(html.find(wanted) != html.npos) << wanted;
  EXPECT_THAT(read_file(folder / "out/figures/blocks-00_first_kernel_gray.svg"),
              HasSubstr("`touch marker`’`touch marker`"));
}

TEST(Report, WhatAStudentTypedAppearsInBothDocuments) {
  const fs::path folder = test_folder();
  const std::vector<std::string> typed{
      "If i<n and j>m, use vector<int> or k<<<g, b>>>(x).",
      R"(It is 3\times as fast.)",
      R"(See C:\Users\me\.cache\_new and \\server\share.)",
      "Use x*w + y*h, 2**10 or 2**20.",
      "Both __shared__ and __syncthreads() take float *a, float *b.",
      "5~10倍，10~20倍，2^10和2^20",
      "Give --solutions to table[i](x).",
      "[1]: Harris, Optimizing Parallel Reduction",
      "<script>alert(1)</script>",
      "<!-",
      "Result: faster",
      "|x| is a size"};
  std::string analysis = read_file(kit::root() / "report_template/en/analysis.md") + "## Mine\n\n";
  for (const std::string& line : std::span(typed).first(typed.size() - 2))
    analysis += line + "\n\n";
  analysis +=
      "---\nResult: faster\n---\n\n| a | b |\n|---|---|\n| 1 | 2 |x| is a size |\n\n"
      "<img src=\"own.png\" alt=\"Own\">\n\n**Bold** `a*b<c` $x^2$\n\n```\nleft open";
  write_file(folder / "report/analysis.md", analysis);
  write_image(folder / "report/own.png", {{2, 2}, 1, 1, {1, 2, 3, 4}});
  write_file(folder / "r.json", results_json({timed("00_first_kernel/gray/photo/8x8/32", 2)}));
  const Ran ran = run_histeq(folder, {"report", "r.json"}, handout_in(folder));
  ASSERT_EQ(ran.status, 0) << ran.errors;

  const std::string html = replace_all(read_file(folder / "report/report.html"), "</span>", "");
  const std::string word =
      run({"pandoc", folder / "report/report.docx", "--to=html", "--mathml", "--wrap=none"},
          Seconds(120))
          .output;
  for (const std::string& document : {replace_all(html, "<span>", ""), word}) {
    for (const std::string& line : typed)
      EXPECT_TRUE(document.find(html_text(line)) != document.npos) << line;
    for (const char* markup : {"alt=\"Own\"", "<strong>Bold</strong> <code>a*b&lt;c</code> <math",
                               "Mine</h2>", "Conclusions</h1>"})
      EXPECT_TRUE(document.find(markup) != document.npos) << markup;
    EXPECT_TRUE(document.find("This file is yours") == document.npos);
  }
}

TEST(Report, AFolderReplacesOnlyWhatItWrote) {
  const fs::path folder = test_folder();
  const fs::path path = folder / "report";
  write_file(folder / "r.json", results_json({timed("00_first_kernel/gray/photo/8x8/32", 2)}));
  // As an earlier run left it, with two edits since.
  std::string list;
  for (const char* name : {"report.md", "results.csv", "figures/old.svg", "figures/drawn_on.svg"}) {
    write_file(path / name, "1");
    list += fmt::format("{} {}\n", std::hash<std::string>{}("1"), name);
  }
  write_file(path / ".generated", list);
  for (const char* name : {"results.csv", "figures/drawn_on.svg"}) write_file(path / name, "mine");

  const fs::path root = handout_in(folder);
  ASSERT_EQ(run_histeq(folder, {"report", "r.json"}, root).status, 0);
  EXPECT_FALSE(fs::exists(path / "report-earlier.md"));
  EXPECT_FALSE(fs::exists(path / "figures/old.svg"));
  EXPECT_EQ(read_file(path / "figures/drawn_on.svg"), "mine");
  EXPECT_EQ(read_file(path / "results-earlier.csv"), "mine");

  write_file(path / "analysis.md", "A finding.");
  EXPECT_EQ(run_histeq(folder, {"report", "r.json"}, root).errors, "");
  EXPECT_THAT(read_file(path / "report.md"), HasSubstr("A finding."));
}

TEST(Report, WithNoFileItMeasuresTheStudentsStagesFirst) {
  const fs::path folder = test_folder();
  const fs::path root = handout_in(folder);
  fs::copy_file(stage_named("00/gray").file(true), root / "labs/00_first_kernel/gray.cu");
  const Ran ran = run_histeq(folder, {"report", "--seed", "5"}, root);
  ASSERT_EQ(ran.status, 0) << ran.errors;
  EXPECT_THAT(ran.output, HasSubstr("1 of 1 stages have results"));
  EXPECT_THAT(ran.output, HasSubstr("There was no GPU"));
  const Measurements own = parse_measurements(read_file(folder / "report/results.json"), "");
  EXPECT_EQ(own.fact("files"), "labs");
  EXPECT_EQ(own.fact("seed"), "5");
  EXPECT_THAT(read_file(folder / "report/report.md"),
              testing::ContainsRegex("`00/gray` \\| 640×360 \\| [0-9,]+ \\|"));
}

TEST(Report, BadInputWritesNothing) {
  const fs::path folder = test_folder();
  write_file(folder / "cut.json", read_file(published_results()).substr(0, 5000));
  for (const auto& [arguments, cause] : std::vector<std::pair<Command, std::string>>{
           {{"report", "cut.json"}, "cut.json is cut short"},
           {{"report", "--lang", "fr"}, "there are en, zh"},
           {{"report", published_results(), "--figures", "nothing"}, "no figure 'nothing'"},
           {{"report", "--compare", published_results(), "absent.json"},
            "cannot read absent.json"}}) {
    const Ran ran = run_histeq(folder, arguments);
    EXPECT_EQ(ran.status, 2);
    EXPECT_THAT(ran.errors, HasSubstr(cause));
  }
  EXPECT_FALSE(fs::exists(folder / "report"));
}

}  // namespace
}  // namespace histeq
