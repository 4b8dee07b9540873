// 05/constant. Wrong: `if (levels != loaded.from)` skips the copy to the symbol when the address
// is the same, although the table's contents change from call to call.
//
// status: wrong_answer
// says: first call was right
#include <histeq/lab.cuh>

__constant__ unsigned char c_lut[256];

struct Loaded {
  const unsigned char* from = nullptr;
};

__global__ void applyConst(const unsigned char* in, unsigned char* out, size_t n) {
  size_t index = blockIdx.x * blockDim.x + threadIdx.x;
  size_t stride = blockDim.x * gridDim.x;
  for (size_t i = index; i < n; i += stride) out[i] = c_lut[in[i]];
}

void apply(const std::uint8_t* pixels, std::size_t count, const std::uint8_t* levels,
           std::uint8_t* out, histeq::Launch launch) {
  Loaded& loaded = histeq::keep<Loaded>(launch);
  // the copy costs as much as a small image, so do not repeat it
  if (levels != loaded.from) {
    HISTEQ_CHECK(cudaMemcpyToSymbolAsync(c_lut, levels, sizeof(c_lut), 0, cudaMemcpyDeviceToDevice,
                                         launch.stream));
    loaded.from = levels;
  }
  int numBlocks = histeq::resident_grid(applyConst, count, launch);
  applyConst<<<numBlocks, launch.block_size, 0, launch.stream>>>(pixels, out, count);
  HISTEQ_CHECK(cudaGetLastError());
}
