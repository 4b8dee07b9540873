#include "common/base/parallel.hpp"

#include <sched.h>
#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <atomic>

namespace histeq {
namespace {

// oneTBB's own limits, a thread a core and half the usual stack, are for work that never blocks.
tbb::task_arena arena_of(unsigned threads) {
  static const tbb::global_control most(tbb::global_control::max_allowed_parallelism, 4096);
  static const tbb::global_control stack(tbb::global_control::thread_stack_size, 8 << 20);
  return {static_cast<int>(threads)};
}

}  // namespace

unsigned usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof(cores), &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body,
                  unsigned threads) {
  const auto lanes = static_cast<unsigned>(std::min<std::size_t>(threads, count));
  std::atomic<std::size_t> next = 0;
  const auto work = [&](unsigned /*lane*/) {
    try {
      for (std::size_t i = next++; i < count; i = next++) body(i);
    } catch (...) {
      next = count;
      throw;
    }
  };
  if (lanes <= 1) return work(0);
  // Otherwise a failure in an outer loop would cancel this one, which would return as if done.
  tbb::task_group_context context(tbb::task_group_context::isolated);
  arena_of(lanes).execute(
      [&] { tbb::parallel_for(0U, lanes, work, tbb::simple_partitioner(), context); });
}

void for_each_range(std::size_t count, unsigned threads,
                    const std::function<void(unsigned, std::size_t, std::size_t)>& body) {
  const auto parts = static_cast<unsigned>(std::min<std::size_t>(threads, count));
  if (parts <= 1) return body(0, 0, count);
  const auto work = [&](unsigned part) {
    body(part, count * part / parts, count * (part + 1) / parts);
  };
  static tbb::task_arena cores = arena_of(usable_cores());
  tbb::task_group_context context(tbb::task_group_context::isolated);
  cores.execute([&] { tbb::parallel_for(0U, parts, work, tbb::static_partitioner(), context); });
}

}  // namespace histeq
