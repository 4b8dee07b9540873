// A long way round, through libdevice and an array that cannot live in registers.
#include <histeq/lab.cuh>

__global__ void look_up(const std::uint8_t* pixels, std::size_t count, const std::uint8_t* levels,
                        std::uint8_t* out) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i >= count) return;
  const double level = levels[pixels[i]];
  if (i > 1000) {
    out[i] = static_cast<std::uint8_t>(level);
    return;
  }
  const auto single = static_cast<float>(level);
  const double far = level * 1e9;
  const double ways[] = {exp(log(level + 1)) - 1,
                         pow(cbrt(level), 3.0),
                         level * (sin(far) * sin(far) + cos(far) * cos(far)),
                         sqrt(level * level),
                         256 * asinf(sinf(single / 256)),
                         powf(2, log2f(single + 1)) - 1,
                         fmodf(single + 512, 256)};
  out[i] = lround(ways[i % 7]);
}

void apply(const std::uint8_t* pixels, std::size_t count, const std::uint8_t* levels,
           std::uint8_t* out, histeq::Launch launch) {
  look_up<<<histeq::blocks_for(count, 128), 128, 0, launch.stream>>>(pixels, count, levels, out);
}
