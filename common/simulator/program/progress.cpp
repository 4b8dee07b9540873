#include "common/simulator/program/progress.hpp"

#include <fmt/core.h>

#include <thread>
#include <utility>

#include "common/base/terminal.hpp"

namespace histeq::simulator {

using std::chrono::seconds;

KernelProgress::KernelProgress(const std::atomic<std::uint64_t>& blocks_done)
    : blocks_done_(blocks_done) {
  std::thread([this] {
    for (;; std::this_thread::sleep_for(seconds(1))) show();
  }).detach();
}

void KernelProgress::begin(std::string kernel, std::uint64_t blocks) {
  const std::scoped_lock lock(mutex_);
  kernel_ = std::move(kernel);
  blocks_ = blocks;
  start_ = Clock::now();
  due_ = start_ + seconds(progress_is_live() ? 2 : 10);
}

void KernelProgress::end() {
  const std::scoped_lock lock(mutex_);
  kernel_.clear();
  if (std::exchange(is_on_screen_, false)) std::fputs(kClearLine, stderr);
}

void KernelProgress::show() {
  const std::scoped_lock lock(mutex_);
  const Clock::time_point now = Clock::now();
  if (kernel_.empty() || now < due_) return;
  const std::string line = fmt::format("histeq: `{:.24}` has finished {} of {} blocks in {} s",
                                       kernel_, with_commas(blocks_done_), with_commas(blocks_),
                                       std::chrono::duration_cast<seconds>(now - start_).count());
  is_on_screen_ = progress_is_live();
  std::fputs((is_on_screen_ ? kClearLine + line : line + "\n").c_str(), stderr);
  if (!is_on_screen_) due_ = now + seconds(10);
}

}  // namespace histeq::simulator
