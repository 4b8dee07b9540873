#include "common/simulator/runtime/arrays.hpp"

namespace histeq::simulator {
namespace {

// Never destroyed, as the runtime is not.
std::map<cudaArray_const_t, std::unique_ptr<cudaArray>>& live_arrays() {
  static auto* const arrays = new std::map<cudaArray_const_t, std::unique_ptr<cudaArray>>;
  return *arrays;
}

void check_shape(const cudaExtent& extent, unsigned flags) {
  constexpr unsigned kKnownFlags =
      cudaArrayLayered | cudaArraySurfaceLoadStore | cudaArrayCubemap | cudaArrayTextureGather;
  constexpr std::size_t kLongestSide = 131072;
  if ((flags & ~kKnownFlags) != 0) throw Unsupported("arrays with the flags {:#x}", flags);
  const bool is_layered = (flags & cudaArrayLayered) != 0;
  require(extent.width > 0, "An array's width cannot be 0.");
  require(std::max({extent.width, extent.height, extent.depth}) <= kLongestSide,
          "No array can be that large. Its width counts elements, and not bytes.");
  require(
      is_layered ? extent.depth > 0 : extent.depth == 0 || extent.height > 0,
      "A layered array's depth is its number of layers. Any other with a depth needs a height.");
  require(
      (flags & cudaArrayCubemap) == 0 || (extent.width == extent.height &&
                                          (is_layered ? extent.depth % 6 == 0 : extent.depth == 6)),
      "A cubemap's faces are square, and its depth is 6 for each cube.");
  require((flags & cudaArrayTextureGather) == 0 || (extent.height > 0 && extent.depth == 0),
          "Only an array of two dimensions can be gathered from.");
}

}  // namespace

const cudaArray& array_of(cudaArray_const_t handle) {
  require(live_arrays().contains(handle), "That array was never allocated, or has been freed.",
          cudaErrorInvalidResourceHandle);
  return *handle;
}

Texture with_format(const cudaChannelFormatDesc& format) {
  if (format.f > cudaChannelFormatKindNone) throw Unsupported("this format of texture");
  Texture texture;
  texture.channel_bytes = format.x / 8;
  for (const int bits : {format.x, format.y, format.z, format.w})
    texture.channels += bits != 0 ? 1 : 0;
  require(std::has_single_bit(texture.channel_bytes) && texture.channel_bytes <= 4 &&
              texture.channels != 3 && format.f != cudaChannelFormatKindNone &&
              (format.f != cudaChannelFormatKindFloat || texture.channel_bytes > 1) &&
              std::cmp_equal(format.x + format.y + format.z + format.w, 8 * texture.texel_bytes()),
          "A texture's format has 1, 2 or 4 channels of 8, 16 or 32 bits. "
          "cudaCreateChannelDesc<T>() gives that of a type.",
          cudaErrorInvalidChannelDescriptor);
  texture.format = static_cast<Texture::Format>(format.f);
  return texture;
}

}  // namespace histeq::simulator

using namespace histeq::simulator;
using std::size_t;

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                            cudaChannelFormatKind kind) {
  return {x, y, z, w, kind};
}

cudaError_t cudaMalloc3DArray(cudaArray_t* handle, const cudaChannelFormatDesc* format,
                              cudaExtent extent, unsigned flags) {
  cudaError_t error = guarded([&](Runtime&) {
    require(handle != nullptr && format != nullptr, "One of the pointers is null.");
    with_format(*format);
    check_shape(extent, flags);
  });
  if (error != cudaSuccess) return error;
  auto array = std::make_unique<cudaArray>(cudaArray{nullptr, 0, extent, *format, flags});
  error = cudaMallocPitch(&array->memory, &array->pitch, array->row_bytes(),
                          array->rows() * array->slices());
  if (error != cudaSuccess) return error;
  return guarded([&](Runtime&) {
    *handle = array.get();
    live_arrays()[*handle] = std::move(array);
  });
}

cudaError_t cudaMallocArray(cudaArray_t* handle, const cudaChannelFormatDesc* format, size_t width,
                            size_t height, unsigned flags) {
  return cudaMalloc3DArray(handle, format, {width, height, 0}, flags);
}

cudaError_t cudaFreeArray(cudaArray_t handle) {
  void* memory = nullptr;
  const cudaError_t error = guarded([&](Runtime& state) {
    state.refuse_during_capture();
    if (handle == nullptr) return;
    memory = array_of(handle).memory;
    live_arrays().erase(handle);
  });
  return error != cudaSuccess ? error : cudaFree(memory);
}

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc* format, cudaExtent* extent, unsigned* flags,
                             cudaArray_t handle) {
  return guarded([&](Runtime&) {
    const cudaArray& array = array_of(handle);
    if (format != nullptr) *format = array.format;
    if (extent != nullptr) *extent = array.extent;
    if (flags != nullptr) *flags = array.flags;
  });
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* format, cudaArray_const_t handle) {
  return cudaArrayGetInfo(format, nullptr, nullptr, const_cast<cudaArray_t>(handle));
}
