// 06/cub. The cause must be CUB's storage size, which was left at 0.
//
// status: cuda_error
// says: must not be left at 0
// says: HistogramEven(
#include <stdio.h>
#include <stdlib.h>
#include <histeq/lab.cuh>
#define gpuErrchk(ans)                    \
  {                                       \
    gpuAssert((ans), __FILE__, __LINE__); \
  }
inline void gpuAssert(cudaError_t code, const char* file, int line) {
  if (code != cudaSuccess) {
    fprintf(stderr, "GPUassert: %s %s %d\n", cudaGetErrorString(code), file, line);
    exit(code);
  }
}
#include <cub/cub.cuh>
__global__ void mk(const unsigned* h, unsigned char* t) {
  typedef cub::BlockScan<unsigned, 256> BS;
  __shared__ typename BS::TempStorage tmp;
  __shared__ unsigned dk;
  unsigned x = h[threadIdx.x], s, tot;
  BS(tmp).InclusiveSum(x, s, tot);
  if (x && s == x) dk = s;
  __syncthreads();
  unsigned rest = tot - dk;
  t[threadIdx.x] = rest == 0 ? threadIdx.x
                   : s == 0  ? 0
                             : __float2uint_rn(float(s - dk) * (255.0f / float(rest)));
}
__global__ void ap(const unsigned char* in, size_t n, const unsigned char* t, unsigned char* o) {
  size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) o[i] = t[in[i]];
}
void equalize(const std::uint8_t* pixels, std::size_t count, std::uint8_t* out,
              histeq::Launch launch) {
  unsigned* h = (unsigned*)launch.scratch;
  unsigned char* t = (unsigned char*)(h + 256);
  void* tmp = t + 256;
  size_t bytes = 0;
  cub::DeviceHistogram::HistogramEven(tmp, bytes, pixels, h, 257, 0, 256, (int)count,
                                      launch.stream);
  mk<<<1, 256, 0, launch.stream>>>(h, t);
  ap<<<(count + launch.block_size - 1) / launch.block_size, launch.block_size, 0, launch.stream>>>(
      pixels, count, t, out);
}
