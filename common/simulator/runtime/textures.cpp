// Texture objects over linear memory, pitched memory and arrays.
#include "common/simulator/runtime/runtime.hpp"

// An array is pitched memory here.
struct cudaArray {
  void* memory;
  std::size_t pitch;
  std::size_t width;
  std::size_t height;
  cudaChannelFormatDesc format;
};

namespace histeq::simulator {
namespace {

Texture with_format(const cudaChannelFormatDesc& format) {
  Texture texture;
  texture.channel_bytes = format.x / 8;
  for (const int bits : {format.x, format.y, format.z, format.w})
    texture.channels += bits != 0 ? 1 : 0;
  require(std::has_single_bit(texture.channel_bytes) && texture.channel_bytes <= 4 &&
              texture.channels != 3,
          "A texture's format has 1, 2 or 4 channels of 8, 16 or 32 bits. "
          "cudaCreateChannelDesc<T>() gives that of a type.",
          cudaErrorInvalidChannelDescriptor);
  if (format.f > cudaChannelFormatKindFloat ||
      (format.f == cudaChannelFormatKindFloat && format.x != 32))
    throw Unsupported("this format of texture");
  texture.format = static_cast<Texture::Format>(format.f);
  return texture;
}

Texture over(const cudaArray& rows) {
  Texture texture = with_format(rows.format);
  texture.address = address_of(rows.memory);
  texture.sides = {static_cast<std::int64_t>(rows.width), static_cast<std::int64_t>(rows.height)};
  texture.pitch = rows.pitch;
  require(rows.memory != nullptr && rows.width > 0 && rows.height > 0,
          "The texture's pointer is null, or its size is 0.");
  require(texture.address % Limits::kTextureAlignment == 0 &&
              rows.pitch % Limits::kTexturePitchAlignment == 0,
          "A texture's memory must start at a multiple of 512, and its pitch be a multiple of 32.");
  return texture;
}

Texture over(const cudaResourceDesc& resource) {
  const auto& linear = resource.res.linear;
  const auto& pitched = resource.res.pitch2D;
  switch (resource.resType) {
    case cudaResourceTypeArray:
      require(resource.res.array.array != nullptr, "The array is null. Is resType the right one?");
      return over(*resource.res.array.array);
    case cudaResourceTypeLinear:
      return over({linear.devPtr, 0, linear.sizeInBytes / with_format(linear.desc).texel_bytes(), 1,
                   linear.desc});
    case cudaResourceTypePitch2D:
      return over(
          {pitched.devPtr, pitched.pitchInBytes, pitched.width, pitched.height, pitched.desc});
    default:
      throw Unsupported("mipmapped textures");
  }
}

void* place_in(cudaArray_t array, std::size_t x_bytes, std::size_t y) {
  return static_cast<std::uint8_t*>(array->memory) + y * array->pitch + x_bytes;
}

}  // namespace
}  // namespace histeq::simulator

using namespace histeq::simulator;
using std::size_t;

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                            cudaChannelFormatKind kind) {
  return {x, y, z, w, kind};
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* handle, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* reading,
                                    const cudaResourceViewDesc* view) {
  return guarded([&](Runtime& state) {
    state.refuse_during_capture();
    require(resource != nullptr && reading != nullptr, "One of the two descriptions is null.");
    if (view != nullptr) throw Unsupported("resource views");
    Texture texture = over(*resource);
    texture.scales_values = reading->readMode == cudaReadModeNormalizedFloat &&
                            texture.format != Texture::Format::floating;
    texture.scales_coordinates = reading->normalizedCoords != 0;
    texture.interpolates = reading->filterMode == cudaFilterModeLinear;
    require(!texture.scales_values || texture.channel_bytes < 4,
            "Only integers of 8 or 16 bits can be read as normalized floats.",
            cudaErrorInvalidNormSetting);
    require(!texture.interpolates || texture.scales_values ||
                texture.format == Texture::Format::floating,
            "A texture that gives integers cannot be filtered. Use cudaFilterModePoint.",
            cudaErrorInvalidFilterSetting);
    for (size_t axis = 0; axis < 2; ++axis) {
      // Wrapping and mirroring need normalized coordinates, and clamp without them.
      const auto edge = static_cast<Texture::Edge>(reading->addressMode[axis]);
      texture.edges[axis] =
          texture.scales_coordinates || edge == Texture::Edge::border ? edge : Texture::Edge::clamp;
    }
    *handle = state.device.add_texture(texture);
    state.hold(Resource::texture, *handle);
  });
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t handle) {
  return guarded([&](Runtime& state) {
    state.device.remove_texture(handle);
    state.resources.remove(Resource::texture, handle);
  });
}

cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* format, size_t width,
                            size_t height, unsigned /*flags*/) {
  cudaArray rows{nullptr, 0, width, std::max<size_t>(height, 1), *format};
  const cudaError_t error =
      cudaMallocPitch(&rows.memory, &rows.pitch,
                      width * (format->x + format->y + format->z + format->w) / 8, rows.height);
  if (error == cudaSuccess) *array = new cudaArray(rows);
  return error;
}

cudaError_t cudaFreeArray(cudaArray_t array) {
  const std::unique_ptr<cudaArray> owned(array);
  return cudaFree(owned ? owned->memory : nullptr);
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t array, size_t x_bytes, size_t y, const void* from,
                                size_t pitch, size_t width, size_t height, cudaMemcpyKind kind) {
  return cudaMemcpy2D(place_in(array, x_bytes, y), array->pitch, from, pitch, width, height, kind);
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t array, size_t x_bytes, size_t y, const void* from,
                                     size_t pitch, size_t width, size_t height, cudaMemcpyKind kind,
                                     cudaStream_t stream) {
  return cudaMemcpy2DAsync(place_in(array, x_bytes, y), array->pitch, from, pitch, width, height,
                           kind, stream);
}
