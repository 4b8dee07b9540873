/// @file
/// What passes between a stage and the program that calls it.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>

namespace histeq {

/// Holds the object that keep() makes.
struct Kept {
  void* object;            ///< Null until the first keep().
  void (*destroy)(void*);  ///< Called when the session ends.
};

/// How a stage is to run.
///
/// Calls come in *sessions*. Within a session the addresses, the sizes and this struct stay the
/// same, and only the contents of the inputs change.
struct Launch {
  unsigned block_size;        ///< Threads a block. `check` and `bench` try several.
  cudaStream_t stream;        ///< Queue all work here. There is no need to wait for it.
  void* scratch;              ///< Device memory: zero when a session starts, then the stage's own.
  std::size_t scratch_bytes;  ///< 4 MiB, plus 64 KiB a multiprocessor, plus the largest buffer.
  unsigned multiprocessors;   ///< How many the device has.
  Kept* kept;                 ///< Used by keep().
};

/// Thrown by not_started().
struct NotStarted {};

/// Thrown by HISTEQ_CHECK.
struct CudaFailure {
  cudaError_t error;  ///< What the call returned.
  const char* call;   ///< Its source text.
  const char* file;   ///< Where it stands.
  int line;           ///< Its line in `file`.
};

/// The one symbol of a compiled stage. `words` holds its function's arguments, Launch excepted.
using Entry = void (*)(const std::uintptr_t* words, const Launch& launch);

namespace detail {
inline void check(cudaError_t error, const char* call, const char* file, int line) {
  if (error != cudaSuccess) throw CudaFailure{error, call, file, line};
}
}  // namespace detail

}  // namespace histeq

/// Stops the stage, naming the call and its line, if a CUDA call fails. A launch returns nothing,
/// so follow it with `HISTEQ_CHECK(cudaGetLastError())`.
#define HISTEQ_CHECK(...) ::histeq::detail::check((__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)
