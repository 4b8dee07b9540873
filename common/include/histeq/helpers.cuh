/// @file
/// Helpers for stages of any kind.
#pragma once

#include <cuda_runtime.h>

#include <cassert>
#include <cstddef>
#include <cstdint>
#include <cstdio>

#include "launch.hpp"
#include "ownership.hpp"

namespace histeq {

inline constexpr unsigned kWarpSize = 32;          ///< Lanes in a warp.
inline constexpr unsigned kAllLanes = 0xffffffff;  ///< The mask that names every lane.

/// Marks a starter as untouched. Delete the call when you begin.
inline void not_started() { throw NotStarted{}; }

/// How many blocks cover `count` items at `per_block` each: the quotient, rounded up.
__host__ __device__ constexpr unsigned blocks_for(std::size_t count, std::size_t per_block) {
  return static_cast<unsigned>((count + per_block - 1) / per_block);
}

/// The grid for a kernel that loops over `count` items: as many blocks as the device runs at
/// once, or fewer if those would have nothing to do. Always at least one.
template <class Kernel>
unsigned resident_grid(Kernel kernel, std::size_t count, const Launch& launch,
                       std::size_t dynamic_shared_bytes = 0) {
  int per_multiprocessor = 0;
  HISTEQ_CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(
      &per_multiprocessor, kernel, static_cast<int>(launch.block_size), dynamic_shared_bytes));
  const unsigned resident = static_cast<unsigned>(per_multiprocessor) * launch.multiprocessors;
  const unsigned useful = blocks_for(count, launch.block_size);
  const unsigned blocks = useful < resident ? useful : resident;
  return blocks > 0 ? blocks : 1;
}

/// Calls `visit(i, load(i))` for i = `first`, `first + step` and so on below `end`. It makes
/// `kAtOnce` loads before it visits any, so that their waits overlap. The compiler cannot do that
/// itself where a visit stores, since the store might change what comes next.
template <unsigned kAtOnce, class Load, class Visit>
__device__ void for_each_loaded(unsigned first, unsigned end, unsigned step, Load load,
                                Visit visit) {
#pragma unroll 1
  for (unsigned i = first; i < end; i += kAtOnce * step) {
    decltype(load(i)) loaded[kAtOnce];
#pragma unroll
    for (unsigned k = 0; k < kAtOnce; ++k) {
      if (i + k * step < end) loaded[k] = load(i + k * step);
    }
#pragma unroll
    for (unsigned k = 0; k < kAtOnce; ++k) {
      if (i + k * step < end) visit(i + k * step, loaded[k]);
    }
  }
}

/// `array[kStride * b]`, where b is byte number `byte` of `word`, and `array` is in **shared**
/// memory. One `dp4a` picks the byte, scales it and adds the array's address.
template <unsigned kStride = 1, class Item>
__device__ Item& at_byte(Item* array, std::uint32_t word, unsigned byte) {
  constexpr unsigned kBytes = kStride * sizeof(Item);
  static_assert(kBytes < 256);
  const auto start = static_cast<unsigned>(__cvta_generic_to_shared(array));
  return *static_cast<Item*>(__cvta_shared_to_generic(__dp4a(word, kBytes << 8 * byte, start)));
}

/// Makes a `State` from `arguments` on a session's first call, and returns that same object on the
/// later ones. It is destroyed when the session ends. A stage keeps one object at most.
template <class State, class... Arguments>
State& keep(const Launch& launch, Arguments... arguments) {
  if (launch.kept->object == nullptr) {
    *launch.kept = {new State(arguments...),
                    [](void* state) { delete static_cast<State*>(state); }};
  }
  return *static_cast<State*>(launch.kept->object);
}

/// Owns an array in device memory, which starts out holding garbage.
template <class Item>
class DeviceArray {
 public:
  /// Allocates it, with cudaMalloc.
  explicit DeviceArray(std::size_t count) : bytes_(count * sizeof(Item)) {}

  /// Its device address.
  [[nodiscard]] Item* get() const { return reinterpret_cast<Item*>(memory_.get()); }

  /// Queues a copy that fills it from host memory.
  void upload(const Item* from, cudaStream_t stream) const {
    HISTEQ_CHECK(cudaMemcpyAsync(get(), from, bytes_, cudaMemcpyHostToDevice, stream));
  }

  /// Queues a copy of all of it to host memory.
  void download(Item* to, cudaStream_t stream) const {
    HISTEQ_CHECK(cudaMemcpyAsync(to, get(), bytes_, cudaMemcpyDeviceToHost, stream));
  }

  /// Queues the setting of every byte to zero.
  void zero(cudaStream_t stream) const { HISTEQ_CHECK(cudaMemsetAsync(get(), 0, bytes_, stream)); }

 private:
  std::size_t bytes_;
  DeviceBytes memory_ = device_bytes(bytes_);
};

}  // namespace histeq

#if CUDART_VERSION < 12050
/// @cond
// The runtime's own take a kernel only from CUDA 12.5 on, and a file must compile where it is
// graded.
template <class... Parameters>
cudaError_t cudaLaunchCooperativeKernel(void (*kernel)(Parameters...), dim3 grid, dim3 block,
                                        void** arguments, std::size_t shared_bytes = 0,
                                        cudaStream_t stream = nullptr) {
  return cudaLaunchCooperativeKernel(reinterpret_cast<const void*>(kernel), grid, block, arguments,
                                     shared_bytes, stream);
}

template <class... Parameters>
cudaError_t cudaLaunchKernel(void (*kernel)(Parameters...), dim3 grid, dim3 block, void** arguments,
                             std::size_t shared_bytes = 0, cudaStream_t stream = nullptr) {
  return cudaLaunchKernel(reinterpret_cast<const void*>(kernel), grid, block, arguments,
                          shared_bytes, stream);
}
/// @endcond
#endif
