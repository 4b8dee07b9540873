// Equalizes four dull pixels in place, and prints 0 85 170 255.
#include <cstdio>
#include <histeq/histeq.hpp>

int main() try {
  histeq::Workspace workspace;
  std::uint8_t pixels[] = {100, 101, 102, 103};
  void* memory = nullptr;
  cudaMalloc(&memory, sizeof(pixels));
  cudaMemcpy(memory, pixels, sizeof(pixels), cudaMemcpyHostToDevice);

  const histeq::View<std::uint8_t> image{static_cast<std::uint8_t*>(memory), 2, 2};
  histeq::equalize(image, image, workspace);

  cudaMemcpy(pixels, memory, sizeof(pixels), cudaMemcpyDeviceToHost);
  cudaFree(memory);
  std::printf("%d %d %d %d\n", pixels[0], pixels[1], pixels[2], pixels[3]);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
