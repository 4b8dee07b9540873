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

void print_part(Style style, const char* mark, const char* part, const std::string& text) {
  constexpr std::size_t kMargin = 16;
  fmt::print("{} {:<10} {}", styled(style, fmt::format("{:<4}", mark)), part,
             indented(text, kMargin).substr(kMargin));
  std::fflush(stdout);
}

void note(const char* part, const std::string& text) {
  print_part(Style::yellow, "note", part, text);
}

std::string version_of(const fs::path& program, std::string_view marker) {
  for (const std::string& line : split_lines(run({program, "--version"}, Seconds(60)).output)) {
    if (line.find(marker) != std::string::npos)
      return fmt::format("{}: {}", program.string(), line);
  }
  throw KitError("{} does not tell its version", program.string());
}

std::string run_a_kernel(const Machine& machine) {
  const Kind no_kind;
  Trial trial =
      baseline_trial(no_kind, floor_scenario(kReadFloor), machine.target).value_or(Trial{});
  trial.input = {{256, 256}};
  const Result result = Meter(machine).measure(trial);
  if (!result.error.empty()) throw KitError("a kernel did not run: {}", result.error);
  return "a kernel compiles and runs";
}

}  // namespace

int run_doctor(const Selection& /*selection*/) {
  int status = 0;
  // `probe` says what it found, or throws why it cannot.
  const auto examine = [&](const char* part, const auto& probe, const std::string& fix) {
    try {
      print_part(Style::green, "ok", part, probe());
    } catch (const Error& error) {
      print_part(Style::red, "bad", part, fmt::format("{}\nFix: {}", error.what(), fix));
      status = 1;
    }
  };
  const std::string set_up_again =
      kit::is_installed() ? "build and install the kit again"
                          : fmt::format("delete {} and run {} again",
                                        display(kit::programs().parent_path()), kit::command());
  const std::string use_conda =
      set_up_again +
      (kit::is_installed()
           ? ", with a toolkit that fits the compiler and the driver"
           : " with HISTEQ_ROUTE=conda, which brings CUDA 12.9 and a compiler that fits it");
  examine("toolkit", [] { return version_of(kit::nvcc(), "release"); }, set_up_again);
  examine("compiler", [] { return version_of(kit::host_compiler(), "."); }, set_up_again);
  examine(
      "labs", [] { return fmt::format("{} stages", select_stages(read_course(), "").size()); },
      "mend that file, or restore it with git");
  examine("simulator", [] { return run_a_kernel({}); }, use_conda);

  Device gpu;
  examine(
      "runtime",
      [&] {
        gpu = find_gpu();
        return "CUDA " + cuda_version(gpu.runtime);
      },
      set_up_again);
  if (gpu.runtime != 0 && gpu.runtime < kOldestSoundToolkit) {
    note("toolkit",
         "This nvcc may drop the rest of a designated initializer that skips a member, as "
         "in\n{.first = 1, .third = 3}. Name every member, and grade with CUDA 12.2 or "
         "later.");
  }
  if (!gpu.problem.empty()) {
    const bool has_card = fs::exists("/proc/driver/nvidia") || find_program("nvidia-smi");
    note("GPU", fmt::format("{}. Stages run in the simulator, and get no times.\n{}", gpu.problem,
                            advise_on_gpu(gpu, has_card, std::getenv("CUDA_VISIBLE_DEVICES"))));
  } else if (gpu.runtime != 0) {
    examine(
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
      note("sanitizer", "compute-sanitizer is not installed; only `check --sanitize` needs it.");
  }
  return status;
}

}  // namespace histeq
