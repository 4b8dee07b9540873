// Hysteresis spreads one step a launch between two images, until a flag says that nothing changed.
#include <histeq/lab.cuh>
#include <utility>

__global__ void mark(histeq::ClampedImage image, std::uint8_t* marks) {
  __shared__ int m[18][18];
  const int left = blockIdx.x * 16 - 1;
  const int top = blockIdx.y * 16 - 1;
  for (int i = threadIdx.x; i < 18 * 18; i += blockDim.x) {
    const auto [dx, dy] = image.gradient(left + i % 18, top + i / 18);
    m[i / 18][i % 18] = image.has(left + i % 18, top + i / 18) ? abs(dx) + abs(dy) : 0;
  }
  __syncthreads();
  for (int i = threadIdx.x; i < 16 * 16; i += blockDim.x) {
    const int x = i % 16 + 1;
    const int y = i / 16 + 1;
    if (!image.has(left + x, top + y)) continue;
    const auto [dx, dy] = image.gradient(left + x, top + y);
    const int own = m[y][x];
    const int side = (dx ^ dy) < 0 ? -1 : 1;
    bool kept = own > m[y - 1][x - side] && own > m[y + 1][x + side];
    if (abs(dy) << 15 < 13573 * abs(dx)) kept = own > m[y][x - 1] && own >= m[y][x + 1];
    if (abs(dy) << 15 > 79109 * abs(dx)) kept = own > m[y - 1][x] && own >= m[y + 1][x];
    const int level = own > 100 ? 255 : 1;
    marks[(top + y) * image.width + left + x] = kept && own > 50 ? level : 0;
  }
}

__global__ void spread(histeq::ClampedImage before, std::uint8_t* after, int* changed) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= before.width * before.height) return;
  int level = before.pixels[i];
  for (int k = 0; k < 9 && level == 1; ++k) {
    if (before.at(i % before.width + k % 3 - 1, i / before.width + k / 3 - 1) != 255) continue;
    level = 255;
    *changed = 1;
  }
  after[i] = level;
}

__global__ void drop_weak(std::uint8_t* edges, unsigned count) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count && edges[i] == 1) edges[i] = 0;
}

void canny(const std::uint8_t* pixels, unsigned width, unsigned height, std::uint8_t* edges,
           histeq::Launch launch) {
  auto* flag = static_cast<int*>(launch.scratch);
  std::uint8_t* before = edges;
  auto* after = reinterpret_cast<std::uint8_t*>(flag + 1);
  const unsigned blocks = histeq::blocks_for(width * height, launch.block_size);
  mark<<<dim3((width + 15) / 16, (height + 15) / 16), launch.block_size>>>({pixels, width, height},
                                                                           edges);
  for (int changed = 1; changed != 0; std::swap(before, after)) {
    cudaMemset(flag, 0, sizeof(int));
    spread<<<blocks, launch.block_size>>>({before, width, height}, after, flag);
    cudaMemcpy(&changed, flag, sizeof(int), cudaMemcpyDeviceToHost);
  }
  drop_weak<<<blocks, launch.block_size>>>(edges, width * height);
}
