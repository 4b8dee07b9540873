/// @file
/// A loop over all cores.
#pragma once

#include <cstddef>
#include <functional>

namespace histeq {

/// How many cores this process may use.
unsigned usable_cores();

/// Calls `body` for each index below `count`, started in order on up to `threads` threads. The
/// first exception stops the loop and is rethrown.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body,
                  unsigned threads = usable_cores());

}  // namespace histeq
