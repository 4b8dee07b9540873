// The runner as it is called from a shell, with no GPU.
#include <nlohmann/json.hpp>
#include <set>

#include "benchmarks/measurements.hpp"
#include "reference/equalize/plain.hpp"
#include "tests/support.hpp"

namespace histeq {
namespace {

class Commands : public testing::Test {
 protected:
  Commands() { write_image(folder / "=hazy.png", {{61, 47}, 1, 1, pixels}); }
  [[nodiscard]] Ran histeq(const Command& arguments) const { return run_histeq(folder, arguments); }

  const fs::path folder = test_folder();
  const Bytes pixels = make_scene("photo", {61, 47}, 5);
};

TEST_F(Commands, BadUsageExitsWithTwoAndSaysWhy) {
  const std::vector<std::pair<Command, const char*>> cases{
      {{"check", "99"}, "there is no lab '99'"},
      {{"check", "02", "--file", "x.cu"}, "name one stage"},
      {{"check", "02/shared", "--file", "x.cu"}, "there is no file x.cu"},
      {{"check", "02/shared", "--on", "gpu"}, "there is no GPU"},
      {{"check", "04/blelloch", "--block", "96"}, "runs with 32, 64"},
      {{"check", "02/shared", "--case", "9x9/moon"}, "no scene 'moon'"},
      {{"bench", "02", "--sizes", "100"}, "not a size"},
      {{"bench", "02", "--sizes", "99999x99999"}, "more than 2^31"},
      {{"bench", "02", "-o", "shared.cu"}, ".json"},
      {{"equalize", "missing.png", "-o", "out.png"}, "cannot read missing.png"},
      {{"equalize", "=hazy.png", "-o", "./=hazy.png"}, "is the input"},
      {{"frobnicate"}, "frobnicate"}};
  for (const auto& [arguments, message] : cases) {
    const Ran ran = histeq(arguments);
    EXPECT_EQ(ran.status, 2) << message;
    EXPECT_THAT(ran.errors, HasSubstr(message));
  }
}

TEST_F(Commands, DemoRunsTheKernelsAndDrawsItsPictures) {
  write_file(folder / "demo/after.png", "the user's");
  const Ran ran = histeq({"demo", "=hazy.png"});
  EXPECT_EQ(read_file(folder / "demo/after-earlier.png"), "the user's");
  EXPECT_EQ(ran.status, 0) << ran.errors;
  EXPECT_THAT(ran.output,
              testing::ContainsRegex("01_global_atomics/apply +=hazy.png +61x47/256 +4 .* 2,867 "));
  EXPECT_THAT(ran.output, testing::ContainsRegex("08_fusion/fused +=hazy.png +61x47/640 +1 "));
  EXPECT_EQ(read_image(folder / "demo/after.png").bytes, reference::equalize(pixels));
  EXPECT_EQ(read_image(folder / "demo/comparison.png").channels, 3U);
  EXPECT_THAT(histeq({"demo", "demo/after.png"}).errors, HasSubstr("would be replaced"));
}

TEST_F(Commands, DemoCountsOnlyWhatIsVisible) {
  const std::array<std::uint16_t, 8> samples{100, 65535, 65535, 0, 101, 1, 102, 65535};
  write_image(folder / "cut.png", {{2, 2}, 2, 2, to_bytes(samples)});
  EXPECT_THAT(histeq({"demo", "cut.png"}).output, HasSubstr(" 3x1/"));
  EXPECT_THAT(read_image(folder / "demo/after.png").bytes,
              testing::ElementsAre(0, 255, 255, 0, 128, 1, 255, 255));
}

TEST_F(Commands, BenchGivesCountsAndCpuTimesAndKeepsEarlierResults) {
  const Command bench{"bench", "01/histogram", "--solutions", "--images", "=hazy.png"};
  ASSERT_EQ(histeq(bench).status, 0);
  const auto json = nlohmann::json::parse(read_file(folder / "results.json"));
  EXPECT_THAT(json["benchmarks"].front()["name"].get<std::string>(),
              testing::StartsWith("peer/cpu_histogram/=hazy.png/61x47"));
  EXPECT_THAT(json["benchmarks"].back()["name"].get<std::string>(),
              testing::StartsWith("peer/tuned_histogram/=hazy.png/61x47"));
  EXPECT_EQ(json["simulated"][0]["counts"]["global_atomics"], pixels.size());
  EXPECT_EQ(json["context"]["seed"], kDefaultSeed);
  EXPECT_THAT(read_file(folder / "results.csv"),
              HasSubstr(R"("01_global_atomics/histogram","'=hazy.png",61,47,256,0,1,none,,,)"));
  EXPECT_THAT(histeq(bench).output, HasSubstr("Wrote results-2.json"));
}

TEST_F(Commands, BenchMeasuresAFileWithAnyRightAnswerAndNoWrongOne) {
  const auto bench = [&](const std::string& text) {
    write_file(folder / "mine.cu", text);
    return histeq({"bench", "02/shared", "--file", "mine.cu", "--sizes", "70x45", "--blocks", "256",
                   "--scenes", "noise"});
  };
  const std::string global_atomics = read_file(stage_named("01/histogram").file(true));
  const Ran right = bench(global_atomics);
  EXPECT_EQ(right.status, 0) << right.output << right.errors;
  EXPECT_THAT(right.output, testing::ContainsRegex("shared +noise +70x45[^\n]* 3,150 "));
  const Ran wrong = bench(replaced(global_atomics, "]], 1", "]], 2"));
  EXPECT_EQ(wrong.status, 1);
  EXPECT_THAT(wrong.output, HasSubstr("shared: fails its check"));
}

TEST_F(Commands, BenchTakesGoogleBenchmarksFilterAndRepetitions) {
  const auto bench = [&](const char* filter, const char* option) {
    return histeq({"bench", "01/histogram", "--solutions", "--images", "=hazy.png", filter, option,
                   "--benchmark_out=r"});
  };
  ASSERT_EQ(bench("--benchmark_filter=^peer/cpu", "--benchmark_repetitions=4").status, 0);
  const auto json = nlohmann::json::parse(read_file(folder / "r"));
  const std::string name = "peer/cpu_histogram/=hazy.png/61x47/iterations:1/manual_time";
  std::map<std::string, std::multiset<double>> times;
  for (const auto& entry : json["benchmarks"])
    times[entry["name"]].insert(entry["real_time"].get<double>());
  const std::vector<double> runs(times[name].begin(), times[name].end());
  ASSERT_EQ(runs.size(), 4U);
  const Measurements read = parse_measurements(read_file(folder / "r"), "");
  ASSERT_EQ(read.entries.size(), 1U);
  EXPECT_THAT(times[name + "_median"], testing::ElementsAre(read.entries[0].median));
  EXPECT_NEAR(read.entries[0].median, (runs[1] + runs[2]) / 2, 0.002);
  EXPECT_NEAR(read.entries[0].p25, (runs[0] + 3 * runs[1]) / 4, 0.002);
  EXPECT_EQ(read.entries[0].samples, 4U);

  EXPECT_EQ(bench("--benchmark_filter=-tuned|^01", "--benchmark_list_tests").output, name + "\n");
  EXPECT_THAT(bench("--benchmark_filter=moon", "--benchmark_repetitions=1").errors,
              HasSubstr("Failed to match"));
  EXPECT_EQ(bench("--benchmark_filter=(", "--benchmark_repetitions=1").status, 2);
}

TEST_F(Commands, BenchReplacesOnlyTheCsvThatItWroteItself) {
  write_file(folder / "lab2.csv", "marks");
  const Command bench{"bench",     "01/histogram",           "--solutions", "--images",
                      "=hazy.png", "--benchmark_filter=cpu", "-o",          "lab2.json"};
  for (int again = 0; again < 2; ++again)
    EXPECT_THAT(histeq(bench).output, HasSubstr("Wrote lab2.json and lab2-2.csv"));
  EXPECT_EQ(read_file(folder / "lab2.csv"), "marks");
  EXPECT_EQ(read_file(folder / "lab2-2.csv"),
            to_csv(parse_measurements(read_file(folder / "lab2.json"), "")));
}

TEST_F(Commands, RunsAtOnceKeepEachResult) {
  const char* script = R"(for i in 1 2 3; do "$0" edges =hazy.png &
"$0" bench 01/histogram --solutions --images =hazy.png --benchmark_filter=cpu & done; wait)";
  const Finished ran =
      run({"env", "-C", folder, "sh", "-c", script, kit::programs() / "histeq"}, Seconds(300));
  for (const char* name : {"edges-3.png", "results-3.json", "results-3.csv"})
    EXPECT_TRUE(fs::exists(folder / name)) << name << ran.output;
}

TEST_F(Commands, OutputThatCannotBeWrittenIsAFailure) {
  const Finished ran =
      run({"sh", "-c", R"("$0" check 01/table --solutions --on sim --json >/dev/full; echo $?)",
           kit::programs() / "histeq"},
          Seconds(300));
  EXPECT_THAT(ran.output,
              testing::AllOf(HasSubstr("No space left on device"), testing::EndsWith("\n2\n")));
}

TEST_F(Commands, BenchNamesASizePastAStagesLimitAndMeasuresTheRest) {
  const Ran ran =
      histeq({"bench", "00", "--solutions", "--sizes", "1x70000,300x300", "--scenes", "flat"});
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(ran.output, HasSubstr("past 65,535"));
  EXPECT_THAT(ran.output, testing::ContainsRegex("00_first_kernel/gray +flat +300x300/256"));
}

TEST_F(Commands, ProfilePutsCountsBesideTheirLineAndThePreviousStage) {
  const Ran ran = histeq({"profile", "02/shared", "--solutions", "--case", "64x32/flat"});
  EXPECT_THAT(ran.output,
              testing::ContainsRegex("2048 +1984 +[0-9]+ \\| +if \\(i < count\\) atomicAdd"));
  EXPECT_THAT(ran.output, testing::ContainsRegex("global_atomics .* 2,048 +2\n"));
}

TEST_F(Commands, TheCommandThatAFailurePrintsRepeatsIt) {
  const std::string name = "it's $(touch x) 图.cu";
  write_file(folder / name, replaced(read_file(stage_named("01/apply").file(true)), "i < count",
                                     "i < count || i == 33"));
  const auto first = nlohmann::json::parse(
      histeq({"check", "01/apply", "--file", name, "--json"}).output)["stages"][0];
  EXPECT_EQ(first["findings"][0]["at"]["file"], name);
  const std::string repeat = first["repeat"];
  const std::string arguments = repeat.substr(repeat.find(" check "));
  const Finished again =
      run({"env", "-C", folder, "sh", "-c", "\"$0\"" + arguments, kit::programs() / "histeq"},
          Seconds(120));
  EXPECT_THAT(again.output, HasSubstr(first["findings"][0]["message"].get<std::string>()));
  EXPECT_FALSE(fs::exists(folder / "x"));
}

}  // namespace
}  // namespace histeq
