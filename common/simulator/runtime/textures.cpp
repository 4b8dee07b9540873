// Texture objects over linear memory, pitched memory and arrays, and surface objects over arrays.
#include "common/simulator/runtime/arrays.hpp"

namespace histeq::simulator {
namespace {

Texture over(const cudaArray& array) {
  Texture texture = with_format(array.format);
  texture.address = address_of(array.memory);
  texture.sides = {static_cast<std::int64_t>(array.extent.width),
                   static_cast<std::int64_t>(array.rows()),
                   static_cast<std::int64_t>(array.slices())};
  texture.pitch = array.pitch;
  require(array.memory != nullptr && array.extent.width > 0,
          "The texture's pointer is null, or its size is 0.");
  require(texture.address % Limits::kTextureAlignment == 0 &&
              array.pitch % Limits::kTexturePitchAlignment == 0,
          "A texture's memory must start at a multiple of 512, and its pitch be a multiple of 32.");
  return texture;
}

Texture over(const cudaResourceDesc& resource) {
  const auto& linear = resource.res.linear;
  const auto& pitched = resource.res.pitch2D;
  switch (resource.resType) {
    case cudaResourceTypeArray:
      require(resource.res.array.array != nullptr, "The array is null. Is resType the right one?");
      return over(array_of(resource.res.array.array));
    case cudaResourceTypeLinear:
      return over({linear.devPtr,
                   0,
                   {linear.sizeInBytes / with_format(linear.desc).texel_bytes(), 0, 0},
                   linear.desc});
    case cudaResourceTypePitch2D:
      require(pitched.height > 0, "The texture's height is 0.");
      return over(
          {pitched.devPtr, pitched.pitchInBytes, {pitched.width, pitched.height, 0}, pitched.desc});
    default:
      throw Unsupported("mipmapped textures");
  }
}

struct Description {
  cudaResourceDesc resource;
  cudaTextureDesc reading;
};

// What each object was made from. Never destroyed, as the runtime is not.
std::map<std::uint64_t, Description>& descriptions() {
  static auto* const made = new std::map<std::uint64_t, Description>;
  return *made;
}

const Description& description_of(const Runtime& state, Resource type, std::uint64_t handle) {
  require(state.resources.has(type, handle),
          "That object was never created, or has been destroyed.");
  return descriptions().at(handle);
}

cudaError_t destroy_object(Resource type, std::uint64_t handle) {
  return guarded([&](Runtime& state) {
    if (!state.resources.has(type, handle)) return;
    state.device.remove_texture(handle);
    state.resources.remove(type, handle);
    descriptions().erase(handle);
  });
}

}  // namespace
}  // namespace histeq::simulator

using namespace histeq::simulator;
using std::size_t;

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
    if (reading->sRGB != 0) throw Unsupported("textures that convert from sRGB");
    if (reading->seamlessCubemap != 0 && texture.interpolates)
      throw Unsupported("filtering across the edges of a cubemap");
    if (resource->resType != cudaResourceTypeLinear)
      texture.border = std::bit_cast<Texture::Texel>(reading->borderColor);
    for (size_t axis = 0; axis < texture.edges.size(); ++axis) {
      // Wrapping and mirroring need normalized coordinates, and clamp without them.
      const auto edge = static_cast<Texture::Edge>(reading->addressMode[axis]);
      texture.edges[axis] =
          texture.scales_coordinates || edge == Texture::Edge::border ? edge : Texture::Edge::clamp;
    }
    *handle = state.device.add_texture(texture);
    state.hold(Resource::texture, *handle);
    descriptions()[*handle] = {*resource, *reading};
  });
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t handle) {
  return destroy_object(Resource::texture, handle);
}

cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc* resource,
                                             cudaTextureObject_t handle) {
  return guarded([&](Runtime& state) {
    *resource = description_of(state, Resource::texture, handle).resource;
  });
}

cudaError_t cudaGetTextureObjectTextureDesc(cudaTextureDesc* reading, cudaTextureObject_t handle) {
  return guarded(
      [&](Runtime& state) { *reading = description_of(state, Resource::texture, handle).reading; });
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* handle, const cudaResourceDesc* resource) {
  return guarded([&](Runtime& state) {
    state.refuse_during_capture();
    require(resource != nullptr, "The description is null.");
    require(resource->resType == cudaResourceTypeArray,
            "A surface is made from an array, so resType must be cudaResourceTypeArray.",
            cudaErrorInvalidChannelDescriptor);
    Texture surface = over(*resource);
    surface.is_surface = true;
    *handle = state.device.add_texture(surface);
    state.hold(Resource::surface, *handle);
    descriptions()[*handle] = {*resource, {}};
  });
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t handle) {
  return destroy_object(Resource::surface, handle);
}

cudaError_t cudaGetSurfaceObjectResourceDesc(cudaResourceDesc* resource,
                                             cudaSurfaceObject_t handle) {
  return guarded([&](Runtime& state) {
    *resource = description_of(state, Resource::surface, handle).resource;
  });
}
