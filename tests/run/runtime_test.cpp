// The runtime as whole programs use it, and the findings in their host code.
#include <csignal>
#include <sstream>

#include "tests/support.hpp"

namespace histeq {
namespace {

fs::path runtime_cases() { return kit::root() / "tests/run/runtime_cases.cu"; }

Ran run_runtime_case(const std::string& name) {
  return run_histeq(test_folder(), {"run", runtime_cases(), "--", name});
}

// Messages are wrapped, so all runs of white space become one space.
std::string on_one_line(const std::string& text) {
  std::istringstream words(text);
  std::string line;
  for (std::string word; words >> word;) line += word + " ";
  return line;
}

TEST(RunRuntime, GivesRightProgramsTheirAnswersAndNoFinding) {
  for (const auto& [name, output] :
       std::map<std::string, std::string>{{"right_neighbours", "65536 65536 65536 18 1010101\n"},
                                          {"right_padding", "a 2\n"},
                                          {"right_polling", "42\n"},
                                          {"right_callback", "7 8\n"},
                                          {"right_threads", "101 100 100 100\n"},
                                          {"right_graph", "1001 1002 1003 1000 1003 "},
                                          {"right_graph_memory", "6\n"},
                                          {"right_reset", "6 queued 256 1 cudaErrorInvalidValue\n"},
                                          {"right_own_default_stream", "1\n"}}) {
    const Ran ran = run_runtime_case(name);
    EXPECT_EQ(ran.output, output) << name;
    EXPECT_EQ(ran.status, 0) << name << "\n" << ran.errors;
  }
}

// The line at fault ends in a comment with its case's name, and a finding quotes it.
TEST(RunRuntime, NamesTheLineOfAMissingWaitOrOfCopiedGarbage) {
  for (const auto& [name, message] : std::map<std::string, std::string>{
           {"early_read",
            "reads byte 12 of the 1st managed allocation without waiting for the kernel `number`"},
           {"early_refill",
            "writes byte 8 of the 1st pinned allocation without waiting for a copy, which reads"},
           {"early_variable", "reads byte 0 of `total` without waiting"},
           {"early_file", "reads byte 0 of the 1st pinned allocation without waiting for a copy"},
           {"short_grid", "copies bytes 248 to 255 of the 1st allocation to the host"},
           {"nothing_written", "copies 4 bytes of the 1st allocation to the host"},
           {"never_cleared", "That value is copied to the host."}}) {
    const Ran ran = run_runtime_case(name);
    EXPECT_EQ(ran.status, 1) << name;
    EXPECT_THAT(on_one_line(ran.errors), HasSubstr(message));
    EXPECT_THAT(ran.errors, HasSubstr("// " + name));
  }
}

TEST(RunRuntime, StillReportsACrashWhileMemoryIsWatched) {
  const Ran ran = run_runtime_case("crash");
  EXPECT_EQ(ran.status, 128 + SIGSEGV);
  EXPECT_THAT(ran.errors, HasSubstr("// crash"));
}

}  // namespace
}  // namespace histeq
