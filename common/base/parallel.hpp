/// @file
/// Loops over all cores, on oneTBB's threads.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>

namespace histeq {

unsigned usable_cores();

/// Calls `body` for each index below `count`, started in order on up to `threads` threads. Bodies
/// may block, and may loop in turn: each loop has threads of its own, whatever the number of cores.
/// The first exception stops the loop and is rethrown.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body,
                  unsigned threads = usable_cores());

/// How many of `threads` are worth waking for some `pixels`.
inline unsigned threads_for(std::size_t pixels, unsigned threads) {
  constexpr std::size_t kLeastEach = std::size_t{1} << 16;
  return static_cast<unsigned>(std::clamp<std::size_t>(pixels / kLeastEach, 1, threads));
}

/// Cuts `count` items into even ranges, one a thread, and calls `body(part, first, end)` for each.
/// It is for short passes that never block. A thread gets the same part each time if it can, and
/// finds that in its cache.
void for_each_range(std::size_t count, unsigned threads,
                    const std::function<void(unsigned, std::size_t, std::size_t)>& body);

}  // namespace histeq
