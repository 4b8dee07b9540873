#include "runner/equalizers.hpp"

#include <algorithm>
#include <ranges>

#include "benchmarks/plan.hpp"
#include "common/base/errors.hpp"
#include "reference/pictures.hpp"
#include "runner/student_record.hpp"

namespace histeq {
namespace {

// A phone's photograph, which takes the simulator about a gigabyte.
constexpr std::size_t kMostSimulatedPhoto = 3 * kMostSimulatedPixels;

Case case_of(reference::PixelView pixels) {
  return {.size = {static_cast<unsigned>(pixels.size()), 1}, .image = share(to_bytes(pixels))};
}

Bytes run_stage(const Stage& stage, bool solution, const Job& job, const Machine& machine) {
  if (machine.backend == Backend::simulator &&
      job.buffers.back().data->size() > kMostSimulatedPhoto) {
    throw InputError("with no GPU, --mine takes up to {} megapixels",
                     kMostSimulatedPhoto / 1'000'000);
  }
  Worker worker({machine.backend, Seconds(600)});
  const Part part{compile_own(stage.file(solution), stage.kind, machine.target), stage.block};
  const Outcome outcome = worker.call(with_parts(job, {part}), {.verify_inputs = false});
  if (!outcome.clean())
    throw KitError("{} fails on this image: {}", stage.id(), outcome.describe());
  return to_bytes(worker.contents(job.buffers.size() - 1));
}

}  // namespace

reference::Pixels equalize_with_solution(reference::PixelView pixels, const Machine& machine) {
  const Stage fused = select_stage(read_course(), "08/fused");
  return run_stage(fused, true, find_kind(fused.kind).make(case_of(pixels)), machine);
}

const Stage* OwnStages::latest_passing(const Kind& kind) const {
  const auto found = std::find_if(all_.rbegin(), all_.rend(), [&](const Stage& stage) {
    return stage.kind == kind.name && passes(stage, machine_);
  });
  return found == all_.rend() ? nullptr : &*found;
}

// The job's inputs are the image's own, so its answer is worked out again.
Bytes OwnStages::run(const Kind& kind, const Stage* stage, Job job) {
  Bytes answer;
  kind.run_reference(job, answer);
  log_ +=
      fmt::format("  {:<10} {}\n", kind.name, stage != nullptr ? stage->id() : "the CPU reference");
  if (stage == nullptr) return answer;
  used_any_ = true;
  job.buffers.back().data = share(std::move(answer));
  return run_stage(*stage, false, job, machine_);
}

Bytes OwnStages::run_step(const char* kind_name, const Case& shape,
                          const std::vector<SharedBytes>& inputs) {
  const Kind& kind = find_kind(kind_name);
  Job job = kind.make(shape);
  for (std::size_t i = 0; i < inputs.size(); ++i) job.buffers[i].data = inputs[i];
  return run(kind, latest_passing(kind), std::move(job));
}

Image OwnStages::to_gray(Image image) {
  if (image.channels != 3 || image.bytes_per_sample != 1)
    return reference::to_gray(std::move(image));
  const Kind& kind = find_kind("gray");
  const Job job = make_gray_job(image.size, share(std::move(image.bytes)),
                                std::size_t{3} * image.size.width, image.size.width);
  return {image.size, 1, 1, run(kind, latest_passing(kind), job)};
}

reference::Pixels OwnStages::equalize(reference::PixelView pixels) {
  const Case image = case_of(pixels);
  const Kind& whole = find_kind("equalize");
  if (const Stage* stage = latest_passing(whole)) return run(whole, stage, whole.make(image));
  const Case levels{{kLevels, 1}};
  const SharedBytes bins = share(run_step("histogram", image, {}));
  const SharedBytes sums = share(run_step("cdf", levels, {bins}));
  const SharedBytes table = share(run_step("table", levels, {sums}));
  return run_step("apply", image, {image.image, table});
}

}  // namespace histeq
