// Reading results files, and comparing two.
#include "benchmarks/google_benchmark.hpp"
#include "runner/report/changes.hpp"
#include "tests/report/sample_results.hpp"

namespace histeq {
namespace {

using testing::ContainsRegex;

std::string error_in(const std::string& json) {
  return input_error_of([&] { parse_measurements(json, "r.json"); });
}

std::string changes(const std::string& a, const std::string& b) {
  return report::find_changes(parse_measurements(a, "a"), parse_measurements(b, "b")).summary;
}

TEST(Results, NamesAreTakenApart) {
  const Measurements read = parse_measurements(
      "\xef\xbb\xbf" + results_json({timed("07_transfers/graph/my photo/64x32/256/frames:8", 80),
                                     timed("01_global_atomics/apply/flat/5x4/201/whole", 3)}),
      "r.json");
  ASSERT_EQ(read.entries.size(), 2);
  const Measurement& frames = read.entries[0];
  EXPECT_EQ(std::tie(frames.subject, frames.scene, frames.size, frames.block),
            std::tuple("07_transfers/graph", "my photo", Size{64, 32}, 256U));
  EXPECT_EQ(frames.time(), 10);
  EXPECT_EQ(read.entries[1].variant, "whole");
  EXPECT_EQ(read.fact("seed"), "7");
  const std::string resaved = replaced(results_json({}), "\"seed\": 7", "\"seed\": 4000000000.0");
  EXPECT_EQ(parse_measurements(resaved, "r.json").fact("seed"), "4000000000");
}

// The last kit of format 1 wrote both files, on an H100.
TEST(Results, OfFormatOneOpenWhole) {
  const fs::path folder = kit::root() / "tests/report";
  EXPECT_EQ(to_csv(parse_measurements(read_file(folder / "format_1.json"), "")),
            read_file(folder / "format_1.csv"));
}

// Google Benchmark runs repetitions that take `times`, of which a 0 fails.
Measurement through_google_benchmark(const std::vector<double>& times) {
  const auto time_once = [&, i = std::size_t{0}](bool is_last) mutable {
    EXPECT_EQ(is_last, i + 1 == times.size());
    if (times.at(i) == 0) throw InputError("wrong output");
    return times[i++];
  };
  const Trial trial{"a/b", &find_kind("equalize"), {}, {}, {{8, 8}, "photo"}};
  Repetitions repetitions({.trial = trial, .bytes = 600},
                          {static_cast<unsigned>(times.size()), time_once});
  std::vector<std::string> entries;
  for (const auto& entry : run_benchmark(repetitions)) entries.push_back(entry.dump());
  const Measurements read =
      parse_measurements(replaced(results_json(entries), "format\": 1", "format\": 2"), "r.json");
  EXPECT_EQ(read.entries.size(), 1U);
  return read.entries.at(0);
}

TEST(Results, AreGoogleBenchmarksAggregatesOfVerifiedRepetitions) {
  using testing::DoubleNear;
  const auto numbers = [](const Measurement& entry) {
    return std::vector<double>{entry.p25, entry.median, entry.p75, 1.0 * entry.samples,
                               entry.bytes_per_second / 1e6};
  };
  EXPECT_THAT(numbers(through_google_benchmark({50, 1, 3, 4, 2})),
              testing::Pointwise(DoubleNear(1e-6), {2, 3, 4, 5, 200}));
  EXPECT_THAT(numbers(through_google_benchmark({6})),
              testing::Pointwise(DoubleNear(1e-6), {6, 6, 6, 1, 100}));
  const Measurement failed = through_google_benchmark({1, 2, 0});
  EXPECT_EQ(std::pair(failed.error, failed.timed()), std::pair(std::string("wrong output"), false));
}

TEST(Results, DamageIsNamed) {
  const std::string entry = timed("peer/cub/photo/8x8", 100);
  const std::string good = results_json({entry});
  const auto with = [&](const char* from, const char* to) { return replaced(good, from, to); };
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "r.json is empty"},
      {good.substr(0, good.size() / 2), "is cut short"},
      {"<html>", "is not JSON: parse error at line 1"},
      {std::string("\xff\xfe{\0", 4), "UTF-16"},
      {"subject,scene,width\n", "is the CSV"},
      {"[1, 2]", "was not written by `histeq bench`"},
      {R"({"context": {}, "benchmarks": []})", "no 'histeq_format'"},
      {with("\"histeq_format\": 1", "\"histeq_format\": 3"), "has format 3"},
      {with("\"seed\": 7", "\"seed\": \"$(x)\""), "'seed'"},
      {with("\"simulated\"", "\"other\""), "no list 'simulated'"},
      {with("\"real_time\":100", "\"real_time\":\"100\""), "its 'real_time' is not a number"},
      {with("\"real_time\":100", "\"real_time\":-100"), "out of range"},
      {with("\"real_time\":100", "\"real_time\":10"), "not between its quartiles"},
      {with("\"us\"", "\"ms\""), "'time_unit'"},
      {with("/photo/8x8", ""), "entry 1 of 'benchmarks' (\"peer/cub/"},
      {results_json({entry, entry}), "entry 2 of 'benchmarks'"}};
  for (const auto& [json, cause] : cases) EXPECT_THAT(error_in(json), HasSubstr(cause));
  EXPECT_EQ(error_in(good), "no error");
}

TEST(Results, AnyOneDamagedByteIsReadOrRefused) {
  const std::string good =
      results_json({timed("peer/cub/photo/8x8", 100)}, "", {counted("a/b/flat/8x8/32", 1)});
  for (std::size_t i = 0; i < good.size(); ++i) {
    for (const char byte : {'0', '"', '[', 'x', '\xff'}) {
      std::string damaged = good;
      damaged[i] = byte;
      EXPECT_THAT(error_in(damaged), testing::AnyOf("no error", testing::StartsWith("r.json ")));
    }
  }
}

TEST(Results, CsvHoldsNoFormula) {
  const std::string json = results_json({timed("peer/cub/=1+1/8x8", 100, "@x")});
  EXPECT_THAT(to_csv(parse_measurements(json, "r.json")),
              HasSubstr("\n\"peer/cub\",\"'=1+1\",8,8,0,0,1,\"'@x\",100.000,99.000,101.000,21,"));
}

TEST(Compare, ShowsOnlyWhatChangedBeyondNoise) {
  const auto file = [](double steady, double slowed, double host, const std::string& own) {
    return results_json({timed("a/steady/photo/8x8", steady), timed("a/slowed/photo/8x8", slowed),
                         timed("peer/host/photo/8x8", host, "cpu"), timed(own + "/photo/8x8", 1)});
  };
  const std::string shown = changes(file(100, 100, 100, "a/gone"), file(108, 150, 140, "a/new"));
  EXPECT_THAT(shown, ContainsRegex("a/slowed +photo/8x8 +100 +150 +1.50"));
  EXPECT_THAT(shown, Not(testing::AnyOf(HasSubstr("a/steady"), HasSubstr("peer/host"))));
  EXPECT_THAT(shown, ContainsRegex("only in A[^\n]*a/gone"));
  EXPECT_THAT(shown, ContainsRegex("only in B[^\n]*a/new"));
  EXPECT_THAT(shown, HasSubstr("Of 3 common entries, 0 are faster in B and 1 slower"));
}

TEST(Compare, CountsAreExactAndFailuresAreNamed) {
  const std::string a =
      results_json({timed("a/broken/flat/8x8", 5)}, "", {counted("a/b/flat/8x8", 1000)});
  const std::string b = results_json({R"({"name":"a/broken/flat/8x8","error_message":"wrong"})"},
                                     "", {counted("a/b/flat/8x8", 1001)});
  EXPECT_THAT(changes(a, b), ContainsRegex("global_atomics +1,000 +1,001"));
  EXPECT_THAT(changes(a, b), ContainsRegex("fails in B[^\n]*a/broken"));
  EXPECT_THAT(changes(a, a), HasSubstr("None of 2 common entries changed"));
  EXPECT_THAT(changes(a, results_json({})), HasSubstr("no measurement in common"));
}

}  // namespace
}  // namespace histeq
