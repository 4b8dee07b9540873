// What `run` finds in kernels, on any number of cores.
#include "tests/support.hpp"

namespace histeq {
namespace {

Ran run_kernel_named(const char* file, const std::string& kernel, Command options = {}) {
  options.insert(options.begin(), {"run", kit::root() / "tests/run" / file});
  options.insert(options.end(), {"--", kernel});
  return run_histeq(test_folder(), options);
}

TEST(RunRaces, AreFoundInLocksAndVolatileAndUnchangingStores) {
  for (const auto& [kernel, words] : std::map<std::string, std::string>{
           {"no_fence_after_taking", "a lock alone does not order memory"},
           {"no_fence_before_giving", "a lock alone does not order memory"},
           {"first_holder_has_no_fence", "a lock alone does not order memory"},
           {"last_holder_has_no_fence", "a lock alone does not order memory"},
           {"volatile_maximum", "Two threads write one word"},
           {"volatile_beside_atomic", ": global race"},
           {"cached_after_write", ": stale read"},
           {"lucky_store", ": shared race"}}) {
    const Ran ran = run_kernel_named("races.cu", kernel);
    EXPECT_EQ(ran.status, 1) << kernel;
    EXPECT_THAT(ran.errors, HasSubstr(words)) << kernel;
  }
  for (const char* kernel :
       {"fenced_lock", "acquiring_lock", "claim_then_signal", "volatile_turns"}) {
    const Ran ran = run_kernel_named("races.cu", kernel, {"--strict"});
    EXPECT_EQ(ran.status, 0) << kernel << "\n" << ran.errors;
  }
  for (const char* kernel : {"same_constant", "guarded_maximum"}) {
    EXPECT_EQ(run_kernel_named("races.cu", kernel).status, 0) << kernel;
    const Ran strict = run_kernel_named("races.cu", kernel, {"--strict"});
    EXPECT_EQ(strict.status, 1) << kernel;
    EXPECT_THAT(strict.errors, HasSubstr(": harmless race")) << kernel;
  }
}

TEST(RunOnSeveralCores, GivesTheOutputAndTheFindingsOfOne) {
  // A kernel, how its output starts, and what is found in it.
  for (const auto& [kernel, output, finding] : std::vector<std::array<std::string, 3>>{
           {"in_place", "614397 0\n", ""},
           {"tally", "153600 153600\n", ""},
           {"float_sum", "153600 1095", ""},
           {"late_write", "153600 9\n", ""},
           {"lone_block", "153344 0\n", ""},
           {"late_race", "307193 0\n", "Thread 255 of block 599 writes byte 307200"},
           {"late_race_in_a_block", "3061760 0\n", "Thread 40 of block 301 writes"},
           {"late_overrun", "0 0\n", "Thread 0 of block 301 writes"}}) {
    const Ran one = run_kernel_named("many_blocks.cu", kernel, {"--cores", "1"});
    const Ran five = run_kernel_named("many_blocks.cu", kernel, {"--cores", "5"});
    EXPECT_THAT(one.output, testing::StartsWith(output)) << kernel;
    EXPECT_THAT(one.errors, HasSubstr(finding)) << kernel;
    EXPECT_EQ(one.status, finding.empty() ? 0 : 1) << kernel << "\n" << one.errors;
    EXPECT_EQ(std::tie(five.output, five.errors), std::tie(one.output, one.errors)) << kernel;
  }
}

TEST(RunOnSeveralCores, NeverTakesALongLoopForAnEndlessOne) {
  const Ran ran = run_kernel_named("many_blocks.cu", "long_loop");
  EXPECT_EQ(ran.status, 0) << ran.errors;
  int value = 1;
  for (int i = 0; i < 3'000'000; ++i) value = (value * 3 + i) % 1000;
  EXPECT_EQ(ran.output, fmt::format("{} 0\n", 153'599 + value));
}

}  // namespace
}  // namespace histeq
