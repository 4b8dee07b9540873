// An empty kernel: the least that anything measures.
#include <histeq/lab.cuh>

__global__ void nothing() {}

void move_bytes(const std::uint8_t* /*pixels*/, std::size_t /*count*/, std::uint8_t* /*out*/,
                histeq::Launch launch) {
  nothing<<<1, 1, 0, launch.stream>>>();
}

#define HISTEQ_FUNCTION move_bytes
#include <histeq/entry.cuh>
