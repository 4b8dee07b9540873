// Reads through a 2-D texture over a pitched copy, on the default stream.
#include <algorithm>
#include <histeq/lab.cuh>

__global__ void convert(cudaTextureObject_t rgb, unsigned width, unsigned height, std::uint8_t* out,
                        std::size_t pitch) {
  const unsigned x = blockIdx.x * 16 + threadIdx.x;
  const unsigned y = blockIdx.y * 16 + threadIdx.y;
  const int weights[] = {9798, 19235, 3735};
  int sum = 1 << 14;
  for (unsigned c = 0; c < 3; ++c)
    sum += weights[c] *
           tex2D<unsigned char>(rgb, static_cast<float>(3 * x + c), static_cast<float>(y));
  if (x < width && y < height) out[y * pitch + x] = sum / 32768;
}

void gray(const std::uint8_t* rgb, std::size_t rgb_pitch, unsigned width, unsigned height,
          std::uint8_t* out, std::size_t out_pitch, histeq::Launch /*launch*/) {
  // A texture is at most 131,072 wide and 65,000 high, so a larger image goes in pieces.
  constexpr unsigned kPiece = 4096;
  for (unsigned y = 0; y < height; y += kPiece) {
    for (unsigned x = 0; x < width; x += kPiece) {
      cudaResourceDesc memory{};
      memory.resType = cudaResourceTypePitch2D;
      auto& rows = memory.res.pitch2D;
      rows.desc = cudaCreateChannelDesc<unsigned char>();
      rows.width = std::size_t{3} * std::min(kPiece, width - x);
      rows.height = std::min(kPiece, height - y);
      cudaMallocPitch(&rows.devPtr, &rows.pitchInBytes, rows.width, rows.height);
      cudaMemcpy2D(rows.devPtr, rows.pitchInBytes, rgb + y * rgb_pitch + 3 * x, rgb_pitch,
                   rows.width, rows.height, cudaMemcpyDeviceToDevice);
      const cudaTextureDesc reading{};
      cudaTextureObject_t texture = 0;
      HISTEQ_CHECK(cudaCreateTextureObject(&texture, &memory, &reading, nullptr));
      const dim3 grid(histeq::blocks_for(rows.width / 3, 16), histeq::blocks_for(rows.height, 16));
      convert<<<grid, dim3(16, 16)>>>(texture, rows.width / 3, rows.height, out + y * out_pitch + x,
                                      out_pitch);
      cudaDeviceSynchronize();
      cudaDestroyTextureObject(texture);
      cudaFree(rows.devPtr);
    }
  }
}
