// A program that uses the less common parts of CUDA. Its argument names the case to run. The cases
// that are right print the same on a GPU.
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <mma.h>

#include <cstdio>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <numeric>
#include <string>
#include <vector>

namespace cg = cooperative_groups;

__device__ __half half_total;
__device__ __nv_bfloat16 bfloat_total;

__global__ void halves(float one) {
  const __half third = __float2half(one) / __half(3);
  const __half2 pair = __hfma2(__floats2half2_rn(one, 2048), __half2half2(one), __half2half2(one));
  const __nv_bfloat16 coarse = __float2bfloat16(256 * one) + __float2bfloat16(one);
  atomicAdd(&half_total, __half(0.25F));
  atomicAdd(&bfloat_total, __nv_bfloat16(0.5F));
  __syncthreads();
  if (threadIdx.x != 0) return;
  printf("%.6f %g %g %g %g %g\n", float(third), __low2float(pair), __high2float(pair),
         float(coarse), float(half_total), float(bfloat_total));
  printf("%d %d %d %.3f %.3f %g\n", third < __half(one), __hisinf(__half(65504 * one) + __half(16)),
         __half2int_ru(third), float(hexp(__half(one))), float(hsin(__half(one))),
         float(__hfma_relu(third, third, -one)));
}

cudaResourceDesc numbered_array(cudaExtent extent, unsigned flags) {
  cudaResourceDesc memory{};
  memory.resType = cudaResourceTypeArray;
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaMalloc3DArray(&memory.res.array.array, &format, extent, flags);
  cudaMemcpy3DParms copy{};
  copy.extent = {extent.width, extent.height, extent.depth == 0 ? 1 : extent.depth};
  std::vector<float> values(extent.width * extent.height * copy.extent.depth);
  std::iota(values.begin(), values.end(), 0.0F);
  copy.srcPtr = {values.data(), extent.width * sizeof(float), extent.width, extent.height};
  copy.dstArray = memory.res.array.array;
  copy.kind = cudaMemcpyHostToDevice;
  cudaMemcpy3D(&copy);
  return memory;
}

cudaTextureObject_t numbered_texture(cudaExtent extent, unsigned flags) {
  const cudaResourceDesc memory = numbered_array(extent, flags);
  cudaTextureDesc reading{};
  reading.filterMode = cudaFilterModeLinear;
  cudaTextureObject_t texture = 0;
  cudaCreateTextureObject(&texture, &memory, &reading, nullptr);
  return texture;
}

__global__ void fetch(cudaTextureObject_t volume, cudaTextureObject_t layers,
                      cudaTextureObject_t cube, cudaTextureObject_t plane) {
  const float4 corners = tex2Dgather<float4>(plane, 2, 1);
  printf("%g %g %g %g %g %g %g\n", tex3D<float>(volume, 1.5F, 0.5F, 1),
         tex2DLayered<float>(layers, 1, 1.5F, 2), texCubemap<float>(cube, 0, -1, 0), corners.x,
         corners.y, corners.z, corners.w);
}

void print_all(const std::vector<float>& values) {
  for (const float value : values) printf("%g ", value);
  printf("\n");
}

void copy_arrays() {
  cudaArray_t wide = numbered_array({4, 3, 0}, 0).res.array.array;
  cudaArray_t narrow = numbered_array({3, 4, 0}, 0).res.array.array;
  std::vector<float> values(4);
  cudaMemcpy2DArrayToArray(narrow, 4, 0, wide, 8, 1, 8, 2);
  cudaMemcpy2DFromArrayAsync(values.data(), 8, narrow, 0, 0, 8, 2, cudaMemcpyDeviceToHost);
  cudaDeviceSynchronize();
  print_all(values);
  values.resize(8);
  cudaMemcpyFromArray(values.data(), wide, 12, 0, 32, cudaMemcpyDeviceToHost);
  print_all(values);
  cudaMemcpy3DParms part{};
  part.srcArray = numbered_array({4, 4, 4}, 0).res.array.array;
  part.srcPos = {1, 2, 1};
  part.dstPtr = {values.data(), 8, 2, 2};
  part.extent = {2, 2, 2};
  part.kind = cudaMemcpyDeviceToHost;
  cudaMemcpy3D(&part);
  print_all(values);
  part.srcPos.z = 3;
  printf("%s\n", cudaGetErrorName(cudaMemcpy3D(&part)));
}

__global__ void double_row(cudaSurfaceObject_t surface, int step) {
  const int x = step * threadIdx.x;
  const float above = surf2Dread<float>(surface, x, -1, cudaBoundaryModeClamp);
  const float outside = surf2Dread<float>(surface, x, 2, cudaBoundaryModeZero);
  surf2Dwrite(2 * above + outside + threadIdx.x, surface, x, 1);
}

void use_surface(int step) {
  const cudaResourceDesc memory = numbered_array({4, 2, 0}, cudaArraySurfaceLoadStore);
  cudaSurfaceObject_t surface = 0;
  cudaCreateSurfaceObject(&surface, &memory);
  double_row<<<1, 4>>>(surface, step);
  std::vector<float> row(4);
  cudaMemcpy2DFromArray(row.data(), 16, memory.res.array.array, 0, 1, 16, 1,
                        cudaMemcpyDeviceToHost);
  print_all(row);
}

__device__ int* kept;

__global__ void allocate(int count) {
  kept = new int[count];
  for (int i = 0; i < 3; ++i) kept[i] = i + 5;
}

__global__ void use_and_free(int index) {
  if (kept[index] > 0) printf("%d\n", kept[index]);
  delete[] kept;
}

__global__ void free_again() { delete[] kept; }

__global__ void ask_for(size_t bytes) {
  kept = static_cast<int*>(malloc(bytes));
  printf("%s\n", kept == nullptr ? "refused" : "given");
  free(kept);
}

struct Shape {
  __device__ virtual ~Shape() {}
  __device__ virtual int area() const = 0;
};

struct Square : Shape {
  __device__ explicit Square(int side) : side(side) {}
  __device__ int area() const override { return side * side; }
  int side;
};

struct Both : Shape {
  __device__ Both(Shape* first, Shape* second) : first(first), second(second) {}
  __device__ int area() const override { return first->area() + second->area(); }
  Shape* first;
  Shape* second;
};

__device__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

// Each call reads the array of the call above it.
__device__ int sum_down(int n, const int* above) {
  const int own[2] = {n, n};
  return above[n % 2] + (n == 0 ? 0 : sum_down(n - 1, own));
}

__device__ int sum_to(int n) {
  const int none[2] = {};
  return sum_down(n, none);
}

__device__ int (*functions[3])(int) = {fibonacci, sum_to};

__global__ void call(int first, int n) {
  Shape* shape = new Square(2);
  for (unsigned i = 0; i < threadIdx.x; ++i) shape = new Both(shape, new Square(3));
  const int which = first + threadIdx.x % 2;
  const int result = functions[which](n * (which == 0 ? 1 : 10) + threadIdx.x);
  const int taken = printf("%*d %d\n", 3, shape->area(), result);
  if (threadIdx.x == 2) printf("%d\n", taken);
}

__global__ void meet_in_pairs(bool waits) {
  __shared__ int values[128];
  values[threadIdx.x] = threadIdx.x;
  if (waits) asm volatile("bar.sync %0, 64;" ::"r"(1 + threadIdx.x / 64) : "memory");
  const int other = values[threadIdx.x ^ 32];
  const int sum =
      cg::reduce(cg::tiled_partition<64>(cg::this_thread_block()), other, cg::plus<int>());
  const auto third =
      cg::labeled_partition(cg::tiled_partition<32>(cg::this_thread_block()), threadIdx.x % 3);
  if (threadIdx.x == 127) printf("%d %d\n", sum, third.size());
}

__device__ int numbers[64];

// clang refuses a __shared__ variable that has a constructor.
template <class T>
__device__ T& in_shared() {
  alignas(T) __shared__ char bytes[sizeof(T)];
  return *reinterpret_cast<T*>(bytes);
}

__global__ void pass_phases(bool waits) {
  __shared__ int values[64];
  __shared__ alignas(16) int copies[64];
  auto& barrier = in_shared<cuda::barrier<cuda::thread_scope_block>>();
  auto& state = in_shared<cuda::pipeline_shared_state<cuda::thread_scope_block, 1>>();
  const cg::thread_block block = cg::this_thread_block();
  if (threadIdx.x == 0) init(&barrier, 64);
  numbers[threadIdx.x] = threadIdx.x;
  block.sync();
  auto pipeline = cuda::make_pipeline(block, &state);
  pipeline.producer_acquire();
  cuda::memcpy_async(block, copies, numbers, sizeof(copies), pipeline);
  pipeline.producer_commit();
  pipeline.consumer_wait();
  int value = copies[63 - threadIdx.x];
  pipeline.consumer_release();
  for (int round = 0; round < 3; ++round) {
    values[threadIdx.x] = value;
    auto token = barrier.arrive();
    if (!waits) value += values[63 - threadIdx.x];
    barrier.wait(std::move(token));  // NOLINT(performance-move-const-arg): it takes an rvalue.
    value += values[(threadIdx.x + 33) % 64];
    barrier.arrive_and_wait();
  }
  if (threadIdx.x == 0) printf("%d\n", value);
}

__global__ void multiply() {
  namespace wmma = nvcuda::wmma;
  __shared__ alignas(32) __half factors[256];
  __shared__ alignas(32) float products[256];
  for (int i = threadIdx.x; i < 256; i += 32) factors[i] = i % 7;
  __syncwarp();
  wmma::fragment<wmma::matrix_a, 16, 16, 16, __half, wmma::row_major> a;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, __half, wmma::row_major> b;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> c;
  wmma::load_matrix_sync(a, factors, 16);
  wmma::load_matrix_sync(b, factors, 16);
  wmma::fill_fragment(c, 0.5F);
  wmma::mma_sync(c, a, b, c);
  wmma::store_matrix_sync(products, c, 16, wmma::mem_col_major);
  __syncwarp();
  int right = 0;
  for (int i = 0; i < 256; ++i) {
    float sum = 0.5F;
    for (int k = 0; k < 16; ++k) sum += (i % 16 * 16 + k) % 7 * ((k * 16 + i / 16) % 7);
    right += sum == products[i];
  }
  if (threadIdx.x == 0) printf("%d\n", right);
}

int main(int, char** arguments) {
  const std::string name = arguments[1];
  if (name == "halves") halves<<<1, 40>>>(1);
  if (name == "textures") {
    fetch<<<1, 1>>>(numbered_texture({4, 2, 2}, 0), numbered_texture({4, 2, 3}, cudaArrayLayered),
                    numbered_texture({2, 2, 6}, cudaArrayCubemap),
                    numbered_texture({4, 2, 0}, cudaArrayTextureGather));
  }
  if (name == "copies") copy_arrays();
  if (name == "surface") use_surface(4);
  if (name == "surface_by_columns") use_surface(1);
  if (name == "surface_overrun") use_surface(8);
  if (name == "surface_race") use_surface(0);
  if (name.rfind("heap", 0) == 0) {
    allocate<<<1, 1>>>(name == "heap_overrun" ? 2 : 4);
    use_and_free<<<1, 1>>>(name == "heap_garbage" ? 3 : 2);
  }
  if (name == "heap_use_after_free") use_and_free<<<1, 1>>>(0);
  if (name == "heap_double_free") free_again<<<1, 1>>>();
  if (name == "larger_heap") cudaDeviceSetLimit(cudaLimitMallocHeapSize, 64 << 20);
  if (name == "heap" || name == "larger_heap") {
    for (const size_t megabytes : {5, 5, 20}) ask_for<<<1, 1>>>(megabytes << 20);
  }
  if (name == "calls") {
    cudaDeviceSetLimit(cudaLimitStackSize, 16 << 10);
    call<<<1, 3>>>(0, 18);
  }
  if (name == "null_call") call<<<1, 1>>>(2, 0);
  if (name == "endless_recursion") call<<<1, 1>>>(1, 1000000);
  if (name == "pairs" || name == "pairs_race") meet_in_pairs<<<1, 128>>>(name == "pairs");
  if (name == "phases" || name == "phases_race") pass_phases<<<1, 64>>>(name == "phases");
  if (name == "matrices") multiply<<<1, 32>>>();
  return cudaDeviceSynchronize();
}
