#include "benchmarks/case_studies/opencv_peer.hpp"

#include <dlfcn.h>

#include <chrono>
#include <numeric>

#include "common/base/errors.hpp"
#include "common/base/kit.hpp"
#include "common/base/parallel.hpp"

namespace histeq {
namespace {

constexpr std::size_t kLeastSamples = 3;
constexpr std::size_t kMostSamples = 101;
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

std::vector<double> time_opencv(Size size, const std::vector<Job>& chain,
                                std::optional<std::size_t> link) {
  const auto peer = open_opencv(size, *chain[kGrayLink].buffers[0].data, Search::usual(size));
  for (std::size_t before = 0; before < std::min(link.value_or(0), kLinesLink); ++before)
    peer->run(before);
  const auto run = [&] { link ? peer->run(*link) : peer->run_all(); };
  run();  // Its threads start, and its outputs are allocated.
  std::vector<double> samples;
  while (samples.size() < kLeastSamples ||
         (samples.size() < kMostSamples &&
          std::reduce(samples.begin(), samples.end()) < kBudgetMicroseconds)) {
    const auto start = std::chrono::steady_clock::now();
    run();
    samples.push_back(
        std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start)
            .count());
  }
  for (std::size_t each = 0; each < kCirclesLink; ++each) {
    if (link.value_or(each) == each && peer->output(each) != *chain[each].buffers.back().data)
      throw InputError("this OpenCV's {} differs from the reference", kChainKinds.at(each));
  }
  return samples;
}

}  // namespace histeq
