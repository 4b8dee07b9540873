/// @file
/// Equalizes images where `--on` says, or where it is faster.
#pragma once

#include <atomic>
#include <mutex>

#include "runner/equalize/gpu.hpp"

namespace histeq {

/// Tells from the images so far whether the rest would repay the start of a GPU.
class Payback {
 public:
  /// For `images` in all, of which `lanes` are worked on at once.
  Payback(std::size_t images, unsigned lanes) : images_(images), lanes_(lanes) {}

  /// Counts an image that took the CPU `time`. `bytes` is 0 if the GPU could not have taken it.
  void record(std::size_t bytes, Seconds time);

  /// Whether the time that the GPU would save on the rest is more than it takes to start.
  [[nodiscard]] bool favours_gpu() const;

 private:
  std::size_t images_;
  unsigned lanes_;
  std::size_t done_ = 0;
  Seconds savings_{0};
};

/// Any thread may call it.
class Engine {
 public:
  /// `on` is `auto`, `gpu` or `cpu`. @throws InputError if that is a GPU and there is none.
  Engine(const std::string& on, tuned::Method method, Payback payback);

  /// Equalizes in place, with up to `threads`. @throws Error.
  void equalize(Image& image, unsigned threads);

  /// As in "on the CPU".
  [[nodiscard]] std::string where() const;

 private:
  void equalize_on_gpu(Image& image, unsigned threads);
  bool try_gpu(Image& image);

  tuned::Method method_;
  bool insists_on_gpu_;
  std::atomic<bool> may_use_gpu_;
  std::atomic<bool> gpu_pays_ = false;
  std::mutex payback_mutex_;
  Payback payback_;
  std::mutex gpu_mutex_;
  std::unique_ptr<Solutions> gpu_;
  std::size_t gpu_images_ = 0;
};

}  // namespace histeq
