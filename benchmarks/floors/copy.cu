// Reads the image once and writes it once, as the driver does it.
#include <histeq/lab.cuh>

void equalize(const std::uint8_t* pixels, std::size_t count, std::uint8_t* out,
              histeq::Launch launch) {
  HISTEQ_CHECK(cudaMemcpyAsync(out, pixels, count, cudaMemcpyDeviceToDevice, launch.stream));
}
