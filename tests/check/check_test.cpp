// How `check` takes files that do something else than their job.
#include "common/stage/verify.hpp"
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
  EXPECT_THAT(verdict.detail, HasSubstr("cudaErrorInvalidConfiguration"));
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
  EXPECT_THAT(verdict.detail, HasSubstr("download_bytes is 2,073,600"));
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
  const Verdict verdict = check_body("talk<<<1, 2>>>(count);", R"(#include <cassert>
      #include <cstdio>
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
}

}  // namespace
}  // namespace histeq
