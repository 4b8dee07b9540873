#include "common/worker/arena.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include "common/base/errors.hpp"

namespace histeq {

Arena::~Arena() {
  if (!mapped_.empty()) munmap(mapped_.data(), mapped_.size());
}

void Arena::cover(const std::vector<Region>& regions) {
  const std::size_t needed = regions.empty() ? 0 : regions.back().start + regions.back().total();
  if (needed <= mapped_.size()) return;
  void* address = MAP_FAILED;
  if (const auto size = static_cast<off_t>(needed);
      lseek(descriptor_, 0, SEEK_END) >= size || ftruncate(descriptor_, size) == 0) {
    address = mapped_.empty()
                  ? mmap(nullptr, needed, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor_, 0)
                  : mremap(mapped_.data(), mapped_.size(), needed, MREMAP_MAYMOVE);
  }
  if (address == MAP_FAILED) {
    throw KitError("cannot share {} bytes with a worker: {}", needed, std::strerror(errno));
  }
  mapped_ = {static_cast<std::uint8_t*>(address), needed};
}

}  // namespace histeq
