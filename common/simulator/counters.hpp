/// @file
/// What the simulator counts. Rules in `lab.toml` and the columns of `profile` use these names.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace histeq::simulator {

// A request is one instruction of one warp; a lane count has one for each thread that takes part.
// clang-format off
#define HISTEQ_COUNTERS(X) \
  X(launches, "kernel launch[es]", "kernel launches") \
  X(library_launches, "launch[es] of a library's kernels", "launches of Thrust's or CUB's kernels") \
  X(blocks, "block[s]", "blocks, over all launches") \
  X(threads, "thread[s]", "threads, over all launches") \
  X(instructions, "warp instruction[s]", "PTX instructions, once a warp") \
  X(instruction_lanes, "thread instruction[s]", "the same, once a thread") \
  X(load_requests, "global load request[s]", "global loads, once a warp") \
  X(load_sectors, "loaded sector[s]", "32-byte sectors that they touch") \
  X(vector_load_bytes, "byte[s] loaded 16 at a time", "bytes loaded 16 at a time") \
  X(load_lanes, "global load[s]", "global loads, once a thread") \
  X(input_bytes, "byte[s] loaded from the input", "bytes of the inputs that kernels load") \
  X(single_block_bytes, "input byte[s] loaded by a grid of one block", "bytes of the inputs that grids of one block load") \
  X(read_only_gathers, "scattered load[s] through the read-only path", "read-only loads whose lanes' addresses are out of order") \
  X(store_requests, "global store request[s]", "global stores, once a warp") \
  X(store_sectors, "stored sector[s]", "32-byte sectors that they touch") \
  X(stored_bytes, "byte[s] stored to global memory", "bytes stored to global memory") \
  X(vector_store_bytes, "byte[s] stored 16 at a time", "those stored 16 at a time") \
  X(global_atomics, "global atomic[s]", "global atomics, once a thread") \
  X(global_collisions, "colliding global atomic[s]", "those that share an address with another lane's") \
  X(polls, "poll[s] of global memory", "atomic or volatile global reads that steer a thread, once a warp") \
  X(shared_requests, "shared-memory request[s]", "shared loads and stores, once a warp") \
  X(shared_load_lanes, "shared-memory load[s]", "shared loads, once a thread") \
  X(shared_stores, "store request[s] of a warp", "shared stores, once a warp") \
  X(shared_store_lanes, "shared-memory store[s]", "the same, once a thread") \
  X(bank_conflicts, "bank conflict[s]", "extra passes that shared loads and stores take") \
  X(shared_atomics, "shared-memory atomic[s]", "shared atomics, once a thread") \
  X(shared_collisions, "colliding shared-memory atomic[s]", "those that share an address with another lane's") \
  X(atomic_conflicts, "bank conflict[s] in atomics", "extra passes that shared atomics take") \
  X(constant_load_lanes, "load[s] from constant memory", "loads from constant memory, once a thread") \
  X(constant_replays, "extra pass[es] through constant memory", "extra passes that they take, one for each further word") \
  X(texture_fetches, "texture fetch[es]", "texture fetches, once a thread") \
  X(barriers, "barrier[s]", "block barriers, once a block") \
  X(rolled_barriers, "barrier[s] in a loop", "those in a loop that loads nothing from global memory") \
  X(shuffles, "shuffle[s]", "shuffles and warp reductions, once a warp") \
  X(allocations, "allocation[s]", "allocations and registrations, of device or pinned memory") \
  X(synchronizations, "wait[s] for the device", "calls that make the host wait for the device") \
  X(upload_bytes, "uploaded byte[s]", "bytes that go from the host to the device") \
  X(download_bytes, "downloaded byte[s]", "bytes that go from the device to the host") \
  X(pageable_bytes, "byte[s] copied to or from pageable memory", "bytes copied to or from pageable host memory") \
  X(overlapping_copies, "upload[s] that can overlap a download", "uploads that some download can run beside") \
  X(overlapping_bytes, "uploaded byte[s] that can overlap a download", "their bytes") \
  X(graph_kernels, "launch[es] from a graph", "launches made by a graph") \
  X(graph_instantiations, "graph instantiation[s]", "graphs instantiated")
// clang-format on
#define HISTEQ_ENUMERATOR(name, noun, meaning) name,
#define HISTEQ_INFO(name, noun, meaning) CounterInfo{#name, noun, meaning},

/// The counts, by the names that users see.
enum class Counter : std::uint8_t { HISTEQ_COUNTERS(HISTEQ_ENUMERATOR) };

struct CounterInfo {
  std::string_view name;     ///< In rules and in JSON.
  std::string_view noun;     ///< For a sentence, with what its plural adds in square brackets.
  std::string_view meaning;  ///< For a table.
};

/// In the order of Counter.
inline constexpr std::array kCounters{HISTEQ_COUNTERS(HISTEQ_INFO)};

struct Counts {
  std::array<std::uint64_t, kCounters.size()> values{};  ///< In the order of Counter.

  std::uint64_t& operator[](Counter counter) { return values[static_cast<std::size_t>(counter)]; }

  /// Adds each of `other`'s, so many times.
  void add(const Counts& other, std::int64_t times = 1) {
    for (std::size_t i = 0; i < values.size(); ++i) values[i] += other.values[i] * times;
  }

  bool operator==(const Counts&) const = default;
};

}  // namespace histeq::simulator
