#include "runner/equalize/engine.hpp"

#include "common/base/errors.hpp"
#include "runner/commands/commands.hpp"

namespace histeq {
namespace {

// Measured on an H100's host. Nearly all of a byte's time is its copies: to the worker, over the
// bus, and back. The start is finding the GPU, making a context, and a first run of nvcc.
constexpr Seconds kGpuByte{0.5e-9};
constexpr Seconds kGpuImage{300e-6};
constexpr Seconds kGpuStart{5};
// Fewer images than this say little about the rest.
constexpr std::size_t kLeastSample = 8;

}  // namespace

void Payback::record(std::size_t bytes, Seconds time) {
  ++done_;
  if (bytes != 0) savings_ += time - kGpuImage - kGpuByte * bytes;
}

bool Payback::favours_gpu() const {
  return done_ >= kLeastSample && savings_ / done_ * (images_ - done_) / lanes_ > kGpuStart;
}

Engine::Engine(const std::string& on, tuned::Method method, Payback payback)
    : method_(method), insists_on_gpu_(on == "gpu"), may_use_gpu_(on == "auto"), payback_(payback) {
  if (insists_on_gpu_) gpu_ = std::make_unique<Solutions>(choose_machine(on));
}

void Engine::equalize_on_gpu(Image& image, unsigned threads) {
  Image answer = image;
  tuned::equalize_image(answer, method_, threads);
  const std::scoped_lock lock(gpu_mutex_);
  gpu_->equalize(image, method_, threads);
  if (image.bytes != answer.bytes) throw KitError("the kernels' result is not the CPU's");
}

// No image waits for the GPU, and whatever goes wrong there leaves the rest to the CPU.
bool Engine::try_gpu(Image& image) {
  const std::unique_lock lock(gpu_mutex_, std::try_to_lock);
  if (!lock || !may_use_gpu_) return false;
  try {
    if (!gpu_) gpu_ = std::make_unique<Solutions>(choose_machine("gpu"));
    gpu_->equalize(image, method_, 1);
    ++gpu_images_;
  } catch (const std::exception&) {
    may_use_gpu_ = false;
  }
  return may_use_gpu_;
}

void Engine::equalize(Image& image, unsigned threads) {
  if (insists_on_gpu_) return equalize_on_gpu(image, threads);
  const bool suits_gpu = Solutions::take_whole(image, method_);
  if (suits_gpu && gpu_pays_ && try_gpu(image)) return;
  const Seconds time(1e-6 *
                     microseconds_of([&] { tuned::equalize_image(image, method_, threads); }));
  const std::scoped_lock lock(payback_mutex_);
  payback_.record(suits_gpu ? image.bytes.size() : 0, time);
  if (payback_.favours_gpu()) gpu_pays_ = true;
}

std::string Engine::where() const {
  if (insists_on_gpu_) return gpu_->machine().where();
  if (gpu_images_ == 0) return "on the CPU";
  return fmt::format("on {} ({}) and the CPU", gpu_->machine().gpu.name, gpu_images_);
}

}  // namespace histeq
