// Large cases, cheaply. A few blocks of each launch run on a blank image, on a device of a real
// GPU's size. Only if those suggest a fault is a case run in full, and only that run can fail a
// stage.
#include <fmt/format.h>

#include <algorithm>

#include "runner/check/stage_runner.hpp"

namespace histeq {
namespace {

constexpr const char* kLargeDevice = "h100";
constexpr unsigned kLargeMultiprocessors = 132;
constexpr const char* kBlankScene = "white";
// More white pixels than 16 bits can count, or 32 bits add the squares of.
constexpr std::size_t kOverflowingPixels = 66'100;

CallOptions sampled() {
  return {.verify_inputs = false, .verify_outputs = false, .simulation = {.depth = Depth::sampled}};
}

// The skipped blocks leave garbage, and whatever comes of that means nothing.
bool suggests_a_fault(const Failure& run) {
  const Observations& seen = run.seen();
  if (run.is_unchecked() || std::ranges::any_of(seen.findings, [](const Finding& finding) {
        return finding.type == FindingType::uninitialised_global;
      }))
    return false;
  return seen.launches.seem_too_small || run.outcome.reply.ending != Ending::returned;
}

// Whether so few blocks sum up a case that each one's sums could overflow.
bool may_overflow(const Job& job, const Case& input, std::uint64_t blocks) {
  const bool is_summed_up = job.buffers.back().data->size() < kOverflowingPixels;
  return is_summed_up && blocks * kOverflowingPixels <= input.total_pixels();
}

std::string note_on_grid(const Failure& run) {
  const std::uint64_t blocks = run.seen().launches.most_blocks;
  if (blocks < 2 || 2 * blocks > kLargeMultiprocessors || run.input.size.height == 1) return "";
  return fmt::format(
      "At {} its largest grid has {} blocks, which leaves most of an H100's {} multiprocessors "
      "idle. histeq::resident_grid gives a grid that fills the device.",
      to_string(run.input.size), blocks, kLargeMultiprocessors);
}

Case blank(Case input) {
  input.scene = kBlankScene;
  return input;
}

}  // namespace

bool is_large_case(const Kind& kind, const Case& input) {
  return input.total_pixels() > kind.profile_case.total_pixels() &&
         std::ranges::any_of(kind.large_cases, [&](const Case& large) {
           return large.size == input.size && large.repeat == input.repeat;
         });
}

std::optional<Failure> StageRunner::run_large_cases(const Runs& runs) {
  const std::vector<Case>& cases = kind_.large_cases;
  if (cases.empty()) return std::nullopt;
  WorkerOptions options = options_;
  options.simulated_device = kLargeDevice;
  StageRunner large(kind_, part_, options);
  std::map<std::string, Job> jobs;
  large.make_jobs_with([&](const Case& input) {
    if (!jobs.contains(input.name())) jobs[input.name()] = make_(input);
    return jobs.at(input.name());
  });
  const auto run = [&](Case input, unsigned block_size, const CallOptions& how) {
    input.seed = runs.seed;
    std::unique_ptr<Worker> worker = large.borrow();
    Failure made = large.call(*worker, input, block_size, how);
    if (made.outcome.reply.ending == Ending::returned) large.give_back(std::move(worker));
    return made;
  };
  const auto [least, most] = std::ranges::minmax(runs.blocks);
  // The smallest case that is worth running in full, if any is.
  const auto choose = [&, least = least](unsigned block_size) -> std::optional<Case> {
    const Failure sample = run(blank(cases.back()), block_size, sampled());
    if (block_size == runs.blocks.front()) habits_.narrow_grid = note_on_grid(sample);
    if (suggests_a_fault(sample)) {
      return *std::find_if(cases.begin(), cases.end() - 1, [&](const Case& smaller) {
        return suggests_a_fault(run(blank(smaller), block_size, sampled()));
      });
    }
    const auto found = std::ranges::find_if(cases, [&](const Case& input) {
      return may_overflow(jobs.at(sample.input.name()), input, sample.seen().launches.most_blocks);
    });
    return block_size == least && found != cases.end() ? std::optional(blank(*found))
                                                       : std::nullopt;
  };

  std::set<std::string> right_in_full;  // The samples misled, and would again.
  for (const unsigned block_size : std::set{least, runs.blocks.front(), most}) {
    const std::optional<Case> input = runs.only_case ? runs.only_case : choose(block_size);
    if (!input || (!runs.only_case && !right_in_full.insert(input->scene).second)) continue;
    Failure whole = run(*input, block_size, {.simulation = {.depth = Depth::unraced}});
    // A case that was run on the mere chance of an overflow must not hold up a verdict.
    const bool is_excused = whole.is_unchecked() && input->scene == kBlankScene && !runs.only_case;
    if (!whole.outcome.clean() && !is_excused) return whole;
  }
  return std::nullopt;
}

}  // namespace histeq
