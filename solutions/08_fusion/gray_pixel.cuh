// The plainest pixel: one byte, which is its level.
#pragma once

#include "share.cuh"

struct GrayPixel {
  __device__ static unsigned level(const std::uint8_t* pixel) { return *pixel; }

  __device__ static void count(const Group<1>& group, LaneBins& bins) {
    for (const std::uint32_t word : group.words) {
      for (unsigned byte = 0; byte < 4; ++byte) bins.add_pixel(byte_of(word, byte));
    }
  }

  __device__ static void map(Place place, const LevelTable& table) {
    *place.out = table.levels[*place.in];
  }

  __device__ static Group<1> map(Group<1> group, const LevelTable& table) {
    for (std::uint32_t& word : group.words) {
      const auto mapped = [&](unsigned byte) { return table.levels[byte_of(word, byte)]; };
      word = __byte_perm(__byte_perm(mapped(0), mapped(1), 0x40),
                         __byte_perm(mapped(2), mapped(3), 0x40), 0x5410);
    }
    return group;
  }

  __device__ static unsigned byte_of(std::uint32_t word, unsigned byte) {
    return __byte_perm(word, 0, 0x4440 + byte);
  }
};
