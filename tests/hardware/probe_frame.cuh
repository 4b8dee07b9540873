// What the generated probes stand in. See probes.hpp.
#pragma once

#include <histeq/lab.cuh>
#include <vector>

using Word = unsigned long long;

enum ArrayTexture {
  kLine,
  kVolume,
  kSmoothVolume,
  kLines,
  kPlanes,
  kSmoothPlanes,
  kCube,
  kSmoothCube,
  kWrappedCube,
  kCubes,
  kGathered,
  kWrappedGathered,
  kHalves,
  kArrayTextures
};
enum Surface { k1D, k2D, k3D, k1DLayered, k2DLayered, kCubemap, kCubemapLayered, kSurfaces };

struct Textures {
  cudaTextureObject_t of[8];
  cudaTextureObject_t arrays[kArrayTextures];
  cudaSurfaceObject_t read[kSurfaces];
  cudaSurfaceObject_t written[kCubemap];  // With a part for each thread.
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

// Its floats are from 0 to 1, and any other format has arbitrary bits.
inline cudaResourceDesc make_array(cudaExtent extent, unsigned flags,
                                   cudaChannelFormatDesc format = cudaCreateChannelDesc<float>()) {
  cudaResourceDesc memory{};
  memory.resType = cudaResourceTypeArray;
  HISTEQ_CHECK(cudaMalloc3DArray(&memory.res.array.array, &format, extent, flags));
  cudaMemcpy3DParms copy{};
  copy.extent = {extent.width, extent.height + (extent.height == 0),
                 extent.depth + (extent.depth == 0)};
  std::vector<unsigned> words(copy.extent.width * copy.extent.height * copy.extent.depth);
  for (unsigned i = 0; i < words.size(); ++i) {
    words[i] = (i + 1) * (i + 7) * 2654435761U;
    const float fraction = static_cast<float>(words[i]) * 0x1p-32F;
    if (format.x == 32) memcpy(&words[i], &fraction, sizeof(fraction));
  }
  copy.srcPtr = {words.data(), extent.width * 4, extent.width, copy.extent.height};
  copy.dstArray = memory.res.array.array;
  copy.kind = cudaMemcpyHostToDevice;
  HISTEQ_CHECK(cudaMemcpy3D(&copy));
  return memory;
}

inline void make_array_textures(cudaTextureObject_t* textures) {
  enum Way { kPlain = 0, kScaled = 1, kSmooth = 2 };
  const auto make = [&](ArrayTexture which, cudaResourceDesc memory, cudaTextureAddressMode edge,
                        int way) {
    cudaTextureDesc reading{};
    reading.addressMode[0] = reading.addressMode[1] = edge;
    reading.addressMode[2] = edge == cudaAddressModeWrap ? cudaAddressModeMirror : edge;
    reading.borderColor[0] = 0.375F;
    reading.normalizedCoords = way & kScaled;
    reading.filterMode = (way & kSmooth) != 0 ? cudaFilterModeLinear : cudaFilterModePoint;
    HISTEQ_CHECK(cudaCreateTextureObject(&textures[which], &memory, &reading, nullptr));
  };
  const cudaResourceDesc volume = make_array({8, 4, 16}, 0);
  const cudaResourceDesc planes = make_array({8, 4, 3}, cudaArrayLayered);
  const cudaResourceDesc cube = make_array({8, 8, 6}, cudaArrayCubemap);
  const cudaResourceDesc colours =
      make_array({8, 4, 0}, cudaArrayTextureGather, cudaCreateChannelDesc<uchar4>());
  make(kLine, make_array({7, 0, 0}, 0), cudaAddressModeBorder, kPlain);
  make(kVolume, volume, cudaAddressModeClamp, kPlain);
  make(kSmoothVolume, volume, cudaAddressModeWrap, kScaled | kSmooth);
  make(kLines, make_array({8, 0, 3}, cudaArrayLayered), cudaAddressModeMirror, kScaled);
  make(kPlanes, planes, cudaAddressModeBorder, kPlain);
  make(kSmoothPlanes, planes, cudaAddressModeBorder, kSmooth);
  make(kCube, cube, cudaAddressModeClamp, kScaled);
  make(kSmoothCube, cube, cudaAddressModeClamp, kSmooth);
  make(kWrappedCube, cube, cudaAddressModeWrap, kScaled | kSmooth);
  make(kCubes, make_array({4, 4, 18}, cudaArrayCubemap | cudaArrayLayered), cudaAddressModeWrap,
       kScaled);
  make(kGathered, colours, cudaAddressModeClamp, kPlain);
  make(kWrappedGathered, colours, cudaAddressModeWrap, kScaled);
  make(kHalves, make_array({16, 16, 0}, 0, cudaCreateChannelDescHalf2()), cudaAddressModeClamp,
       kPlain);
}

inline cudaSurfaceObject_t make_surface(int which, cudaExtent extent) {
  const bool is_layered = which == k1DLayered || which == k2DLayered || which == kCubemapLayered;
  const cudaResourceDesc memory =
      make_array(extent, cudaArraySurfaceLoadStore | (is_layered ? cudaArrayLayered : 0) |
                             (which >= kCubemap ? cudaArrayCubemap : 0));
  cudaSurfaceObject_t surface = 0;
  HISTEQ_CHECK(cudaCreateSurfaceObject(&surface, &memory));
  return surface;
}

// NOLINTNEXTLINE(misc-definitions-in-headers): each generated file is a stage of its own.
void apply(const std::uint8_t* pixels, std::size_t /*count*/, const std::uint8_t* levels,
           std::uint8_t* out, histeq::Launch launch) {
  Textures textures{};
  for (int i = 0; i < 8; ++i) textures.of[i] = make_texture(i, levels);
  make_array_textures(textures.arrays);
  constexpr cudaExtent kRead[] = {{8, 0, 0}, {8, 4, 0}, {8, 4, 6}, {8, 0, 6},
                                  {8, 4, 6}, {8, 8, 6}, {8, 8, 12}};
  constexpr cudaExtent kWritten[] = {
      {16384, 0, 0}, {4, 4096, 0}, {4, 64, 64}, {256, 0, 64}, {4, 64, 64}};
  for (int i = 0; i < kSurfaces; ++i) textures.read[i] = make_surface(i, kRead[i]);
  for (int i = 0; i < kCubemap; ++i) textures.written[i] = make_surface(i, kWritten[i]);
  run_probes(reinterpret_cast<const Word*>(pixels), reinterpret_cast<Word*>(out),
             static_cast<Word*>(launch.scratch), textures, launch);
}
