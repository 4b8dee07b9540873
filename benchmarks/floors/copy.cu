// Reads the image once and writes it once, as the driver does it.
#include <histeq/lab.cuh>

void move_bytes(const std::uint8_t* pixels, std::size_t count, std::uint8_t* out,
                histeq::Launch launch) {
  HISTEQ_CHECK(cudaMemcpyAsync(out, pixels, count, cudaMemcpyDeviceToDevice, launch.stream));
}

#define HISTEQ_FUNCTION move_bytes
#include <histeq/entry.cuh>
