// What a caller waits for: from the call until its stream is idle, by the wall clock.
#include <histeq/lab.cuh>

#include "../../common/worker/stopwatch.hpp"
#include "../../common/worker/wall_clock.hpp"

extern "C" __attribute__((visibility("default"))) double histeq_time(histeq::Timed& work,
                                                                     cudaStream_t stream,
                                                                     bool /*every_stream*/) {
  work.prepare();
  HISTEQ_CHECK(cudaStreamSynchronize(stream));
  return histeq::wall_microseconds("call", [&] {
    work.run();
    HISTEQ_CHECK(cudaStreamSynchronize(stream));
  });
}
