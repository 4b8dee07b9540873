// 08/fused. The cause must be the missing grid-wide barrier, and nothing else.
//
// status: unsafe
// says: A grid-wide barrier is missing
// never says: first call was right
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
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
__global__ void fused(const unsigned char* in, size_t n, unsigned char* out, unsigned* g) {
  cg::grid_group grid = cg::this_grid();
  __shared__ unsigned h[256];
  __shared__ unsigned char t[256];
  __shared__ unsigned dk;
  size_t tid = grid.thread_rank(), st = grid.size();
  for (size_t b = tid; b < 256; b += st) g[b] = 0;
  for (int b = threadIdx.x; b < 256; b += blockDim.x) h[b] = 0;
  __syncthreads();
  for (size_t i = tid; i < n; i += st) atomicAdd(&h[in[i]], 1);
  __syncthreads();
  for (int b = threadIdx.x; b < 256; b += blockDim.x) atomicAdd(&g[b], h[b]);
  grid.sync();  // B
  if (threadIdx.x == 0) {
    unsigned s = 0;
    dk = 0;
    for (int b = 0; b < 256; b++) {
      s += g[b];
      h[b] = s;
      if (!dk) dk = s;
    }
  }
  __syncthreads();
  unsigned rest = n - dk;
  for (int b = threadIdx.x; b < 256; b += blockDim.x)
    t[b] = rest == 0   ? b
           : h[b] == 0 ? 0
                       : __float2uint_rn(float(h[b] - dk) * (255.0f / float(rest)));
  __syncthreads();
  for (size_t i = tid; i < n; i += st) out[i] = t[in[i]];
}
void equalize(const std::uint8_t* pixels, std::size_t count, std::uint8_t* out,
              histeq::Launch launch) {
  int dev = 0, per = 0;
  cudaDeviceProp prop;
  cudaGetDeviceProperties(&prop, dev);
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&per, fused, launch.block_size, 0);
  unsigned* g = (unsigned*)launch.scratch;
  void* args[] = {&pixels, &count, &out, &g};
  gpuErrchk(cudaLaunchCooperativeKernel((void*)fused, per * prop.multiProcessorCount,
                                        launch.block_size, args, 0, launch.stream));
}
