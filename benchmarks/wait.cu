// Only waits for its stream. Timed as a stage is, it shows how long the stopwatch holds a stream.
#include <histeq/lab.cuh>

void wait_for_stream(histeq::Launch launch) { HISTEQ_CHECK(cudaStreamSynchronize(launch.stream)); }

// It is of no kind that the lab header declares, so its entry comes after it.
#define HISTEQ_FUNCTION wait_for_stream
#include <histeq/entry.cuh>
