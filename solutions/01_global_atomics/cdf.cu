// The CPU's loop on one GPU thread: slow, but the histogram never leaves the device.
// Flaw: every step waits for memory while all other lanes idle.
#include <histeq/lab.cuh>

__global__ void running_sum(const std::uint32_t* bins, unsigned count, std::uint32_t* sums) {
  std::uint32_t sum = 0;
  for (unsigned i = 0; i < count; ++i) {
    sum += bins[i];
    sums[i] = sum;
  }
}

void cdf(const std::uint32_t* bins, unsigned count, std::uint32_t* sums, histeq::Launch launch) {
  running_sum<<<1, 1, 0, launch.stream>>>(bins, count, sums);
  HISTEQ_CHECK(cudaGetLastError());
}
