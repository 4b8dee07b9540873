#include "runner/equalize/own_stages.hpp"

#include <algorithm>

#include "benchmarks/plan.hpp"
#include "common/base/errors.hpp"
#include "common/base/parallel.hpp"
#include "reference/clahe/kinds.hpp"
#include "runner/check/student_record.hpp"
#include "runner/equalize/gpu.hpp"

namespace histeq {
namespace {

// A phone's photograph, which takes the simulator about a gigabyte.
constexpr std::size_t kMostSimulatedPhoto = 3 * kMostSimulatedPixels;

}  // namespace

const Stage* OwnStages::latest_passing(const char* kind) {
  if (const auto known = latest_.find(kind); known != latest_.end()) return known->second;
  const auto found = std::find_if(all_.rbegin(), all_.rend(), [&](const Stage& stage) {
    return stage.kind == kind && passes(stage, machine_);
  });
  return latest_[kind] = found == all_.rend() ? nullptr : &*found;
}

// The job's inputs are the image's own, so its answer is worked out again.
Bytes OwnStages::run(const char* kind, Job job) {
  const Kind& contract = find_kind(kind);
  Bytes answer;
  (contract.run_tuned != nullptr ? contract.run_tuned : contract.run_reference)(job, answer);
  const Stage* stage = latest_passing(kind);
  const std::string line =
      fmt::format("  {:<10} {}\n", kind, stage != nullptr ? stage->id() : "the CPU reference");
  if (log_.find(line) == std::string::npos) log_ += line;
  if (stage == nullptr) return answer;
  used_any_ = true;
  job.buffers.back().data = share(std::move(answer));
  Worker worker({machine_.backend, Seconds(600)});
  const Part part{compile_own(stage->file(false), kind, machine_.target), stage->block};
  const Outcome outcome = worker.call(with_parts(job, {part}), {.verify_inputs = false});
  if (!outcome.clean())
    throw KitError("{} fails on this image: {}", stage->id(), outcome.describe());
  return to_bytes(worker.contents(job.buffers.size() - 1));
}

Bytes OwnStages::run_step(const char* kind, const Case& shape,
                          const std::vector<SharedBytes>& inputs) {
  Job job = find_kind(kind).make(shape);
  for (std::size_t i = 0; i < inputs.size(); ++i) job.buffers[i].data = inputs[i];
  return run(kind, std::move(job));
}

Image OwnStages::to_gray(Image image) {
  if (image.pixel_bytes() != 3) return tuned::to_gray(std::move(image), usable_cores());
  const std::size_t width = image.size.width;
  return {image.size, 1, 1,
          run("gray", make_gray_job(image.size, share(std::move(image.bytes)), 3 * width, width))};
}

Bytes OwnStages::equalize_levels(const Image& levels) {
  const SharedBytes pixels = share(levels.bytes);
  if (levels.bytes_per_sample == 2) return run("equalize_deep", image_job(pixels, 1, 2));
  if (latest_passing("equalize") != nullptr) return run("equalize", image_job(pixels));
  const Case image{.size = {static_cast<unsigned>(pixels->size()), 1}, .image = pixels};
  const Case each_level{{kLevels, 1}};
  const SharedBytes bins = share(run_step("histogram", image, {}));
  const SharedBytes sums = share(run_step("cdf", each_level, {bins}));
  const SharedBytes table = share(run_step("table", each_level, {sums}));
  return run_step("apply", image, {pixels, table});
}

// The job's two steps are run apart, because the student may have only one of them.
Bytes OwnStages::equalize_locally(const Image& levels, reference::PixelView visible,
                                  const reference::Clahe& options) {
  if (levels.bytes_per_sample == 2)
    throw InputError("the CLAHE kernels take 8 bits a sample, and the CPU takes 16");
  const SharedBytes pixels = share(levels.bytes);
  const Job both = clahe_image_job(levels.size, options, pixels);
  Job tiles{{both.buffers[0], both.buffers[1]}, {both.steps[0]}};
  tiles.buffers[1].role = Role::output;
  // A stage for the tiles counts every pixel.
  Bytes tables = visible.empty() ? run("clahe_tiles", tiles)
                                 : tuned::cut_out_tables(levels, visible, options, usable_cores());
  return run("clahe_blend", blend_job(both, share(std::move(tables))));
}

void OwnStages::equalize(Image& image, bool gray, const tuned::Method& method) {
  if (machine_.backend == Backend::simulator && image.size.pixels() > kMostSimulatedPhoto) {
    throw InputError("with no GPU, --mine takes up to {} megapixels",
                     kMostSimulatedPhoto / 1'000'000);
  }
  used_any_ = false;
  if (gray) image = to_gray(std::move(image));
  if (!method && image.pixel_bytes() == 3 && latest_passing("equalize_colour") != nullptr) {
    image.bytes = run("equalize_colour", image_job(share(std::move(image.bytes)), 3));
    return;
  }
  tuned::equalize_brightness(
      image, method, usable_cores(), [&](Image& levels, reference::PixelView visible) {
        levels.bytes =
            method ? equalize_locally(levels, visible, *method) : equalize_levels(levels);
        if (used_any_) return;
        const auto first = [](const char* kind) {
          return stages_of_kind(read_course(), kind).front();
        };
        throw InputError(
            "--mine needs a stage that passes and fits this image; {}",
            !visible.empty() ? first("clahe_blend").short_id() + " takes transparent pixels"
            : method         ? "lab " + first("clahe_blend").lab_number() + " has the two steps"
            : image.bytes_per_sample == 2
                ? first("equalize_deep").short_id() + " takes 16 bits"
                : "lab " + first("cdf").lab_number() + " has the four steps");
      });
}

std::string OwnStages::where() const { return machine_.where() + ", by:\n" + log_; }

}  // namespace histeq
