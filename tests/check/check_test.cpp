// How `check` takes files that do something else than their job.
#include <cmath>
#include "common/stage/verify.hpp"
#include "runner/check/stage_runner.hpp"

#include "common/kind/jobs.hpp"
#include "tests/support.hpp"

namespace histeq {
namespace {

Verdict check_body(const std::string& body, const std::string& kernels = "",
                   CheckOptions options = {}) {
  options.only_block = 256;
  return check_stage(stage_named("01/histogram"), histogram_with_body(kernels, body), options);
}

TEST(Check, ReportsAStarterAsNotStarted) {
  EXPECT_EQ(check_body("histeq::not_started();").status, Status::not_started);
}

TEST(Check, ShowsACompileErrorAtTheStudentsLine) {
  const Verdict verdict = check_body("nonsense;");
  EXPECT_EQ(verdict.status, Status::compile_error);
  EXPECT_THAT(verdict.detail, HasSubstr("histogram.cu(4)"));
}

TEST(Check, NamesAWrongSignature) {
  const Stage stage = stage_named("01/histogram");
  const Verdict verdict =
      check_stage(stage, changed_solution(stage, "void histogram(const", "void histogram("), {});
  EXPECT_EQ(verdict.status, Status::compile_error);
  EXPECT_THAT(verdict.detail, HasSubstr("does not define `histogram` with the parameters"));
}

TEST(Check, DoesNotFailAStudentForAWarning) {
  const Stage stage = stage_named("01/cdf");
  const Verdict verdict =
      check_stage(stage, changed_solution(stage, "sum = 0;", "sum = 0, unused;"), {});
  EXPECT_EQ(verdict.status, Status::passed);
  EXPECT_THAT(verdict.warnings, HasSubstr("unused"));
}

TEST(Check, SurvivesHostCodeThatFollowsADevicePointer) {
  const Verdict verdict = check_body("bins[0] = pixels[0];");
  EXPECT_EQ(verdict.status, Status::crashed);
  EXPECT_THAT(verdict.cause, HasSubstr("device pointer"));
}

TEST(Check, DoesNotTakeEveryCrashForADevicePointer) {
  const Verdict verdict = check_body("*static_cast<volatile int*>(launch.kept->object) = 1;");
  EXPECT_EQ(verdict.status, Status::crashed);
  EXPECT_THAT(to_text(verdict), HasSubstr("histogram.cu:4: host crash"));
  EXPECT_THAT(verdict.cause, Not(HasSubstr("device pointer")));
}

TEST(Check, KeepsWhatTheSimulatorLacksThroughAnAbort) {
  const Verdict verdict =
      check_body("odd<<<1, 1>>>(); if (cudaDeviceSynchronize() != cudaSuccess) std::abort();",
                 R"(__global__ void odd() { asm volatile("pmevent 1;"); })");
  EXPECT_EQ(verdict.status, Status::unchecked);
}

constexpr const char* kLongLoop = R"(__global__ void spin(unsigned* bins, unsigned rounds) {
  unsigned state = threadIdx.x;
  for (unsigned i = 0; i < rounds; ++i) state = state * state + i;
  bins[blockIdx.x] = state;
})";

TEST(Check, DoesNotCallALongLoopEndless) {
  const Verdict verdict =
      check_body("spin<<<1, 1>>>(bins, ~0U);", kLongLoop, {.only_case = Case::parse("1x1/noise")});
  EXPECT_EQ(verdict.status, Status::unchecked);
  EXPECT_THAT(verdict.detail, HasSubstr("the loop at line 4 is endless or just long"));
}

TEST(Check, DoesNotBlameAStudentForTheSimulatorsTime) {
  const Verdict verdict =
      check_body("for (int i = 0; i < 1000; ++i) spin<<<256, 1>>>(bins, 100000);", kLongLoop,
                 {.limit = Seconds(1)});
  EXPECT_EQ(verdict.status, Status::unchecked);
  EXPECT_THAT(verdict.detail, HasSubstr("while it was still running kernels"));
}

constexpr const char* kEveryOtherBin = R"(__global__ void add(const std::uint8_t* pixels,
    std::size_t count, unsigned* bins, unsigned first, unsigned step) {
  const unsigned level = first + step * threadIdx.x;
  unsigned found = 0;
  for (std::size_t i = 0; i < count; ++i) found += pixels[i] == level;
  bins[level] = found;
})";

TEST(Check, LetsStreamsTouchInterleavedElementsButNotTheSameOnes) {
  const auto status_with = [](unsigned threads, unsigned first, unsigned step) {
    const std::string body = fmt::format(R"(const histeq::Stream other = histeq::new_stream();
        add<<<1, 128, 0, launch.stream>>>(pixels, count, bins, 0, 2);
        add<<<1, {}, 0, other.get()>>>(pixels, count, bins, {}, {});
        cudaDeviceSynchronize();)",
                                         threads, first, step);
    return check_body(body, kEveryOtherBin, {.only_case = Case::parse("99x1/noise")}).status;
  };
  EXPECT_EQ(status_with(128, 1, 2), Status::passed);
  EXPECT_EQ(status_with(256, 0, 1), Status::unsafe);
}

TEST(Check, RunsTheBusyBlocksThatLieBeyondIdleOnes) {
  const Verdict verdict = check_body("last<<<4096, 256>>>(pixels, count, bins);", R"(
      __global__ void last(const std::uint8_t* pixels, std::size_t count, unsigned* bins) {
        if (blockIdx.x < gridDim.x - 256 || threadIdx.x > 0) return;
        unsigned found = 0;
        for (std::size_t i = 0; i < count; ++i) found += pixels[i] == gridDim.x - 1 - blockIdx.x;
        bins[gridDim.x - 1 - blockIdx.x] = found;
      })",
                                     {.only_case = Case::parse("99x1/noise")});
  EXPECT_EQ(verdict.status, Status::passed) << to_text(verdict);
}

TEST(Check, CountsTheIdleBlocksThatItSkips) {
  const fs::path file = histogram_with_body(
      "__global__ void add_nothing(unsigned* bins) { atomicAdd(&bins[threadIdx.x], 0); }",
      "add_nothing<<<60000, 256>>>(static_cast<unsigned*>(launch.scratch));");
  StageRunner runner(find_kind("histogram"), {compile_own(file, "histogram", Target::simulator())},
                     {Backend::simulator});
  EXPECT_EQ(count_of(runner.count({{1, 1}}, 256, false).first.total, "global_atomics"),
            60000 * 256);
}

TEST(Check, FindsACappedGridOfVectors) {
  const Stage stage = stage_named("02/vectorized");
  const fs::path file =
      changed_solution(stage, "i < vectors; i += stride", "i < vectors; i = vectors");
  write_file(file, replaced(read_file(file),
                            "histeq::resident_grid(count_levels, count / sizeof(uint4), launch)",
                            "min(65535U, histeq::blocks_for(count, 16 * launch.block_size))"));
  const Verdict verdict = check_stage(stage, file, {.only_block = 32, .limit = Seconds(120)});
  EXPECT_THAT(verdict.cause, HasSubstr("The tail was dropped")) << to_text(verdict);
  EXPECT_TRUE(is_large_case(find_kind(stage.kind), Case::parse(verdict.failing_case)));
}

TEST(Check, SurvivesAnExit) { EXPECT_EQ(check_body("std::exit(0);").status, Status::crashed); }

TEST(Check, StopsAHangThatFloodsItsOutput) {
  const Verdict verdict =
      check_body(R"(for (;;) std::puts("passed");)", "#include <cstdio>", {.limit = Seconds(1)});
  EXPECT_EQ(verdict.status, Status::timed_out);
  EXPECT_LT(to_text(verdict).size(), 4000U);
}

TEST(Check, NoticesALaunchThatWasRefusedUnchecked) {
  const Verdict verdict = check_body("nothing<<<1, 2048>>>();", "__global__ void nothing() {}");
  EXPECT_EQ(verdict.status, Status::cuda_error);
  EXPECT_THAT(to_text(verdict), HasSubstr("histogram.cu:4: failed call"));
  EXPECT_THAT(to_text(verdict), HasSubstr("cudaErrorInvalidConfiguration"));
}

TEST(Check, RefusesWorkThatIsDoneOnTheHost) {
  const Verdict verdict = check_body(R"(
      std::vector<std::uint8_t> copy(count);
      std::uint32_t counts[256] = {};
      cudaMemcpy(copy.data(), pixels, count, cudaMemcpyDefault);
      for (auto pixel : copy) ++counts[pixel];
      cudaMemcpy(bins, counts, sizeof(counts), cudaMemcpyDefault);)",
                                     "#include <vector>");
  EXPECT_EQ(verdict.status, Status::wrong_technique);
  EXPECT_THAT(verdict.detail,
              HasSubstr("It has 2,073,600 downloaded bytes, and this stage allows none."));
}

TEST(Check, DoesNotBlameAStudentForAnInstructionThatTheSimulatorLacks) {
  const Verdict verdict =
      check_body("odd<<<1, 1>>>();", R"(__global__ void odd() { asm volatile("pmevent 1;"); })");
  EXPECT_EQ(verdict.status, Status::unchecked);
  EXPECT_THAT(verdict.detail, HasSubstr("`pmevent`, which line 2 needs"));
  EXPECT_EQ(exit_status({verdict}), 2);
}

TEST(Check, DoesNotBlameAStudentForACallThatTheSimulatorLacks) {
  const Verdict verdict = check_body("cudaDeviceReset();");
  EXPECT_EQ(verdict.status, Status::unchecked);
  EXPECT_THAT(verdict.detail, HasSubstr("cudaDeviceReset"));
}

TEST(Check, ShowsWhatAKernelPrintsAndAsserts) {
  const Verdict verdict = check_body("talk<<<1, 2>>>(count);", R"(
      __global__ void talk(std::size_t n) { printf("%s %02d %.1f %llu%%\n", "lane", threadIdx.x, 1.5, n); assert(n > 1); })");
  EXPECT_THAT(verdict.output, HasSubstr("lane 00 1.5 1%\nlane 01 1.5 1%\n"));
  EXPECT_THAT(verdict.findings.at(0).message, HasSubstr("n > 1"));
}

TEST(Check, NamesBothSidesOfARaceThatGaveTheRightAnswerInTheSameWordsEachTime) {
  const Stage stage = stage_named("05/shared");
  const fs::path file = changed_solution(stage, "__syncthreads(); const",
                                         "__syncthreads();\nif (threadIdx.x == 40) { volatile "
                                         "auto* v = local; v[0] ^= 1; v[0] ^= 1; }\nconst");
  const Verdict verdict = check_stage(stage, file, {.threads = 2});
  ASSERT_EQ(verdict.status, Status::unsafe);
  EXPECT_THAT(verdict.detail, HasSubstr("happened to be right"));
  EXPECT_THAT(verdict.findings[0].message,
              testing::ContainsRegex(
                  "reads byte 0 of shared `local`, which thread 40 of block [0-9] wrote at line"));
  EXPECT_EQ(to_text(check_stage(stage, file, {.threads = 1})), to_text(verdict));
}

TEST(Check, RecompilesWhenAnIncludedHeaderChanges) {
  const fs::path file = histogram_with_body(R"(#include "part.cuh")", "part();");
  write_file(file.parent_path() / "part.cuh", "void part() { histeq::not_started(); }");
  EXPECT_EQ(check_stage(stage_named("01/histogram"), file, {}).status, Status::not_started);
  write_file(file.parent_path() / "part.cuh", "void part() { std::abort(); }");
  EXPECT_EQ(check_stage(stage_named("01/histogram"), file, {}).status, Status::crashed);
}

TEST(Verify, SeesEachBrokenPromise) {
  constexpr std::uint8_t kPoison = 9;
  const Buffer rows{.name = "out",
                    .role = Role::output,
                    .data = share({1, 2, 0, 3, 4}),
                    .pitch = 3,
                    .row_bytes = 2};
  const auto description = [&](const Bytes& region) {
    return verify(rows, region, 1, kPoison).value_or(Mismatch{}).description;
  };
  EXPECT_EQ(description({9, 1, 2, 9, 3, 4, 9}), "");
  EXPECT_THAT(description({0, 1, 2, 9, 3, 4, 9}), HasSubstr("before the start"));
  EXPECT_THAT(description({9, 1, 2, 9, 3, 4, 0}), HasSubstr("past the end"));
  EXPECT_THAT(description({9, 1, 2, 0, 3, 4, 9}), HasSubstr("padding"));
  EXPECT_THAT(description({9, 1, 2, 9, 3, 9, 9}),
              testing::ContainsRegex("x = 1, y = 1 +4 +not written"));
  EXPECT_THAT(description({9, 7, 2, 9, 3, 9, 9}), testing::ContainsRegex("x = 1, y = 1 +4 +9"));
}

TEST(Verify, HoldsNumbersToTheirTolerance) {
  const auto description = [](const auto& expected, const auto& actual, Tolerance tolerance) {
    Buffer out = kinds::output_array<std::decay_t<decltype(expected[0])>>("out", tolerance);
    out.data = share(to_bytes(expected));
    return verify(out, to_bytes(actual), 0, 0xcd).value_or(Mismatch{}).description;
  };
  using Floats = std::array<float, 2>;
  const Floats right{100, 0};
  const Floats one_ulp_off{std::nextafter(100.0F, 101.0F), 0};
  EXPECT_THAT(description(right, one_ulp_off, {}), testing::ContainsRegex("100 +100.00001"));
  EXPECT_EQ(description(right, one_ulp_off, {.relative = 1e-6}), "");
  EXPECT_THAT(description(right, Floats{100, 1e-3}, {.relative = 0.1}), HasSubstr("1 of 2"));
  EXPECT_EQ(description(right, Floats{100, 1e-3}, {.absolute = 1e-2}), "");
  EXPECT_THAT(description(right, Floats{NAN, INFINITY}, {1, 1}), HasSubstr("2 of 2"));
  EXPECT_THAT(description(Floats{NAN, INFINITY}, right, {1, 1}), HasSubstr("2 of 2"));
  EXPECT_EQ(description(Floats{NAN, INFINITY}, Floats{-NAN, INFINITY}, {1, 1}), "");
  using Shorts = std::array<std::int16_t, 1>;
  EXPECT_EQ(description(Shorts{-1}, Shorts{0}, {.absolute = 1}), "");
  EXPECT_THAT(description(Shorts{-2}, Shorts{0}, {.absolute = 1}),
              testing::ContainsRegex(" -2 +0"));
}

}  // namespace
}  // namespace histeq
