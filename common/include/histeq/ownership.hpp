/// @file
/// Move-only owners of CUDA resources. Each throws CudaFailure if it cannot be made.
#pragma once

#include "launch.hpp"

namespace histeq {

/// Holds a handle, and gives it to `kRelease` when it goes out of scope.
template <class Handle, auto kRelease>
class Owned {
 public:
  Owned() = default;
  /// Takes over a handle that the caller made.
  explicit Owned(Handle handle) : handle_(handle) {}
  /// Leaves `other` empty.
  Owned(Owned&& other) noexcept : handle_(other.handle_) { other.handle_ = {}; }
  /// Swaps, so that `other` releases what this held.
  Owned& operator=(Owned&& other) noexcept {
    const Handle mine = handle_;
    handle_ = other.handle_;
    other.handle_ = mine;
    return *this;
  }
  ~Owned() {
    if (handle_) kRelease(handle_);
  }

  /// Releases what it holds, and takes over `handle`.
  void reset(Handle handle) { *this = Owned(handle); }

  /// The handle, still owned.
  [[nodiscard]] Handle get() const { return handle_; }

 private:
  Handle handle_{};
};

using DeviceBytes = Owned<std::uint8_t*, cudaFree>;      ///< From device_bytes().
using PinnedBytes = Owned<std::uint8_t*, cudaFreeHost>;  ///< From pinned_bytes().
using Pin = Owned<void*, cudaHostUnregister>;            ///< From pin().
using Stream = Owned<cudaStream_t, cudaStreamDestroy>;   ///< From new_stream().
using Event = Owned<cudaEvent_t, cudaEventDestroy>;      ///< From new_event().

/// Uninitialised device memory, by cudaMalloc.
inline DeviceBytes device_bytes(std::size_t count) {
  void* memory = nullptr;
  HISTEQ_CHECK(cudaMalloc(&memory, count));
  return DeviceBytes(static_cast<std::uint8_t*>(memory));
}

/// Uninitialised page-locked host memory, by cudaMallocHost.
inline PinnedBytes pinned_bytes(std::size_t count) {
  void* memory = nullptr;
  HISTEQ_CHECK(cudaMallocHost(&memory, count));
  return PinnedBytes(static_cast<std::uint8_t*>(memory));
}

/// Page-locks host memory that already exists, by cudaHostRegister.
inline Pin pin(const void* memory, std::size_t count) {
  HISTEQ_CHECK(cudaHostRegister(const_cast<void*>(memory), count, cudaHostRegisterDefault));
  return Pin(const_cast<void*>(memory));
}

/// A stream that, like any from cudaStreamCreate, takes turns with the default stream.
inline Stream new_stream() {
  cudaStream_t stream = nullptr;
  HISTEQ_CHECK(cudaStreamCreate(&stream));
  return Stream(stream);
}

/// An event that can order streams and tell the time.
inline Event new_event() {
  cudaEvent_t event = nullptr;
  HISTEQ_CHECK(cudaEventCreate(&event));
  return Event(event);
}

}  // namespace histeq
