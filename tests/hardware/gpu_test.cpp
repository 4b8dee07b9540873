#include "benchmarks/trial.hpp"
#include "common/base/parallel.hpp"
#include "tests/hardware/on_gpu.hpp"

namespace histeq {
namespace {

class Gpu : public OnGpu {
 protected:
  [[nodiscard]] Part part_from(const fs::path& file, const char* kind = "histogram") const {
    return {compile_own(file, kind, machine.target), 256};
  }

  [[nodiscard]] Outcome run_kernel(const std::string& statement) const {
    const fs::path file = histogram_with_body(
        fmt::format(
            "__global__ void kernel(std::uint8_t* in, volatile std::uint32_t* bins) {{ {} }}",
            statement),
        "kernel<<<1, 1, 0, launch.stream>>>(const_cast<std::uint8_t*>(pixels), bins);");
    const Job job = with_parts(find_kind("histogram").make({{9, 1}}), {part_from(file)});
    return Worker({Backend::gpu, Seconds(5)}).call(job);
  }
};

TEST_F(Gpu, EverySolutionPasses) {
  const std::vector<Stage> stages = all_stages();
  parallel_for(stages.size(), [&](std::size_t i) {
    const Verdict verdict =
        check_stage(stages[i], stages[i].file(true), {.machine = machine, .limit = Seconds(120)});
    EXPECT_EQ(verdict.status, Status::passed) << to_text(verdict);
  });
}

TEST_F(Gpu, FaultsCostOneWorker) {
  EXPECT_THAT(run_kernel("*(volatile int*)(bins[0] == 1 ? 8L : 16L) = 1;").reply.message,
              HasSubstr("cudaErrorIllegalAddress"));
  EXPECT_EQ(run_kernel("while (bins[0] != 1) {}").reply.ending, Ending::timed_out);
  EXPECT_EQ(run_kernel("bins[256] = 1;").mismatch.value_or(Mismatch{}).type,
            Mismatch::Type::wrote_outside);
  EXPECT_EQ(run_kernel("in[0] ^= 1;").mismatch.value_or(Mismatch{}).type,
            Mismatch::Type::changed_input);
}

TEST_F(Gpu, ASumThatWrapsPastThirtyTwoBitsFails) {
  const Stage stage = stage_named("03/single_pass");
  const Verdict verdict = check_stage(
      stage, changed_solution(stage, "a.sum + b.sum", "static_cast<unsigned>(a.sum + b.sum)"),
      {.machine = machine});
  EXPECT_THAT(verdict.cause, HasSubstr("passed 32 bits"));
}

// The stray read is hidden from the simulator, and changes no result.
TEST_F(Gpu, TheSanitizerReportsABug) {
  if (!find_sanitizer()) GTEST_SKIP() << "compute-sanitizer is not installed";
  const Stage stage = stage_named("01/apply");
  const fs::path file =
      changed_solution(stage, "if (i < count)",
                       "\n#if __CUDA_ARCH__ != 800\nif (i == 0) (void)*(const volatile "
                       "std::uint8_t*)(pixels + count);\n#endif\nif (i < count)");
  if (machine.gpu.architecture == 80) GTEST_SKIP() << "this GPU has the simulator's architecture";
  const Verdict verdict = check_stage(stage, file, {.machine = machine, .sanitize = true});
  EXPECT_EQ(verdict.status, Status::unsafe);
  EXPECT_THAT(verdict.detail, HasSubstr("memcheck reports"));
}

TEST_F(Gpu, FusedIsExactAtTheLargestSize) {
  if (machine.gpu.memory_bytes < std::size_t{12} << 30) GTEST_SKIP() << "it needs 12 GB";
  const Part fused = part_from(stage_named("08/fused").file(true), "equalize");
  const Job job =
      with_parts(find_kind("equalize").make({{kMostPixels, 1}, "two_level", 3, 8}), {fused});
  const Outcome outcome = Worker({Backend::gpu, Seconds(120)}).call(job, {.verify_inputs = false});
  EXPECT_TRUE(outcome.clean()) << outcome.describe();
}

TEST_F(Gpu, AWrongStageGetsNoTimeAndOneThatWaitsGetsOne) {
  const Stage stage = stage_named("01/histogram");
  const Kind& kind = find_kind(stage.kind);
  Meter meter(machine);
  const auto measure = [&](const char* from, const char* to) {
    return meter.measure({"",
                          &kind,
                          stage_scenario(kind),
                          {part_from(changed_solution(stage, from, to))},
                          {{64, 64}}});
  };
  EXPECT_THAT(measure("i < count", "i + 1 < count").samples, testing::IsEmpty());
  EXPECT_THAT(measure("cudaGetLastError()", "cudaDeviceSynchronize()").samples,
              testing::SizeIs(21));
}

}  // namespace
}  // namespace histeq
