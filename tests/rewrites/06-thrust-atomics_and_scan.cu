// Counts with atomics in a for_each, scans, and reads two sums back to the host.
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/extrema.h>
#include <thrust/for_each.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/transform.h>

#include <histeq/lab.cuh>

void equalize(const std::uint8_t* pixels, std::size_t count, std::uint8_t* out,
              histeq::Launch /*launch*/) {
  thrust::device_vector<unsigned> sums(256, 0);
  unsigned* bins = thrust::raw_pointer_cast(sums.data());
  thrust::for_each(thrust::device, pixels, pixels + count,
                   [=] __device__(std::uint8_t pixel) { atomicAdd(bins + pixel, 1); });
  const unsigned total = thrust::reduce(sums.begin(), sums.end());
  thrust::inclusive_scan(sums.begin(), sums.end(), sums.begin());
  const auto first = thrust::device_pointer_cast(pixels);
  const unsigned darkest = sums[*thrust::min_element(first, first + count)];
  const auto rest = static_cast<float>(total - darkest);
  thrust::transform(
      thrust::device, pixels, pixels + count, out,
      [=] __host__ __device__(std::uint8_t pixel) -> std::uint8_t {
        return rest == 0 ? pixel : lrintf(static_cast<float>(bins[pixel] - darkest) * (255 / rest));
      });
}
