// on_chip.cu, tuned. The later stages reuse its parts, so they stand in headers:
//
//   fused_kernel.cuh  the kernel and its launch: start here
//   histograms.cuh    a block's counts, the grid's counts (which are also the barrier), the table
//   share.cuh         a block's part of the image, and the ring that keeps it on the chip
//   row.cuh           where the vectors and the edge pixels lie
#include <histeq/lab.cuh>

#include "fused_kernel.cuh"

void equalize(const std::uint8_t* pixels, std::size_t count, std::uint8_t* out,
              histeq::Launch launch) {
  with_row<1>({pixels, out}, count, [&](auto row) { launch_fused<GrayPixel>(row, launch); });
}
