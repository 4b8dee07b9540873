/// @file
/// Shares one image among threads. OpenMP's stay ready between calls, which matters when a whole
/// pass takes less time than starting a thread.
#pragma once

#include <algorithm>
#include <cstddef>

namespace histeq {

/// How many of `threads` are worth waking for some `pixels`.
inline unsigned threads_for(std::size_t pixels, unsigned threads) {
  constexpr std::size_t kLeastEach = std::size_t{1} << 16;
  return static_cast<unsigned>(std::clamp<std::size_t>(pixels / kLeastEach, 1, threads));
}

/// Cuts `count` items into even ranges, one a thread, and calls `body(part, first, end)` for each.
/// The same thread gets the same range each time, and finds it in its cache. `body` must not throw.
template <class Body>
void for_each_range(std::size_t count, unsigned threads, const Body& body) {
  const auto parts = static_cast<unsigned>(std::min<std::size_t>(threads, count));
  if (parts <= 1) return body(0U, std::size_t{0}, count);
#pragma omp parallel for num_threads(parts) schedule(static)
  for (unsigned part = 0; part < parts; ++part)
    body(part, count * part / parts, count * (part + 1) / parts);
}

}  // namespace histeq
