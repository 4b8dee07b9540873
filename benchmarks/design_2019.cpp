#include "benchmarks/design_2019.hpp"

#include <algorithm>

#include "common/base/kit.hpp"

namespace histeq {
namespace {

constexpr unsigned kRuns = 10;
constexpr unsigned kOwnBlockSize = 16 * 16;
constexpr std::array<unsigned, 6> kBlockSizes{32, 64, 128, 256, 512, 1024};

template <bool kOnHost>
Job make_job(const Case& input) {
  using enum Argument::Type;
  Job job = find_kind("equalize").make(input);
  for (Buffer& image : job.buffers) image.on_host = kOnHost;
  job.steps[0].arguments = {{buffer, 0},
                            {number, input.size.width},
                            {number, input.size.height},
                            {buffer, 1},
                            {number, kOnHost}};
  return job;
}

}  // namespace

Trial design_2019_trial(const Target& target, unsigned block_size, bool transfers) {
  const fs::path file = kit::home() / "benchmarks/peers/design_2019.cu";
  return {transfers ? "peer/2019_transfers" : "peer/2019_kernels",
          &find_kind(transfers ? "equalize_frames" : "equalize"),
          {.clock = transfers ? Clock::host_to_host : Clock::device,
           .make = transfers ? make_job<true> : make_job<false>},
          {{compile_own(file, "", target), block_size}}};
}

std::vector<Trial> design_2019_trials(const std::vector<Stage>& stages, const Machine& machine,
                                      const Sweep& sweep) {
  if (stages.empty() || stages.front().lab == stages.back().lab) return {};
  const bool has_photo =
      sweep.scenes.empty() ? sweep.images.empty() : std::ranges::count(sweep.scenes, "photo") > 0;
  if (!has_photo) return {};
  const Kind& kind = find_kind("equalize");
  std::vector<Trial> subjects{{"peer/2019_cpu", &kind, cpu_scenario(kind)}};
  if (machine.on_gpu()) {
    for (const bool transfers : {false, true})
      subjects.push_back(design_2019_trial(machine.target, kOwnBlockSize, transfers));
    for (const unsigned block_size : kBlockSizes) {
      Trial& trial = subjects.emplace_back(design_2019_trial(machine.target, block_size, false));
      trial.subject = "peer/2019_blocks";
      trial.block_size = block_size;
    }
  }
  std::vector<Trial> trials;
  for (const Size size : kSizesOf2019) {
    if (!sweep.sizes.empty() && std::ranges::count(sweep.sizes, size) == 0) continue;
    for (Trial trial : subjects) {
      trial.input = {.size = size, .scene = "photo", .seed = sweep.seed};
      trial.runs = kRuns;
      trials.push_back(std::move(trial));
    }
  }
  return trials;
}

}  // namespace histeq
