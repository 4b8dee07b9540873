/// @file
/// What one launch or copy touched, for finding races between streams.
#pragma once

#include <map>
#include <optional>

#include "common/simulator/memory/region.hpp"

namespace histeq::simulator {

// What host memory held when some work read it.
struct HostBytes {
  std::uint64_t address = 0;
  std::string bytes;
};

// For each allocation and kind of access, a bit for each byte.
class Footprint {
 public:
  explicit Footprint(std::string what, Place queued_at = {})
      : what_(std::move(what)), queued_at_(std::move(queued_at)) {}

  class Bytes {
   public:
    void add(std::size_t begin, std::size_t end);
    void absorb(Bytes& other);
    [[nodiscard]] std::optional<std::size_t> first_shared_with(const Bytes& other) const;

   private:
    std::map<std::size_t, std::array<std::uint64_t, 16>> pages_;
  };

  // Where accesses of this kind are to be added, or null if no other work can run beside this.
  Bytes* accesses(const Region& region, Traits traits);
  // Adds all that `other` touched, and empties it.
  void absorb(Footprint& other);

  // The finding, if both touched the same bytes and the order matters.
  [[nodiscard]] std::optional<Finding> race_with(const Footprint& other) const;

  void note_host_read(std::uint64_t address, std::span<const std::uint8_t> bytes);

  bool has_company = false;
  std::optional<std::vector<HostBytes>> host_reads;  // Kept only if it starts out empty.

 private:
  struct Accesses {
    std::uint64_t base = 0;
    Traits traits = 0;
    std::string name;
    std::size_t begin = 0;
    Bytes bytes;
  };

  std::string what_;
  Place queued_at_;
  std::vector<Accesses> all_;
};

}  // namespace histeq::simulator
