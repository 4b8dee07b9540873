// The plain way: every step in turn, with a barrier for the whole grid between them.
#include <cooperative_groups.h>

#include <histeq/lab.cuh>

struct Tables {
  std::uint32_t bins[256];
  std::uint8_t levels[256];
};

__global__ void all_steps(const std::uint8_t* pixels, std::size_t count, std::uint8_t* out,
                          Tables* tables) {
  const auto grid = cooperative_groups::this_grid();
  for (std::size_t i = grid.thread_rank(); i < 256; i += grid.size()) tables->bins[i] = 0;
  grid.sync();
  for (std::size_t i = grid.thread_rank(); i < count; i += grid.size())
    atomicAdd(&tables->bins[pixels[i]], 1);
  grid.sync();
  if (grid.thread_rank() == grid.size() - 1) {
    std::uint32_t darkest = 0;
    std::uint32_t sum = 0;
    for (unsigned level = 0; level < 256; ++level) {
      sum += tables->bins[level];
      if (darkest == 0) darkest = sum;
      const auto rest = static_cast<float>(count - darkest);
      tables->levels[level] =
          rest == 0 ? level : __float2int_rn(static_cast<float>(sum - darkest) * (255 / rest));
    }
  }
  grid.sync();
  for (std::size_t i = grid.thread_rank(); i < count; i += grid.size())
    out[i] = tables->levels[pixels[i]];
}

void equalize(const std::uint8_t* pixels, std::size_t count, std::uint8_t* out,
              histeq::Launch launch) {
  void* arguments[] = {&pixels, &count, &out, &launch.scratch};
  HISTEQ_CHECK(cudaLaunchCooperativeKernel(all_steps,
                                           histeq::resident_grid(all_steps, count, launch),
                                           launch.block_size, arguments, 0, launch.stream));
}
