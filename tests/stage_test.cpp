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

// The simulator borrows the processor's rounding modes, which each processor numbers its own way.
TEST(Stages, RoundAsTheirInstructionsSay) {
  const Verdict verdict = check_once(R"(
      __global__ void add(const std::uint8_t* pixels, std::uint32_t* bins, float quarter) {
        const int one = __float2int_ru(quarter) * __float2int_rd(7 * quarter) *
                        (__fadd_rz(1, -quarter * 1e-9f) < 1);
        atomicAdd(&bins[pixels[blockIdx.x]], one);
      })",
                                     R"(
      cudaMemsetAsync(bins, 0, 1024, launch.stream);
      add<<<count, 1, 0, launch.stream>>>(pixels, bins, 0.25f);)");
  EXPECT_EQ(verdict.status, Status::passed) << verdict.detail;
}

TEST(Stages, MayUseExtendedLambdasAndTheHeadersThatComeWithThem) {
  for (const char* body :
       {"call<<<1, 1>>>([] __device__() {});", "std::function<void()> f; (void)f;",
        "std::array<int, 2> a{}; (void)a;"}) {
    const fs::path file =
        histogram_with_body("template <class F> __global__ void call(F f) { f(); }", body);
    const Compiled compiled = compile(file, "histogram", Target::simulator());
    EXPECT_FALSE(compiled.module.empty()) << compiled.messages;
  }
}

TEST(Stages, SavedAsUtf16AreToldSoAndSoAreTheirHeaders) {
  const fs::path file = histogram_with_body("#include \"wide.cuh\"", "");
  const fs::path header = file.parent_path() / "wide.cuh";
  write_file(header, std::string_view("\xff\xfe/\0/\0\n\0", 8));
  for (const fs::path& source : {header, file}) {
    const Compiled compiled = compile(source, "histogram", Target::simulator());
    EXPECT_TRUE(compiled.module.empty());
    EXPECT_THAT(compiled.messages, HasSubstr(std::string("wide.cuh ") + kNotUtf8));
  }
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
