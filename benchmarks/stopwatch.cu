// Device time between two events, from a cold L2, with the host's launch gaps kept out.
#include <dlfcn.h>

#include <algorithm>
#include <histeq/lab.cuh>

#include "../common/worker/stopwatch.hpp"

namespace {

// A stage that synchronizes waits for the hold, so the hold has to end by itself.
constexpr long long kLongestHoldCycles = 2'000'000;

// Reading leaves L2 full of clean lines. Writing would leave dirty ones, and the work would be
// charged for putting them away.
__global__ void evict(const uint4* zeros, std::size_t count, unsigned* never_written) {
  const std::size_t stride = std::size_t{gridDim.x} * blockDim.x;
  unsigned seen = 0;
  for (std::size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += stride) {
    const uint4 vector = zeros[i];
    seen |= vector.x | vector.y | vector.z | vector.w;
  }
  if (seen != 0) *never_written = seen;
}

__global__ void hold(const volatile std::uint8_t* queued) {
  const long long start = clock64();
  while (*queued == 0 && clock64() - start < kLongestHoldCycles) {
  }
}

int device_attribute(cudaDeviceAttr attribute) {
  int value = 0;
  HISTEQ_CHECK(cudaDeviceGetAttribute(&value, attribute, 0));
  return value;
}

// cuCtxWaitEvent or cuCtxRecordEvent, which act on all streams of the current context. They come
// from the driver by name, since the runtime has no twin of them and older toolkits no declaration.
void on_every_stream(const char* name, cudaEvent_t event) {
  static void* const driver = dlopen("libcuda.so.1", RTLD_NOW);
  void* context = nullptr;
  reinterpret_cast<int (*)(void**)>(dlsym(driver, "cuCtxGetCurrent"))(&context);
  const auto function = reinterpret_cast<int (*)(void*, cudaEvent_t)>(dlsym(driver, name));
  histeq::detail::check(static_cast<cudaError_t>(function(context, event)), name, "", 0);
}

class Stopwatch {
 public:
  Stopwatch() { HISTEQ_CHECK(cudaMemset(zeros_.get(), 0, evicting_bytes_)); }

  double time(histeq::Timed& work, cudaStream_t stream, bool every_stream) {
    volatile std::uint8_t* queued = queued_.get();
    *queued = 0;
    work.prepare();
    evict<<<evicting_blocks_, 256, 0, stream>>>(reinterpret_cast<const uint4*>(zeros_.get()),
                                                evicting_bytes_ / sizeof(uint4),
                                                reinterpret_cast<unsigned*>(zeros_.get()));
    hold<<<1, 1, 0, stream>>>(queued);
    HISTEQ_CHECK(cudaEventRecord(start_.get(), stream));
    if (every_stream) on_every_stream("cuCtxWaitEvent", start_.get());
    work.run();
    HISTEQ_CHECK(cudaEventRecord(stop_.get(), stream));
    // Without the plain event ahead of it, this one comes a microsecond late at random.
    if (every_stream) on_every_stream("cuCtxRecordEvent", all_done_.get());
    *queued = 1;
    // If the context had gone idle by then, the event for all streams has no new time of its own.
    return std::max(microseconds_until(stop_), every_stream ? microseconds_until(all_done_) : 0.0);
  }

 private:
  [[nodiscard]] double microseconds_until(const histeq::Event& event) const {
    HISTEQ_CHECK(cudaEventSynchronize(event.get()));
    float milliseconds = 0;
    HISTEQ_CHECK(cudaEventElapsedTime(&milliseconds, start_.get(), event.get()));
    return 1000.0 * milliseconds;
  }

  std::size_t evicting_bytes_ = std::size_t{3} * device_attribute(cudaDevAttrL2CacheSize);
  unsigned evicting_blocks_ = 8 * device_attribute(cudaDevAttrMultiProcessorCount);
  histeq::DeviceBytes zeros_ = histeq::device_bytes(evicting_bytes_);
  histeq::PinnedBytes queued_ = histeq::pinned_bytes(1);
  histeq::Event start_ = histeq::new_event();
  histeq::Event stop_ = histeq::new_event();
  histeq::Event all_done_ = histeq::new_event();
};

}  // namespace

extern "C" __attribute__((visibility("default"))) double histeq_time(histeq::Timed& work,
                                                                     cudaStream_t stream,
                                                                     bool every_stream) {
  static Stopwatch stopwatch;
  return stopwatch.time(work, stream, every_stream);
}
