/// @file
/// Shares one image among threads that stay ready between calls, because a whole pass can take less
/// time than starting one.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>

namespace histeq {

/// How many of `threads` are worth waking for some `pixels`.
inline unsigned threads_for(std::size_t pixels, unsigned threads) {
  constexpr std::size_t kLeastEach = std::size_t{1} << 16;
  return static_cast<unsigned>(std::clamp<std::size_t>(pixels / kLeastEach, 1, threads));
}

/// Calls `body` for each index below `parts`, on a thread each. The same thread gets the same part
/// each time if it can, and finds it in its cache. If any throws, one exception is rethrown.
void run_parts(unsigned parts, const std::function<void(unsigned)>& body);

/// Cuts `count` items into even ranges, one a thread, and calls `body(part, first, end)` for each.
template <class Body>
void for_each_range(std::size_t count, unsigned threads, const Body& body) {
  const auto parts = static_cast<unsigned>(std::min<std::size_t>(threads, count));
  if (parts <= 1) return body(0U, std::size_t{0}, count);
  run_parts(parts,
            [&](unsigned part) { body(part, count * part / parts, count * (part + 1) / parts); });
}

}  // namespace histeq
