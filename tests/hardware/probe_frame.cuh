// What the generated probes stand in. See probes.hpp.
#pragma once

#include <histeq/lab.cuh>

using Word = unsigned long long;

struct Textures {
  cudaTextureObject_t of[8];
};

#define HISTEQ_LIST(...) __VA_ARGS__
#define PROBE(number, loads, ...)                                                 \
  __global__ void probe##number(const Word* operands, Word* results, Word* cells, \
                                Textures textures) {                              \
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;                     \
    [[maybe_unused]] const Word x[] = {HISTEQ_LIST loads};                        \
    [[maybe_unused]] Word* cell = cells + 4 * i;                                  \
    Word r[2] = {};                                                               \
    __VA_ARGS__                                                                   \
    results[2 * i] = r[0];                                                        \
    results[2 * i + 1] = r[1];                                                    \
  }

void run_probes(const Word* operands, Word* results, Word* cells, Textures textures,
                histeq::Launch launch);

// 0 to 5 have each way of leaving an 8x8 image, 6 is linear memory, and 7 interpolates.
inline cudaTextureObject_t make_texture(int number, const std::uint8_t* texels) {
  constexpr cudaTextureAddressMode kEdges[] = {
      cudaAddressModeClamp,  cudaAddressModeBorder, cudaAddressModeWrap,  cudaAddressModeClamp,
      cudaAddressModeMirror, cudaAddressModeWrap,   cudaAddressModeClamp, cudaAddressModeClamp};
  auto* data = const_cast<std::uint8_t*>(texels);
  cudaResourceDesc memory{};
  memory.resType = number == 6 ? cudaResourceTypeLinear : cudaResourceTypePitch2D;
  if (number == 6) {
    memory.res.linear = {data, cudaCreateChannelDesc<short>(), 256};
  } else {
    memory.res.pitch2D = {data, cudaCreateChannelDesc<std::uint8_t>(), 8, 8, 32};
  }
  cudaTextureDesc reading{};
  reading.addressMode[0] = reading.addressMode[1] = kEdges[number];
  reading.normalizedCoords = number >= 3 && number <= 5;
  reading.filterMode = number == 7 ? cudaFilterModeLinear : cudaFilterModePoint;
  reading.readMode = number == 7 ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
  cudaTextureObject_t texture = 0;
  HISTEQ_CHECK(cudaCreateTextureObject(&texture, &memory, &reading, nullptr));
  return texture;
}

// NOLINTNEXTLINE(misc-definitions-in-headers): each generated file is a stage of its own.
void apply(const std::uint8_t* pixels, std::size_t /*count*/, const std::uint8_t* levels,
           std::uint8_t* out, histeq::Launch launch) {
  Textures textures{};
  for (int i = 0; i < 8; ++i) textures.of[i] = make_texture(i, levels);
  run_probes(reinterpret_cast<const Word*>(pixels), reinterpret_cast<Word*>(out),
             static_cast<Word*>(launch.scratch), textures, launch);
}
