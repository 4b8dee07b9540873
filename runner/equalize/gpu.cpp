#include "runner/equalize/gpu.hpp"

#include "common/base/errors.hpp"
#include "reference/clahe/kinds.hpp"

namespace histeq {

Job blend_job(const Job& clahe, SharedBytes tables) {
  Job blend{clahe.buffers, {clahe.steps[1]}};
  blend.buffers[1] = {"tables", Role::input, std::move(tables)};
  return blend;
}

bool Solutions::take_whole(const Image& image, const tuned::Method& method) {
  if (method) return image.pixel_bytes() == 1;
  return image.channels == 1 || image.pixel_bytes() == 3;
}

// The course's last stage of a kind is its fastest.
Part Solutions::part(const char* kind) {
  if (const auto found = parts_.find(kind); found != parts_.end()) return found->second;
  const Stage stage = stages_of_kind(read_course(), kind).back();
  const Part part{compile_own(stage.file(true), stage.kind, machine_.target), stage.block};
  return parts_[kind] = part;
}

Job Solutions::job_for(const Image& image, const SharedBytes& pixels, const tuned::Method& method,
                       const SharedBytes& tables) {
  if (method) {
    const Job both = clahe_image_job(image.size, *method, pixels);
    return tables ? with_parts(blend_job(both, tables), {part("clahe_blend")})
                  : with_parts(both, {part("clahe_tiles"), part("clahe_blend")});
  }
  const char* kind = image.channels == 3           ? "equalize_colour"
                     : image.bytes_per_sample == 2 ? "equalize_deep"
                                                   : "equalize";
  return with_parts(image_job(pixels, image.channels, image.bytes_per_sample), {part(kind)});
}

void Solutions::run(Image& image, const tuned::Method& method, const SharedBytes& tables) {
  // The bytes are lent to the job, and come back however it ends.
  const auto pixels = std::make_shared<Bytes>(std::move(image.bytes));
  const auto give_back = [&](Bytes* lent) { image.bytes = std::move(*lent); };
  const std::unique_ptr<Bytes, decltype(give_back)> loan(pixels.get(), give_back);
  const Job job = job_for(image, pixels, method, tables);
  if (!worker_) worker_.emplace(WorkerOptions{machine_.backend, Seconds(600)});
  const Outcome outcome = worker_->call(job, {.verify_inputs = false, .verify_outputs = false});
  if (!outcome.clean()) {
    worker_.reset();
    throw KitError("the kernels failed: {}", outcome.describe());
  }
  std::ranges::copy(worker_->contents(job.buffers.size() - 1), pixels->begin());
}

void Solutions::equalize(Image& image, const tuned::Method& method, unsigned threads) {
  if (method && image.bytes_per_sample == 2)
    throw InputError("the CLAHE kernels take 8 bits a sample, and the CPU takes 16");
  if (take_whole(image, method)) return run(image, method);
  tuned::equalize_brightness(
      image, method, threads, [&](Image& levels, reference::PixelView visible) {
        if (visible.empty()) return run(levels, method);
        // The kernel for the tiles counts every pixel.
        run(levels, method, share(tuned::cut_out_tables(levels, visible, *method, threads)));
      });
}

}  // namespace histeq
