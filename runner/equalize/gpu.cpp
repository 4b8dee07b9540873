#include "runner/equalize/gpu.hpp"

#include "common/base/errors.hpp"
#include "reference/kinds/image_jobs.hpp"

namespace histeq {

bool Solutions::take_whole(const Image& image, const tuned::Method& method) {
  if (method) return image.pixel_bytes() == 1;
  return image.channels == 1 || image.pixel_bytes() == 3;
}

Part Solutions::part(const char* stage_name) {
  if (const auto found = parts_.find(stage_name); found != parts_.end()) return found->second;
  const Stage stage = select_stage(read_course(), stage_name);
  const Part part{compile_own(stage.file(true), stage.kind, machine_.target), stage.block};
  return parts_[stage_name] = part;
}

void Solutions::equalize(Image& image, const tuned::Method& method, const SharedBytes& answer) {
  // The bytes are lent to the job, and come back however it ends.
  const auto pixels = std::make_shared<Bytes>(std::move(image.bytes));
  const auto give_back = [&](Bytes* lent) { image.bytes = std::move(*lent); };
  const std::unique_ptr<Bytes, decltype(give_back)> loan(pixels.get(), give_back);
  const SharedBytes out = answer ? answer : pixels;
  Job job;
  if (method) {
    job = with_parts(clahe_image_job(image.size, *method, pixels, out),
                     {part("09/tiles"), part("09/blend")});
  } else if (image.channels == 3) {
    job = with_parts(colour_image_job(pixels, out), {part("08/colour")});
  } else if (image.bytes_per_sample == 2) {
    job = with_parts(deep_image_job(pixels, out), {part("08/deep")});
  } else {
    job = with_parts(gray_image_job(pixels, out), {part("08/fused")});
  }
  if (!worker_) worker_.emplace(WorkerOptions{machine_.backend, Seconds(600)});
  const Outcome outcome =
      worker_->call(job, {.verify_inputs = false, .verify_outputs = answer != nullptr});
  if (!outcome.clean()) {
    worker_.reset();
    throw KitError("the kernels failed: {}", outcome.describe());
  }
  std::ranges::copy(worker_->contents(job.buffers.size() - 1), pixels->begin());
}

}  // namespace histeq
