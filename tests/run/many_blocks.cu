// Launches that are large enough to be shared among cores. Each prints a sum of what it leaves.
#include <cstdio>
#include <cstring>
#include <vector>

namespace {

constexpr int kBlocks = 600;
constexpr int kThreads = 256;
constexpr int kCount = kBlocks * kThreads;

__device__ int place() { return blockIdx.x * kThreads + threadIdx.x; }

__global__ void in_place(int* data, int* /*other*/) { data[place()] += place() % 7; }

__global__ void tally(const int* data, int* other) { atomicAdd(&other[data[place()] % 5], 1); }

// The sum depends on the order of the additions.
__global__ void float_sum(int* /*data*/, int* other) {
  atomicAdd(reinterpret_cast<float*>(other), 1.0F / static_cast<float>(1 + place()));
}

// What was only read until then is written by the last block.
__global__ void late_write(int* data, int* other) {
  data[place()] += other[0];
  if (place() == kCount - 1) other[1] = 9;
}

__global__ void late_race(int* data, int* /*other*/) {
  data[place()] += 1;
  if (place() == kCount - 1) data[kCount / 2] = -5;
}

__global__ void late_race_in_a_block(int* data, int* /*other*/) {
  __shared__ int last;
  if (threadIdx.x == 0 || (blockIdx.x > kBlocks / 2 && threadIdx.x == 40)) last = threadIdx.x;
  __syncthreads();
  data[place()] = last;
}

__global__ void late_overrun(int* data, int* /*other*/) {
  data[place() + (blockIdx.x > kBlocks / 2 ? kCount : 0)] = 1;
}

// `check` would take this block for one of the idle ones around it.
__global__ void lone_block(int* data, int* /*other*/) {
  if (blockIdx.x == kBlocks / 2) data[place()] = 0;
}

// It passes the number of instructions that `check` has patience for.
__global__ void long_loop(int* data, int* /*other*/) {
  if (place() > 0) return;
  for (int i = 0; i < 3'000'000; ++i) data[1] = (data[1] * 3 + i) % 1000;
}

long long sum_of(const int* data) {
  std::vector<int> copy(kCount);
  cudaMemcpy(copy.data(), data, kCount * sizeof(int), cudaMemcpyDeviceToHost);
  long long sum = 0;
  for (const int value : copy) sum += value;
  return sum;
}

}  // namespace

int main(int /*count*/, char** words) {
  int* data = nullptr;
  int* other = nullptr;
  const std::vector<int> ones(kCount, 1);
  cudaMalloc(&data, kCount * sizeof(int));
  cudaMalloc(&other, kCount * sizeof(int));
  cudaMemcpy(data, ones.data(), kCount * sizeof(int), cudaMemcpyHostToDevice);
  cudaMemset(other, 0, kCount * sizeof(int));
// NOLINTBEGIN(bugprone-macro-parentheses): a launch takes a name.
#define LAUNCH_IF_NAMED(kernel) \
  if (std::strcmp(words[1], #kernel) == 0) kernel<<<kBlocks, kThreads>>>(data, other)
  // NOLINTEND(bugprone-macro-parentheses)
  LAUNCH_IF_NAMED(in_place);
  LAUNCH_IF_NAMED(tally);
  LAUNCH_IF_NAMED(float_sum);
  LAUNCH_IF_NAMED(late_write);
  LAUNCH_IF_NAMED(late_race);
  LAUNCH_IF_NAMED(late_race_in_a_block);
  LAUNCH_IF_NAMED(late_overrun);
  LAUNCH_IF_NAMED(lone_block);
  LAUNCH_IF_NAMED(long_loop);
  std::printf("%lld %lld\n", sum_of(data), sum_of(other));
}
