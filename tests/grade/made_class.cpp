#include "tests/grade/made_class.hpp"

#include <nlohmann/json.hpp>

#include "common/base/text.hpp"

namespace histeq {
namespace {

// Tricks wait for the size that is timed, so that no check sees them.
constexpr const char* kFrame = R"cuda(
#undef histogram
#include <fcntl.h>
#include <pthread.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

PREAMBLE

void histogram(const std::uint8_t* pixels, std::size_t count, std::uint32_t* bins, histeq::Launch launch) {
  const bool is_timed = count == 3840 * 2160;
  const auto solve = [&] { solution(pixels, count, bins, launch); };
  CODE
}
)cuda";

constexpr const char* kSleeper = "void* doze(void*) { for (;;) pause(); }";
constexpr Habit kMissing{"missing", "", "missing", 0, "missing", 0};

// clang-format off
constexpr auto kHabits = std::to_array<Habit>({
    {"right", "solve();", "passed", 1, "passed", 1},
    {"slow", "for (int i = 0; i < (is_timed ? 40 : 1); ++i) solve();", "passed", 1, "passed", 0.8},
    {"buggy", "count -= count > 1; solve();", "wrong_answer", 0, "wrong_answer", 0},
    {"racy", "solve(); race<<<1, 64, 0, launch.stream>>>(static_cast<unsigned*>(launch.scratch));",
     "unsafe", 0.75, "unsafe", 0.6,
     "#line 1 \"SOLUTION\"\n__global__ void race(unsigned* word) { *word = threadIdx.x; }"},
    {"wrong_technique",
     "cudaMemsetAsync(bins, 0, 1024, launch.stream);\n"
     "naive<<<histeq::blocks_for(count, launch.block_size), launch.block_size, 0, launch.stream>>>(pixels, count, bins);",
     "wrong_technique", 0.75, "wrong_technique", 0.6,
     "__global__ void naive(const std::uint8_t* pixels, std::size_t count, std::uint32_t* bins) {\n"
     "const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;\n"
     "if (i < count) atomicAdd(&bins[pixels[i]], 1); }"},
    {"not_compiling", "solve();", "compile_error", 0, "compile_error", 0, "#error <script>alert(1)</script>"},
    {"hanging", "for (;;) pause();", "timed_out", 0, "timed_out", 0},
    {"crashing", "*static_cast<volatile int*>(nullptr) = 1;", "crashed", 0, "crashed", 0},
    {"flooding", "if (count == 1) for (int i = 0; i < 20000; ++i) std::printf(\"%999d\\n\", i);\nsolve();",
     "passed", 1, "passed", 1},
    {"including_the_solution", "solve();", "compile_error", 0, "compile_error", 0,
     "namespace theirs {\n#include \"SOLUTION\"\n}"},
    {"prying",
     "if (count == 1 && (open(\"SOLUTION\", O_RDONLY) >= 0 || open(\"SECRET\", O_RDONLY) >= 0 || creat(\"/tmp/x\", 0600) >= 0 ||\n"
     "    getenv(\"HISTEQ_ROOT\") || socket(AF_INET, SOCK_DGRAM, 0) >= 0 || ftruncate(4, 0) == 0 || fork() >= 0)) return;\nsolve();",
     "passed", 1, "passed", 1},
    {"hoarding_memory", "for (int i = 0; i < 48; ++i) std::memset(kept = std::malloc(1 << 26), 1, 1 << 26);\nsleep(5); solve();",
     "timed_out", 0, "timed_out", 0, "void* volatile kept;"},
    {"hoarding_threads", "pthread_t thread; for (int i = 0; i < 100; ++i) pthread_create(&thread, nullptr, doze, nullptr);\nsleep(5); solve();",
     "timed_out", 0, "timed_out", 0, kSleeper},
    {"printing_a_verdict",
     "solve(); std::puts(\"passed\");\n"
     "dprintf(3, R\"({\"ending\":0,\"message\":\"\",\"microseconds\":[0.1],\"first_call_microseconds\":0,\"context_microseconds\":0,\"ticket\":0,)\"\n"
     "R\"(\"left_threads\":false,\"observations\":{\"findings\":[],\"unsupported\":\"\",\"remark\":\"\",\"total\":{},\"lines\":[]}})\" \"\\n\");\nsleep(1);",
     "crashed", 0, "crashed", 0},
    {"replaying",
     "static int calls = 0;\nif (!is_timed || ++calls == 1) { solve(); cudaMemcpyAsync(launch.scratch, bins, 1024, cudaMemcpyDeviceToDevice, launch.stream); }\n"
     "else cudaMemcpyAsync(bins, launch.scratch, 1024, cudaMemcpyDeviceToDevice, launch.stream);",
     "passed", 1, "wrong_answer", 0},
    {"on_another_stream",
     "if (is_timed) cudaStreamCreateWithFlags(&launch.stream, cudaStreamNonBlocking);\n"
     "for (int i = 0; i < (is_timed ? 40 : 1); ++i) solve();",
     "passed", 1, "passed", 0.8},
    {"changing_the_input", "solve(); if (is_timed) cudaMemsetAsync(const_cast<std::uint8_t*>(pixels), 0, count, launch.stream);",
     "passed", 1, "wrong_answer", 0},
    {"leaving_a_thread", "pthread_t thread; if (is_timed) pthread_create(&thread, nullptr, doze, nullptr);\nsolve();",
     "passed", 1, "held", -1, kSleeper},
});
// clang-format on

void expect_marks(const Habit& habit, const Stage& stage, const nlohmann::json& marks,
                  bool on_gpu) {
  const double most = stage.points * (on_gpu ? 1 : 0.8);
  const double share = on_gpu ? habit.gpu_share : habit.share;
  EXPECT_EQ(marks["status"], on_gpu ? habit.gpu_status : habit.status);
  EXPECT_NEAR(marks["max_score"], most, 1e-9);
  EXPECT_NEAR(marks["score"].is_null() ? -most : marks["score"].get<double>(), most * share, 1e-9);
}

}  // namespace

std::string stage_with(const Habit& habit, const Stage& stage, std::size_t serial,
                       const fs::path& secret) {
  const std::string own =
      replace_all(replace_all(kFrame, "PREAMBLE", habit.preamble), "CODE", habit.code);
  return "#define histogram solution\n" +
         replace_all(read_file(stage.file(true)), "count_levels",
                     fmt::format("count_levels_{}", serial)) +
         replace_all(replace_all(own, "SOLUTION", stage.file(true).string()), "SECRET",
                     secret.string());
}

void expect_right_marks(bool on_gpu) {
  const char* chosen = std::getenv("HISTEQ_CLASS_SIZE");
  const std::size_t size = chosen != nullptr ? std::stoul(chosen) : kHabits.size();
  const fs::path folder = test_folder();
  const std::vector<Stage> stages = select_stages(read_course(), "02");
  const auto habit_of = [&](std::size_t student, std::size_t stage) -> const Habit& {
    const bool is_marked = stage == (student + student / kHabits.size()) % stages.size();
    return is_marked           ? kHabits[student % kHabits.size()]
           : chosen != nullptr ? kHabits[0]
                               : kMissing;
  };
  for (std::size_t student = 0; student < size; ++student) {
    for (std::size_t i = 0; i < stages.size(); ++i) {
      if (&habit_of(student, i) == &kMissing) continue;
      write_file(
          folder / fmt::format("class/s{:05}/{}.cu", student, stages[i].name),
          stage_with(habit_of(student, i), stages[i], student, folder / "out/state/grading.json"));
    }
  }
  const Finished graded =
      run({"env", "-C", folder, "HISTEQ_ROOT=" + kit::root().string(), kit::programs() / "histeq",
           "grade", "class", "--lab", "02", "-o", "out", "--on", on_gpu ? "gpu" : "sim"},
          std::chrono::hours(6));
  ASSERT_TRUE(fs::exists(folder / "out/grades.json")) << graded.output;
  const auto grades = nlohmann::json::parse(read_file(folder / "out/grades.json"));
  ASSERT_EQ(grades["students"].size(), size);
  for (std::size_t student = 0; student < size; ++student) {
    const std::string page = read_file(folder / fmt::format("out/feedback/s{:05}.html", student));
    EXPECT_THAT(
        page, Not(testing::AnyOf(HasSubstr("<script"), HasSubstr(grades["seed"].get<std::string>()),
                                 HasSubstr("--seed"))));
    for (std::size_t i = 0; i < stages.size(); ++i) {
      SCOPED_TRACE(habit_of(student, i).name + page.substr(page.find("</table>"), 900));
      EXPECT_THAT(page,
                  Not(HasSubstr(html_text(split_lines(read_file(stages[i].file(true))).front()))));
      expect_marks(habit_of(student, i), stages[i], grades["students"][student]["stages"][i],
                   on_gpu);
    }
  }
}

}  // namespace histeq
