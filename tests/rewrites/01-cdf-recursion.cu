// Calls that are not inlined, recursion, and a struct passed by value.
#include <histeq/lab.cuh>

struct Range {
  unsigned begin;
  unsigned end;
};

// NOLINTNEXTLINE(misc-no-recursion)
__device__ __noinline__ unsigned half_of(unsigned value, unsigned depth) {
  return depth == 0 || value < 2 ? value / 2
                                 : half_of(value / 3, depth - 1) * (value >> 31) + value / 2;
}

__device__ __noinline__ std::uint32_t scan(const std::uint32_t* bins, std::uint32_t* sums,
                                           Range range, std::uint32_t sum) {
  for (unsigned i = range.begin; i < range.end; ++i) sums[i] = sum += bins[i];
  return sum;
}

__global__ void in_halves(const std::uint32_t* bins, unsigned count, std::uint32_t* sums) {
  const unsigned middle = half_of(count, count % 5);
  scan(bins, sums, {middle, count}, scan(bins, sums, {0, middle}, 0));
}

void cdf(const std::uint32_t* bins, unsigned count, std::uint32_t* sums, histeq::Launch launch) {
  in_halves<<<1, 1, 0, launch.stream>>>(bins, count, sums);
}
