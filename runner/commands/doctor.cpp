#include <fmt/core.h>

#include "benchmarks/compiled_stages.hpp"
#include "common/base/errors.hpp"
#include "common/base/kit.hpp"
#include "common/base/terminal.hpp"
#include "common/base/text.hpp"
#include "runner/check/checker.hpp"
#include "runner/commands/commands.hpp"
#include "runner/support/gpu_advice.hpp"

namespace histeq {
namespace {

constexpr int kOldestSoundToolkit = 12020;

class Checkup {
 public:
  static void note(const char* part, const std::string& text) {
    print(Style::yellow, "note", part, text);
  }

  // `probe` says what it found, or throws why it cannot.
  template <class Probe>
  void examine(const char* part, const Probe& probe, const std::string& fix) {
    try {
      print(Style::green, "ok", part, probe());
    } catch (const Error& error) {
      print(Style::red, "bad", part, fmt::format("{}\nFix: {}", error.what(), fix));
      is_healthy_ = false;
    }
  }

  [[nodiscard]] bool is_healthy() const { return is_healthy_; }

 private:
  static void print(Style style, const char* mark, const char* part, const std::string& text) {
    constexpr std::size_t kMargin = 16;
    fmt::print("{} {:<10} {}", styled(style, fmt::format("{:<4}", mark)), part,
               indented(text, kMargin).substr(kMargin));
    std::fflush(stdout);
  }

  bool is_healthy_ = true;
};

std::string version_of(const fs::path& program, std::string_view marker) {
  for (const std::string& line : split_lines(run({program, "--version"}, Seconds(60)).output)) {
    if (line.find(marker) != std::string::npos)
      return fmt::format("{}: {}", program.string(), line);
  }
  throw KitError("{} does not tell its version", program.string());
}

void run_a_kernel(const Machine& machine) {
  const Kind no_kind;
  Trial trial =
      baseline_trial(no_kind, floor_scenario(kReadFloor), machine.target).value_or(Trial{});
  trial.input = {{256, 256}};
  const Result result = Meter(machine).measure(trial);
  if (!result.error.empty()) throw KitError("a kernel did not run: {}", result.error);
}

}  // namespace

int run_doctor(const Selection& /*selection*/) {
  Checkup checkup;
  const std::string set_up_again =
      kit::is_installed() ? "build and install the kit again"
                          : fmt::format("delete {} and run {} again",
                                        display(kit::programs().parent_path()), kit::command());
  const std::string use_conda =
      set_up_again +
      (kit::is_installed()
           ? ", with a toolkit that fits the compiler and the driver"
           : " with HISTEQ_ROUTE=conda, which brings CUDA 12.9 and a compiler that fits it");
  checkup.examine("toolkit", [] { return version_of(kit::nvcc(), "release"); }, set_up_again);
  checkup.examine("compiler", [] { return version_of(kit::host_compiler(), "."); }, set_up_again);
  checkup.examine(
      "labs", [] { return fmt::format("{} stages", select_stages(read_course(), "").size()); },
      "mend that file, or restore it with git");
  checkup.examine(
      "simulator",
      [] {
        run_a_kernel({});
        return std::string("a kernel compiles and runs");
      },
      use_conda);

  Device gpu;
  checkup.examine(
      "runtime",
      [&] {
        gpu = find_gpu();
        return "CUDA " + cuda_version(gpu.runtime);
      },
      set_up_again);
  if (gpu.runtime != 0 && gpu.runtime < kOldestSoundToolkit) {
    Checkup::note("toolkit",
                  "This nvcc may drop the rest of a designated initializer that skips a member, as "
                  "in\n{.first = 1, .third = 3}. Name every member, and grade with CUDA 12.2 or "
                  "later.");
  }
  if (!gpu.problem.empty()) {
    const bool has_card = fs::exists("/proc/driver/nvidia") || find_program("nvidia-smi");
    Checkup::note("GPU",
                  fmt::format("{}. Stages run in the simulator, and get no times.\n{}", gpu.problem,
                              advise_on_gpu(gpu, has_card, std::getenv("CUDA_VISIBLE_DEVICES"))));
  } else if (gpu.runtime != 0) {
    checkup.examine(
        "GPU",
        [&] {
          run_a_kernel(Machine::best());
          return fmt::format("{} (sm_{}), with a driver for CUDA {}: a kernel runs", gpu.name,
                             gpu.architecture, cuda_version(gpu.driver));
        },
        std::getenv("CUDAARCHS") != nullptr
            ? fmt::format("unset CUDAARCHS, or add {} to it", gpu.architecture)
            : "see with nvidia-smi whether the GPU is busy; if not, " + use_conda);
    if (!find_sanitizer())
      Checkup::note("sanitizer",
                    "compute-sanitizer is not installed; only `check --sanitize` needs it.");
  }
  return checkup.is_healthy() ? 0 : 1;
}

}  // namespace histeq
