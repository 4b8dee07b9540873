// What the report says, before gnuplot and pandoc run.
#include "runner/report/draft.hpp"
#include "common/base/text.hpp"

#include <regex>
#include <set>

#include "runner/report/statements.hpp"
#include "runner/report/tags.hpp"
#include "tests/report/sample_results.hpp"

namespace histeq::report {
namespace {

using testing::ContainsRegex;

ReportData report_data_of(const std::string& json, const std::string& published = "") {
  return {read_course(), parse_measurements(json, "own"),
          published.empty() ? std::nullopt : std::optional(parse_measurements(published, "other"))};
}

std::string said(const std::vector<std::string>& tag, const std::vector<std::string>& entries) {
  return state(tag, {report_data_of(results_json(entries)), read_words("en")});
}

std::string text_of(const ReportData& report_data) {
  return write_draft(report_data, read_words("en"), "").markdown;
}

TEST(Statement, AComparisonFollowsTheData) {
  const auto against_cub = [](double time) {
    return said({"compare", "08/fused", "peer/cub"},
                {timed("08_fusion/fused/photo/3840x2160/512", time),
                 timed("peer/cub/photo/3840x2160", 100)});
  };
  EXPECT_THAT(against_cub(40), HasSubstr("is 2.50× as fast as"));
  EXPECT_THAT(against_cub(300), HasSubstr("takes 3.00× as long as"));
  EXPECT_THAT(against_cub(97), HasSubstr("level within noise"));
}

TEST(Statement, TheStartIsRepaidAgainstTheCpuCodeThatTheFileHas) {
  std::vector<std::string> entries{
      timed("07_transfers/graph/photo/3840x2160/256/frames:32", 9, "host_to_host"),
      timed("floor/phase_kernels/photo/3840x2160", 1, "host_to_host"),
      timed("floor/phase_context/photo/3840x2160", 1, "cold_start")};
  EXPECT_THAT(text_of(report_data_of(results_json(entries))),
              HasSubstr("the plain CPU code, the start"));
  entries.push_back(timed("peer/tuned_equalize_frames/photo/3840x2160/frames:32", 99, "cpu"));
  EXPECT_THAT(text_of(report_data_of(results_json(entries))),
              HasSubstr("the tuned CPU code, the start"));
}

TEST(Statement, DifferentInputsAreNeverCompared) {
  EXPECT_THAT(
      said({"compare", "08/fused", "peer/cub"},
           {timed("08_fusion/fused/photo/64x64/512", 1), timed("peer/cub/photo/3840x2160", 100)}),
      HasSubstr("missing"));
  EXPECT_THAT(
      said({"compare", "08/fused,any_input", "peer/cub"},
           {timed("08_fusion/fused/photo/64x64/512", 1), timed("peer/cub/photo/3840x2160", 100)}),
      HasSubstr("missing"));
}

TEST(Statement, AnyInputTakesTheCommonestSceneAndNotTheFastest) {
  EXPECT_EQ(said({"time", "peer/b,any_input"},
                 {timed("peer/cub/photo/8x8", 1), timed("peer/a/usual/8x8", 9),
                  timed("peer/b/usual/8x8", 5), timed("peer/b/rare/8x8", 2)}),
            "5.00\u00a0µs");
}

TEST(Statement, TheBreakEvenIsWhereTheGpuStaysAhead) {
  const auto wins = [](const std::vector<double>& gpu) {
    std::vector<std::string> entries;
    for (std::size_t i = 0; i < gpu.size(); ++i) {
      entries.push_back(timed(fmt::format("peer/gpu/photo/{}x2/frames:4", i + 1), 4 * gpu[i]));
      entries.push_back(timed(fmt::format("peer/cpu/photo/{}x2", i + 1), 100, "cpu"));
    }
    return said({"wins", "peer/gpu", "peer/cpu"}, entries);
  };
  EXPECT_THAT(wins({50, 200, 50, 50}), HasSubstr("from 3×2 up"));
  EXPECT_THAT(wins({50, 50}), HasSubstr("the smallest being 1×2"));
  EXPECT_THAT(wins({50, 200}), HasSubstr("not at the largest"));
  EXPECT_THAT(wins({200, 100}), HasSubstr("does not beat"));
}

TEST(Text, The2019SpeedUpIsGivenThreeWays) {
  const std::string text = text_of(report_data_of(
      results_json({timed("peer/2019_cpu/photo/800x534", 1000, "cpu"),
                    timed("peer/2019_kernels/photo/800x534", 10),
                    timed("peer/2019_transfers/photo/800x534/frames:1", 200, "host_to_host"),
                    timed("peer/tuned_equalize/photo/800x534", 50, "cpu")})));
  EXPECT_THAT(text, HasSubstr("| 800×534 | 28.86× | 100× | 5.00× | 5.00× | 0.250× |"));
  EXPECT_THAT(text, HasSubstr("| 720×480 | 61.48× | missing | missing | missing | missing |"));
}

TEST(Text, UnfinishedStagesAreMissingAndANewLabNeedsNoTemplate) {
  const std::string text = text_of(report_data_of(results_json(
      {timed("02_privatization/shared/photo/3840x2160/256", 30),
       R"({"name":"02_privatization/coarsened/photo/3840x2160/256","error_message":"wrong"})",
       timed("99_extra/mine/photo/3840x2160/64", 20),
       timed("99_extra/mine/photo/3840x2160/128", 10)})));
  EXPECT_THAT(text, ContainsRegex("`02/shared` \\|[^\n]*\\| 256 \\| 30.0"));
  EXPECT_THAT(text, ContainsRegex("`02/coarsened` \\|[^\n]*\\| failed"));
  EXPECT_THAT(text, ContainsRegex("`02/vectorized` \\|[^\n]*\\| missing"));
  EXPECT_THAT(text, ContainsRegex("`99/mine` \\|[^\n]*\\| 128 \\| 10.0"));
  EXPECT_THAT(text, HasSubstr("figures/blocks-99_extra_mine.svg"));
  EXPECT_THAT(text, Not(HasSubstr("nother machine")));
}

TEST(Text, WithoutAGpuEveryBorrowedExhibitSaysSo) {
  const ReportData report_data =
      report_data_of(results_json({timed("peer/cpu_equalize/photo/3840x2160", 777, "cpu")}, "",
                                  {counted("02_privatization/shared/photo/1920x1080/1024", 4242)}),
                     read_file(published_results()));
  const Draft draft = write_draft(report_data, read_words("en"), "");
  EXPECT_THAT(draft.markdown, ContainsRegex("`02/shared` \\|[^\n]*4,242"));
  EXPECT_THAT(draft.markdown, HasSubstr("takes 777\u00a0µs here"));
  const std::regex own("figures/(model|tree|picture)|on this machine");
  for (const std::string& line : split_lines(draft.markdown)) {
    const bool is_caption = line.starts_with("Table: ") || line.starts_with("![**");
    if (is_caption && !std::regex_search(line, own)) {
      EXPECT_THAT(line, HasSubstr("another machine"));
    }
  }
  EXPECT_THAT(draft.figures.at("ladder"), HasSubstr("machine = 'Another machine"));
}

// Tags in any order, since a translation may turn a sentence round.
std::multiset<std::vector<std::string>> tags_in(const std::vector<Node>& nodes) {
  std::multiset<std::vector<std::string>> tags;
  for (const Node& node : nodes) {
    if (!node.words.empty()) tags.insert(node.words);
    tags.merge(tags_in(node.body));
    tags.merge(tags_in(node.otherwise));
  }
  return tags;
}

TEST(Text, ChineseMakesTheSameClaimsAsEnglish) {
  for (const char* folder : {"", "labs"}) {
    for (const fs::path& file : files_in(template_folder() / "en" / folder, ".md")) {
      EXPECT_EQ(tags_in(read_tags(template_folder() / "zh" / folder / file.filename())),
                tags_in(read_tags(file)))
          << file;
    }
  }
}

TEST(Text, AChineseSentenceHasNoEnglishInIt) {
  const ReportData report_data =
      report_data_of(results_json({timed("peer/cpu_equalize/photo/8x8", 100, "cpu"),
                                   timed("peer/tuned_equalize/photo/8x8", 25, "cpu")}));
  EXPECT_EQ(state(std::vector<std::string>{"compare", "peer/tuned_equalize", "peer/cpu_equalize"},
                  {report_data, read_words("zh")}),
            "优化 CPU 程序（25.0\u00a0µs）的速度是朴素 CPU 程序（100\u00a0µs）的 4.00 倍");
}

TEST(Tags, AFaultNamesItsLine) {
  const fs::path file = test_folder() / "section.md";
  const auto error_in = [&](const char* text) {
    write_file(file, text);
    return input_error_of([&] { read_tags(file); });
  };
  EXPECT_THAT(error_in("one\r\n{{if borrowed}}\r\n"),
              HasSubstr("section.md:2: this {{if}} has no"));
  EXPECT_THAT(error_in("\n\n{{end}}"), HasSubstr("section.md:3: this {{end}} closes nothing"));
  EXPECT_THAT(error_in("GBK: \xb2\xe2"), HasSubstr("section.md must be saved as UTF-8"));
  EXPECT_THAT(error_in("{{time"), HasSubstr("section.md:1: this tag is empty, or is not closed"));
}

}  // namespace
}  // namespace histeq::report
