// A byte at a time, in tiles of 16 x 16.
#include <histeq/lab.cuh>

__device__ int reflect(int i, int n) {
  if (i < 0) i = -i;
  if (i >= n) i = 2 * n - 2 - i;
  return max(i, 0);
}

__global__ void smooth(const std::uint8_t* pixels, int width, int height, std::uint8_t* out) {
  __shared__ int tile[18][18];
  const int left = blockIdx.x * 16;
  const int top = blockIdx.y * 16;
  for (int i = threadIdx.x; i < 18 * 18; i += blockDim.x) {
    tile[i / 18][i % 18] =
        pixels[reflect(top + i / 18 - 1, height) * width + reflect(left + i % 18 - 1, width)];
  }
  __syncthreads();
  for (int i = threadIdx.x; i < 16 * 16; i += blockDim.x) {
    const int x = i % 16;
    const int y = i / 16;
    int sum = 8;
    for (int k = 0; k < 9; ++k)
      sum += tile[y + k / 3][x + k % 3] * (k / 3 == 1 ? 2 : 1) * (k % 3 == 1 ? 2 : 1);
    if (left + x < width && top + y < height) out[(top + y) * width + left + x] = sum / 16;
  }
}

void blur(const std::uint8_t* pixels, unsigned width, unsigned height, std::uint8_t* out,
          histeq::Launch launch) {
  smooth<<<dim3((width + 15) / 16, (height + 15) / 16), launch.block_size>>>(pixels, width, height,
                                                                             out);
}
