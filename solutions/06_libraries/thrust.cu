// No kernels of our own. In the sorted pixels, the place where each level ends is its running sum.
// Flaw: a sort does far more than count, and every vector and every step allocates and waits.
#include <thrust/binary_search.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/gather.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/sort.h>
#include <thrust/tabulate.h>

#include <histeq/lab.cuh>

using histeq::kLevels;

struct NewLevel {
  const std::uint8_t* sorted;
  const std::uint32_t* sums;

  __device__ std::uint8_t operator()(std::size_t level) const {
    const std::uint32_t darkest = sums[sorted[0]];
    const std::uint32_t rest = sums[kLevels - 1] - darkest;
    if (rest == 0) return level;
    const std::uint32_t below = max(sums[level], darkest) - darkest;
    return __float2uint_rn(static_cast<float>(below) * (255.0f / static_cast<float>(rest)));
  }
};

void equalize(const std::uint8_t* pixels, std::size_t count, std::uint8_t* out,
              histeq::Launch launch) {
  const auto on_stream = thrust::cuda::par.on(launch.stream);
  thrust::device_vector<std::uint8_t> sorted(count);
  thrust::device_vector<std::uint32_t> sums(kLevels);
  thrust::device_vector<std::uint8_t> levels(kLevels);

  thrust::copy(on_stream, pixels, pixels + count, sorted.begin());
  thrust::sort(on_stream, sorted.begin(), sorted.end());
  const thrust::counting_iterator<unsigned> level(0);
  thrust::upper_bound(on_stream, sorted.begin(), sorted.end(), level, level + kLevels,
                      sums.begin());
  thrust::tabulate(on_stream, levels.begin(), levels.end(),
                   NewLevel{sorted.data().get(), sums.data().get()});
  thrust::gather(on_stream, pixels, pixels + count, levels.begin(), out);
}
