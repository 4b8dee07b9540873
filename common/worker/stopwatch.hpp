/// @file
/// How a worker reaches the stopwatch, which is compiled for the GPU at hand as a stage is.
#pragma once

#include <cuda_runtime_api.h>

namespace histeq {

/// Work that can be repeated.
class Timed {
 public:
  /// Queues whatever is not to be timed.
  virtual void prepare() = 0;
  /// Queues the work.
  virtual void run() = 0;

 protected:
  ~Timed() = default;
};

/// The type of the stopwatch's symbol `histeq_time`: one run on `stream`, in microseconds. With
/// `every_stream`, work on other streams waits for the start and delays the stop.
using Stopwatch = double (*)(Timed& work, cudaStream_t stream, bool every_stream);

}  // namespace histeq
