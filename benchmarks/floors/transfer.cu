// Copies buffers to the device or from it, as a step before or after a job's stages. Its words are
// those of common/kind/trips.cpp: a direction, whether to pin, a number of buffers, and
// for each its host address, its device address and its size.
#include <histeq/lab.cuh>
#include <vector>

extern "C" __attribute__((visibility("default"))) void histeq_entry(const std::uintptr_t* words,
                                                                    const histeq::Launch& launch) {
  const bool is_download = words[0] != 0;
  const bool is_pinned = words[1] != 0;
  auto& pins = histeq::keep<std::vector<histeq::Pin>>(launch);
  for (std::size_t i = 0; i < words[2]; ++i) {
    auto* host = reinterpret_cast<void*>(words[3 + 3 * i]);
    auto* device = reinterpret_cast<void*>(words[4 + 3 * i]);
    const std::size_t bytes = words[5 + 3 * i];
    if (is_pinned && pins.size() == i) pins.push_back(histeq::pin(host, bytes));
    HISTEQ_CHECK(cudaMemcpyAsync(is_download ? host : device, is_download ? device : host, bytes,
                                 cudaMemcpyDefault, launch.stream));
  }
  if (is_download) HISTEQ_CHECK(cudaDeviceSynchronize());
}
