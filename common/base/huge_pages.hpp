/// @file
/// Fewer page faults for large buffers.
#pragma once

#include <sys/mman.h>

#include <memory>

namespace histeq {

/// For memory that is yet to be touched: faulting in an image's small pages can take longer than
/// equalizing it.
inline void prefer_huge_pages(void* first, std::size_t bytes) {
  constexpr std::size_t kHugePage = std::size_t{2} << 20;
  if (std::align(kHugePage, kHugePage, first, bytes) != nullptr)
    madvise(first, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
}

}  // namespace histeq
