// The plainest pixel: one byte, which is its level.
#pragma once

#include "share.cuh"

struct GrayPixel {
  __device__ static std::uint32_t load(const std::uint8_t* from) { return *from; }
  __device__ static unsigned level(std::uint32_t pixel) { return pixel; }

  template <unsigned kBinsApart>
  __device__ static void count(const Group<1>& group, std::uint32_t* bins) {
#pragma unroll
    for (unsigned i = 0; i < 16; ++i) {
      atomicAdd(&histeq::at_byte<kBinsApart>(bins, group.words[i / 4], i % 4), 1);
    }
  }

  __device__ static void count(const Group<1>& group, LaneBins& bins) {
    count<histeq::kWarpSize>(group, bins.column());
  }

  template <class Table>
  __device__ static void map(std::uint32_t pixel, const Table& table, std::uint8_t* out) {
    *out = table.at(pixel, 0);
  }

  template <class Table>
  __device__ static Group<1> map(Group<1> group, const Table& table) {
#pragma unroll
    for (std::uint32_t& word : group.words) {
      const auto mapped = [&](unsigned byte) { return table.at(word, byte); };
      word = __byte_perm(__byte_perm(mapped(0), mapped(1), 0x40),
                         __byte_perm(mapped(2), mapped(3), 0x40), 0x5410);
    }
    return group;
  }
};
