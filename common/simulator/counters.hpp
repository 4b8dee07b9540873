/// @file
/// What the simulator counts. Rules in `lab.toml` and the columns of `profile` use these names.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace histeq::simulator {

/// @cond
// A request is one instruction of one warp; a lane count has one for each thread that takes part.
#define HISTEQ_COUNTERS(X)                                                           \
  X(launches, "kernel launches")                                                     \
  X(library_launches, "launches of Thrust's or CUB's kernels")                       \
  X(blocks, "blocks, over all launches")                                             \
  X(threads, "threads, over all launches")                                           \
  X(instructions, "PTX instructions, once a warp")                                   \
  X(instruction_lanes, "the same, once a thread")                                    \
  X(load_requests, "global loads, once a warp")                                      \
  X(load_sectors, "32-byte sectors that they touch")                                 \
  X(vector_load_bytes, "bytes loaded 16 at a time")                                  \
  X(read_only_gathers, "read-only loads whose lanes' addresses are out of order")    \
  X(store_requests, "global stores, once a warp")                                    \
  X(store_sectors, "32-byte sectors that they touch")                                \
  X(stored_bytes, "bytes stored to global memory")                                   \
  X(vector_store_bytes, "those stored 16 at a time")                                 \
  X(global_atomics, "global atomics, once a thread")                                 \
  X(global_collisions, "those that share an address with another lane's")            \
  X(polls, "atomic or volatile global reads that steer a thread, once a warp")       \
  X(shared_requests, "shared loads and stores, once a warp")                         \
  X(shared_load_lanes, "shared loads, once a thread")                                \
  X(shared_stores, "shared stores, once a warp")                                     \
  X(shared_store_lanes, "the same, once a thread")                                   \
  X(bank_conflicts, "extra passes that shared loads and stores take")                \
  X(shared_atomics, "shared atomics, once a thread")                                 \
  X(shared_collisions, "those that share an address with another lane's")            \
  X(atomic_conflicts, "extra passes that shared atomics take")                       \
  X(constant_load_lanes, "loads from constant memory, once a thread")                \
  X(constant_replays, "extra passes that they take, one for each further word")      \
  X(texture_fetches, "texture fetches, once a thread")                               \
  X(barriers, "block barriers, once a block")                                        \
  X(rolled_barriers, "those in a loop that loads nothing from global memory")        \
  X(shuffles, "shuffles and warp reductions, once a warp")                           \
  X(allocations, "allocations and registrations, of device or pinned memory")        \
  X(synchronizations, "calls that make the host wait for the device")                \
  X(upload_bytes, "bytes that go from the host to the device")                       \
  X(download_bytes, "bytes that go from the device to the host")                     \
  X(pageable_bytes, "bytes copied to or from pageable host memory")                  \
  X(overlapping_copies, "uploads that need not wait for the download queued before") \
  X(graph_kernels, "launches made by a graph")                                       \
  X(graph_instantiations, "graphs instantiated")
#define HISTEQ_ENUMERATOR(name, meaning) name,
#define HISTEQ_INFO(name, meaning) CounterInfo{#name, meaning},
/// @endcond

/// The counts, by the names that users see.
enum class Counter : std::uint8_t { HISTEQ_COUNTERS(HISTEQ_ENUMERATOR) };

/// One count.
struct CounterInfo {
  std::string_view name;     ///< In rules and in JSON.
  std::string_view meaning;  ///< For people.
};

/// In the order of Counter.
inline constexpr std::array kCounters{HISTEQ_COUNTERS(HISTEQ_INFO)};

/// A value for each Counter.
struct Counts {
  std::array<std::uint64_t, kCounters.size()> values{};  ///< In the order of Counter.

  /// One of them.
  std::uint64_t& operator[](Counter counter) { return values[static_cast<std::size_t>(counter)]; }

  /// Adds each of `other`'s.
  Counts& operator+=(const Counts& other) {
    for (std::size_t i = 0; i < values.size(); ++i) values[i] += other.values[i];
    return *this;
  }
};

}  // namespace histeq::simulator
