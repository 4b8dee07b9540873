// The whole equalizer in one launch. The later stages reuse its parts, so they stand in headers:
//
//   on_chip.cuh         the kernel: start here
//   share.cuh           a block's part of the image, and gray_pixel.cuh what it does with it
//   lane_bins.cuh       a block's counts
//   grid_histogram.cuh  everyone's counts, which are also the barrier
//   level_table.cuh     the scan and the table, in one warp
//   vector_ring.cuh     keeps vectors on the chip, and singles.cuh the pixels that are left over
//   layout.cuh          finds both in memory, with loads.cuh and divisor.cuh
#include <histeq/lab.cuh>

#include "gray_pixel.cuh"
#include "on_chip.cuh"

void equalize(const std::uint8_t* pixels, std::size_t count, std::uint8_t* out,
              histeq::Launch launch) {
  with_layout<1>({pixels, out, static_cast<unsigned>(count)},
                 [&](auto layout) { launch_on_chip<GrayPixel>(layout, launch); });
}
