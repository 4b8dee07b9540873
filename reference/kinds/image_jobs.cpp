#include "reference/kinds/image_jobs.hpp"

#include "reference/kinds/parts.hpp"

namespace histeq {
namespace {

using kinds::buffer;
using kinds::number;

Job packed_job(const char* name, SharedBytes input, SharedBytes answer, unsigned channels,
               unsigned sample_bytes) {
  const std::size_t count = input->size() / channels / sample_bytes;
  return {{{name, Role::input, std::move(input), sample_bytes},
           {"out", Role::output, std::move(answer), sample_bytes}},
          {{{buffer(0), number(count), buffer(1)}}}};
}

}  // namespace

Job gray_image_job(SharedBytes pixels, SharedBytes answer) {
  return packed_job("pixels", std::move(pixels), std::move(answer), 1, 1);
}

Job colour_image_job(SharedBytes rgb, SharedBytes answer) {
  Job job = packed_job("rgb", std::move(rgb), std::move(answer), 3, 1);
  for (Buffer& pixels : job.buffers) pixels.channels = "RGB";
  return job;
}

Job deep_image_job(SharedBytes pixels, SharedBytes answer) {
  return packed_job("pixels", std::move(pixels), std::move(answer), 1, 2);
}

Job clahe_image_job(Size size, const reference::Clahe& options, SharedBytes pixels,
                    SharedBytes answer) {
  const Tiling tiling = make_tiling(size.width, size.height, options.columns, options.rows);
  const Argument width = number(size.width);
  const Argument height = number(size.height);
  const Argument columns = number(tiling.columns);
  const Argument rows = number(tiling.rows);
  const Argument limit = number(clip_limit(tiling, options.clip));
  return {{{"pixels", Role::input, std::move(pixels)},
           {"tables", Role::temporary, share(Bytes(columns.value * rows.value * kLevels))},
           {"out", Role::output, std::move(answer)}},
          {{{buffer(0), width, width, height, columns, rows, limit, buffer(1)}},
           {{buffer(0), width, width, height, columns, rows, buffer(1), buffer(2), width}}}};
}

}  // namespace histeq
