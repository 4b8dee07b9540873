#include "reference/edges/opencv_peer.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <cmath>

#include "common/base/errors.hpp"
#include "common/base/kit.hpp"
#include "common/base/parallel.hpp"

namespace histeq {
namespace {

constexpr double kLeastSamples = 3;
constexpr double kMostSamples = 101;
constexpr double kBudgetMicroseconds = 100'000;

fs::path module_path() { return kit::programs() / "histeq-opencv.so"; }

}  // namespace

bool has_opencv() { return fs::exists(module_path()); }

std::unique_ptr<OpenCvChain> open_opencv(Size size, const Bytes& rgb, Search search) {
  void* module = dlopen(module_path().c_str(), RTLD_NOW | RTLD_LOCAL);
  if (module == nullptr) throw KitError("OpenCV does not load: {}", dlerror());
  const auto open = reinterpret_cast<decltype(&histeq_opencv)>(dlsym(module, "histeq_opencv"));
  return std::unique_ptr<OpenCvChain>(open(size, rgb.data(), search, usable_cores()));
}

Repeatable time_opencv(Size size, const std::vector<Job>& chain, std::optional<std::size_t> link) {
  const std::shared_ptr<OpenCvChain> peer =
      open_opencv(size, *chain[kGrayLink].buffers[0].data, Search::usual(size));
  for (std::size_t before = 0; before < std::min<std::size_t>(link.value_or(0), kLinesLink);
       ++before)
    peer->run(before);
  const auto time_once = [=](bool is_last) {
    const double time = microseconds_of([&] { link ? peer->run(*link) : peer->run_all(); });
    for (std::size_t each = 0; is_last && each < kCirclesLink; ++each) {
      if (link.value_or(each) == each && peer->output(each) != *chain[each].buffers.back().data)
        throw InputError("this OpenCV's {} differs from the reference", kChainKinds.at(each));
    }
    return time;
  };
  // Its threads start and its outputs are allocated, which slows a short run down.
  double first = time_once(true);
  if (first < kBudgetMicroseconds) first = time_once(false);
  return {static_cast<unsigned>(
              std::clamp(std::ceil(kBudgetMicroseconds / first), kLeastSamples, kMostSamples)),
          time_once};
}

}  // namespace histeq
