// Stage files that take the compiler or the simulator off their usual path.
#include "tests/support.hpp"

namespace histeq {
namespace {

Verdict check_once(const std::string& kernels, const std::string& body) {
  CheckOptions options;
  options.only_case = Case::parse("64x64/noise");
  options.only_block = 256;
  return check_stage(stage_named("01/histogram"), histogram_with_body(kernels, body), options);
}

constexpr const char* kInParts = R"(
  __global__ void part(const std::uint8_t* pixels, std::uint32_t* bins) { ++bins[*pixels]; })";

TEST(Stages, MayUseDeviceLambdasAndWhatTheirHeadersBring) {
  const Verdict verdict = check_once(
      "template <class F> __global__ void each(std::size_t n, F f) { while (n > 0) f(--n); }",
      R"(const std::function<int()> zero = [] { return std::sph_bessel(1, 0.0); };
         cudaMemsetAsync(bins, zero(), 1024, launch.stream);
         each<<<1, 1, 0, launch.stream>>>(count, [=] __device__(int i) { ++bins[pixels[i]]; });)");
  EXPECT_EQ(verdict.status, Status::passed) << verdict.detail;
}

TEST(Stages, MayQueueThousandsOfLaunches) {
  const Verdict verdict = check_once(kInParts, R"(
      cudaMemsetAsync(bins, 0, 1024, launch.stream);
      for (std::size_t i = 0; i < count; ++i) part<<<1, 1, 0, launch.stream>>>(pixels + i, bins);)");
  EXPECT_EQ(verdict.status, Status::passed) << verdict.detail;
}

TEST(Stages, WhoseStreamsRaceInALongQueueAreCaught) {
  const Verdict verdict = check_once(kInParts, R"(
      const histeq::Stream other = histeq::new_stream();
      cudaMemset(bins, 0, 1024);
      for (std::size_t i = 0; i < count; ++i)
        part<<<1, 1, 0, i % 2 == 0 ? launch.stream : other.get()>>>(pixels + i, bins);)");
  EXPECT_EQ(verdict.status, Status::unsafe);
  EXPECT_THAT(to_text(verdict), HasSubstr("on another stream"));
}

TEST(Stages, ThatNeedANewerGpuDoNotCompileForAnOlderOne) {
  for (const char* sum : {"*bins = __reduce_add_sync(~0u, *bins);",
                          R"(asm("redux.sync.add.u32 %0, %0, -1;" : "+r"(*bins));)"}) {
    const fs::path file = histogram_with_body(
        fmt::format("__global__ void sum(std::uint32_t* bins) {{ {} }}", sum), "");
    EXPECT_TRUE(compile(file, "histogram", Target::only_for(75)).module.empty()) << sum;
    EXPECT_FALSE(compile(file, "histogram", Target::only_for(80)).module.empty()) << sum;
  }
}

}  // namespace
}  // namespace histeq
