// Small kernels with a race, and their twins with none. The argument names one.
#include <cstring>
#include <cuda/atomic>

namespace {

__device__ int lock;
__device__ int turn;

template <bool kFenceAfterTaking, bool kFenceBeforeGiving>
__device__ void add_under_lock(volatile int* total) {
  while (atomicCAS(&lock, 0, 1) != 0) {
  }
  if (kFenceAfterTaking) __threadfence();
  *total = *total + 1;
  if (kFenceBeforeGiving) __threadfence();
  atomicExch(&lock, 0);
}

__global__ void fenced_lock(int* data) {
  if (threadIdx.x % 32 == 0) add_under_lock<true, true>(data);
}

__global__ void no_fence_after_taking(int* data) {
  if (threadIdx.x == 0) add_under_lock<false, true>(data);
}

__global__ void no_fence_before_giving(int* data) {
  if (threadIdx.x == 0) add_under_lock<true, false>(data);
}

__global__ void first_holder_has_no_fence(int* data) {
  if (threadIdx.x == 0 && blockIdx.x == 0) add_under_lock<false, true>(data);
  if (threadIdx.x == 0 && blockIdx.x != 0) add_under_lock<true, true>(data);
}

__global__ void last_holder_has_no_fence(int* data) {
  if (threadIdx.x == 0 && blockIdx.x == 0) add_under_lock<true, true>(data);
  if (threadIdx.x == 0 && blockIdx.x != 0) add_under_lock<false, true>(data);
}

__global__ void acquiring_lock(int* data) {
  if (threadIdx.x != 0) return;
  const cuda::atomic_ref<int, cuda::thread_scope_device> word(lock);
  while (word.exchange(1, cuda::memory_order_acquire) != 0) {
  }
  ++*data;
  word.store(0, cuda::memory_order_release);
}

// Claiming a word is no lock, since nobody gives it back.
__global__ void claim_then_signal(int* data) {
  if (threadIdx.x != 0) return;
  if (atomicCAS(&lock, 0, 1) == 0) data[0] = 7;
  __threadfence();
  if (atomicAdd(&turn, 1) == gridDim.x - 1) data[1] = data[0];
}

__global__ void volatile_turns(int* /*data*/) {
  volatile int* next = &turn;
  if (threadIdx.x != 0) return;
  while (*next != blockIdx.x) __nanosleep(20);
  *next = blockIdx.x + 1;
}

__global__ void volatile_maximum(int* data) {
  volatile int* most = data;
  if (*most < threadIdx.x) *most = threadIdx.x;
}

__global__ void volatile_beside_atomic(int* data) {
  if (threadIdx.x == 0) atomicAdd(data, 1);
  if (threadIdx.x == 32) *static_cast<volatile int*>(data) = 5;
}

// All of the data is 0, so the second store changes nothing.
__global__ void lucky_store(int* data) {
  __shared__ int tile[64];
  tile[threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  const int other = tile[63 - threadIdx.x];
  tile[threadIdx.x] = data[64 + threadIdx.x];
  __syncthreads();
  data[128 + blockIdx.x * 64 + threadIdx.x] = other + tile[threadIdx.x];
}

__global__ void cached_after_write(int* data) {
  int* own = data + blockIdx.x * 128;
  own[threadIdx.x] = 3;
  __syncthreads();
  own[64 + threadIdx.x] = __ldg(&own[63 - threadIdx.x]);
}

__global__ void same_constant(int* data) { *data = 1; }

__global__ void guarded_maximum(int* data) {
  if (*data < static_cast<int>(threadIdx.x)) atomicMax(data, threadIdx.x);
}

}  // namespace

int main(int /*count*/, char** words) {
  int* data = nullptr;
  cudaMalloc(&data, 256 * sizeof(int));
  cudaMemset(data, 0, 256 * sizeof(int));
// NOLINTBEGIN(bugprone-macro-parentheses): a launch takes a name.
#define LAUNCH_IF_NAMED(kernel) \
  if (std::strcmp(words[1], #kernel) == 0) return kernel<<<2, 64>>>(data), 0
  // NOLINTEND(bugprone-macro-parentheses)
  LAUNCH_IF_NAMED(fenced_lock);
  LAUNCH_IF_NAMED(no_fence_after_taking);
  LAUNCH_IF_NAMED(no_fence_before_giving);
  LAUNCH_IF_NAMED(first_holder_has_no_fence);
  LAUNCH_IF_NAMED(last_holder_has_no_fence);
  LAUNCH_IF_NAMED(acquiring_lock);
  LAUNCH_IF_NAMED(claim_then_signal);
  LAUNCH_IF_NAMED(volatile_turns);
  LAUNCH_IF_NAMED(volatile_maximum);
  LAUNCH_IF_NAMED(volatile_beside_atomic);
  LAUNCH_IF_NAMED(lucky_store);
  LAUNCH_IF_NAMED(cached_after_write);
  LAUNCH_IF_NAMED(same_constant);
  LAUNCH_IF_NAMED(guarded_maximum);
  return 3;
}
