// Copies of arrays and of volumes, each made of copies of rectangles.
#include "common/simulator/runtime/arrays.hpp"

namespace histeq::simulator {
namespace {

using std::size_t;

// One side of a copy, and where in it the copy starts.
struct Volume {
  const void* memory;
  size_t pitch;
  size_t rows;      // Of each slice.
  cudaPos start{};  // With x in bytes.
  const cudaArray* array = nullptr;

  [[nodiscard]] void* at(size_t slice) const {
    return reinterpret_cast<void*>(address_of(memory) +
                                   ((start.z + slice) * rows + start.y) * pitch + start.x);
  }
};

Volume in_array(cudaArray_const_t handle, size_t x_bytes, size_t y, size_t z = 0) {
  const cudaArray& array = array_of(handle);
  return {array.memory, array.pitch, array.rows(), {x_bytes, y, z}, &array};
}

struct VolumeCopy {
  Volume to;
  Volume from;
  cudaExtent extent;  // With the width in bytes.
};
using VolumeCopies = std::vector<VolumeCopy>;

void check_fit(const Volume& side, const cudaExtent& extent) {
  const auto fits = [](size_t start, size_t length, size_t room) {
    return start <= room && length <= room - start;
  };
  const bool fits_rows = fits(side.start.y, extent.height, side.rows);
  if (side.array == nullptr) {
    require(fits_rows || (extent.depth <= 1 && side.start.z == 0),
            "The copy has more rows than a slice of the pitched pointer, which its ysize gives.",
            cudaErrorInvalidPitchValue);
    return;
  }
  require(
      fits(side.start.x, extent.width, side.array->row_bytes()) && fits_rows &&
          fits(side.start.z, extent.depth, side.array->slices()),
      fmt::format("The copy does not fit the array, whose {} x {} rows have {} bytes each. Only "
                  "cudaMemcpy3D counts an array's width in elements.",
                  side.array->slices(), side.rows, side.array->row_bytes()));
}

// With no stream, it is the form that is not Async. `plan` may refuse the call.
cudaError_t copy_volumes(const std::function<VolumeCopies()>& plan, cudaMemcpyKind kind,
                         std::optional<cudaStream_t> stream = {}) {
  VolumeCopies copies;
  cudaError_t error = guarded([&](Runtime&) {
    copies = plan();
    for (const auto& [to, from, extent] : copies) {
      require(kind == cudaMemcpyDefault || kind == cudaMemcpyDeviceToDevice ||
                  ((to.array == nullptr || kind == cudaMemcpyHostToDevice) &&
                   (from.array == nullptr || kind == cudaMemcpyDeviceToHost)),
              "An array is on the device, and the direction says that it is on the host.",
              cudaErrorInvalidMemcpyDirection);
      check_fit(to, extent);
      check_fit(from, extent);
    }
  });
  for (const auto& [to, from, extent] : copies) {
    const size_t together =
        to.rows == extent.height && from.rows == extent.height ? extent.depth : 1;
    for (size_t z = 0; z < extent.depth && error == cudaSuccess; z += together) {
      const size_t rows = together * extent.height;
      error = stream ? cudaMemcpy2DAsync(to.at(z), to.pitch, from.at(z), from.pitch, extent.width,
                                         rows, kind, *stream)
                     : cudaMemcpy2D(to.at(z), to.pitch, from.at(z), from.pitch, extent.width, rows,
                                    kind);
    }
  }
  return error;
}

// The older copies count bytes, which run on from the end of one row into the next.
VolumeCopies as_rows(Volume to, Volume from, size_t bytes) {
  const auto room_in = [](const Volume& side) {
    require(side.array == nullptr ||
                (side.start.x < side.array->row_bytes() && side.start.y < side.rows),
            "The copy does not fit the array.");
    return side.array == nullptr ? ~size_t{0} : side.array->row_bytes() - side.start.x;
  };
  VolumeCopies copies;
  while (bytes > 0) {
    const size_t width = std::min({bytes, room_in(to), room_in(from)});
    const auto is_whole = [&](const Volume& side) {
      return side.array == nullptr || side.array->row_bytes() == width;
    };
    const size_t rows = is_whole(to) && is_whole(from) ? bytes / width : 1;
    for (Volume* side : {&to, &from}) {
      if (side->array == nullptr) side->pitch = width;
    }
    copies.push_back({to, from, {width, rows, 1}});
    bytes -= width * rows;
    for (Volume* side : {&to, &from}) {
      side->start.x += width * rows;
      if (side->array == nullptr) continue;
      side->start.y += side->start.x / side->array->row_bytes();
      side->start.x %= side->array->row_bytes();
    }
  }
  return copies;
}

Volume in_memory(const void* memory, size_t pitch = 0) { return {memory, pitch, 0}; }

// Positions and the width count elements in an array, and bytes elsewhere.
VolumeCopies as_volume(const cudaMemcpy3DParms* copy) {
  require(copy != nullptr, "The description is null.");
  if (std::min({copy->extent.width, copy->extent.height, copy->extent.depth}) == 0) return {};
  const auto side = [](cudaArray_t array, const cudaPitchedPtr& pitched, const cudaPos& start) {
    require(
        (array == nullptr) != (pitched.ptr == nullptr),
        "Each side needs either an array or a pointer. Start from cudaMemcpy3DParms copy = {}.");
    return array != nullptr
               ? in_array(array, start.x * array_of(array).texel_bytes(), start.y, start.z)
               : Volume{pitched.ptr, pitched.pitch, pitched.ysize, start};
  };
  VolumeCopy whole{side(copy->dstArray, copy->dstPtr, copy->dstPos),
                   side(copy->srcArray, copy->srcPtr, copy->srcPos), copy->extent};
  const cudaArray* array = whole.to.array != nullptr ? whole.to.array : whole.from.array;
  if (array != nullptr) whole.extent.width *= array->texel_bytes();
  require(whole.from.array == nullptr || whole.from.array->texel_bytes() == array->texel_bytes(),
          "The elements of the two arrays differ in size.");
  for (const Volume& volume : {whole.to, whole.from}) {
    require(volume.array != nullptr || whole.extent.width <= volume.pitch,
            "A pitch is less than the width of the copy. A pitch is in bytes.");
  }
  return {whole};
}

}  // namespace
}  // namespace histeq::simulator

using namespace histeq::simulator;
using std::size_t;

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* copy) {
  return copy_volumes([&] { return as_volume(copy); },
                      copy != nullptr ? copy->kind : cudaMemcpyDefault);
}

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* copy, cudaStream_t stream) {
  return copy_volumes([&] { return as_volume(copy); },
                      copy != nullptr ? copy->kind : cudaMemcpyDefault, stream);
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch,
                                size_t width, size_t height, cudaMemcpyKind kind) {
  return copy_volumes(
      [&] {
        return VolumeCopies{{in_array(to, x, y), in_memory(from, pitch), {width, height, 1}}};
      },
      kind);
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t x, size_t y, const void* from,
                                     size_t pitch, size_t width, size_t height, cudaMemcpyKind kind,
                                     cudaStream_t stream) {
  return copy_volumes(
      [&] {
        return VolumeCopies{{in_array(to, x, y), in_memory(from, pitch), {width, height, 1}}};
      },
      kind, stream);
}

cudaError_t cudaMemcpy2DFromArray(void* to, size_t pitch, cudaArray_const_t from, size_t x,
                                  size_t y, size_t width, size_t height, cudaMemcpyKind kind) {
  return copy_volumes(
      [&] {
        return VolumeCopies{{in_memory(to, pitch), in_array(from, x, y), {width, height, 1}}};
      },
      kind);
}

cudaError_t cudaMemcpy2DFromArrayAsync(void* to, size_t pitch, cudaArray_const_t from, size_t x,
                                       size_t y, size_t width, size_t height, cudaMemcpyKind kind,
                                       cudaStream_t stream) {
  return copy_volumes(
      [&] {
        return VolumeCopies{{in_memory(to, pitch), in_array(from, x, y), {width, height, 1}}};
      },
      kind, stream);
}

cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t to, size_t to_x, size_t to_y,
                                     cudaArray_const_t from, size_t from_x, size_t from_y,
                                     size_t width, size_t height, cudaMemcpyKind kind) {
  return copy_volumes(
      [&] {
        return VolumeCopies{
            {in_array(to, to_x, to_y), in_array(from, from_x, from_y), {width, height, 1}}};
      },
      kind);
}

cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t bytes,
                              cudaMemcpyKind kind) {
  return copy_volumes([&] { return as_rows(in_array(to, x, y), in_memory(from), bytes); }, kind);
}

cudaError_t cudaMemcpyToArrayAsync(cudaArray_t to, size_t x, size_t y, const void* from,
                                   size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_volumes([&] { return as_rows(in_array(to, x, y), in_memory(from), bytes); }, kind,
                      stream);
}

cudaError_t cudaMemcpyFromArray(void* to, cudaArray_const_t from, size_t x, size_t y, size_t bytes,
                                cudaMemcpyKind kind) {
  return copy_volumes([&] { return as_rows(in_memory(to), in_array(from, x, y), bytes); }, kind);
}

cudaError_t cudaMemcpyFromArrayAsync(void* to, cudaArray_const_t from, size_t x, size_t y,
                                     size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_volumes([&] { return as_rows(in_memory(to), in_array(from, x, y), bytes); }, kind,
                      stream);
}

cudaError_t cudaMemcpyArrayToArray(cudaArray_t to, size_t to_x, size_t to_y, cudaArray_const_t from,
                                   size_t from_x, size_t from_y, size_t bytes,
                                   cudaMemcpyKind kind) {
  return copy_volumes(
      [&] { return as_rows(in_array(to, to_x, to_y), in_array(from, from_x, from_y), bytes); },
      kind);
}
