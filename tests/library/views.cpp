#include "tests/library/views.hpp"

#include <algorithm>

#include "reference/clahe/plain.hpp"
#include "reference/colour/kinds.hpp"
#include "reference/deep/kinds.hpp"

namespace histeq {

Call placed(Call call, unsigned in_x, unsigned out_x, unsigned spare) {
  const std::size_t bytes = call.pixel_bytes();
  const std::size_t pitch = (call.width + spare) * bytes;
  call.in = {in_x * bytes, pitch, pitch * call.height};
  call.out = {out_x * bytes, pitch, pitch * call.height};
  return call;
}

Bytes content_for(const Call& call, const std::string& scene, std::uint32_t seed) {
  const Case input{.size = {static_cast<unsigned>(call.width), static_cast<unsigned>(call.height)},
                   .scene = scene,
                   .repeat = static_cast<unsigned>(call.frames),
                   .seed = seed};
  return *(call.operation == Operation::colour ? kinds::colours_of
           : call.operation == Operation::deep ? kinds::deep_pixels_of
                                               : kinds::frames_of)(input);
}

Bytes answer_for(const Call& call, const Bytes& pixels) {
  if (call.operation == Operation::clahe)
    return reference::clahe(pixels, call.width, call.height, {call.clip, call.columns, call.rows});
  const Kind& kind = find_kind(call.operation == Operation::colour ? "equalize_colour"
                               : call.operation == Operation::deep ? "equalize_deep"
                                                                   : "equalize_batch");
  Bytes answer;
  kind.run_reference(
      {{{.data = share(pixels)}}, {{{kinds::buffer(0), kinds::number(call.width * call.height)}}}},
      answer);
  return answer;
}

std::size_t end_of(const Call& call, const Placement& view) {
  return view.offset + (call.frames - 1) * view.stride + (call.height - 1) * view.pitch +
         call.width * call.pixel_bytes();
}

Bytes painted(Bytes canvas, const Call& call, const Placement& view, const Bytes& pixels) {
  const std::size_t row_bytes = call.width * call.pixel_bytes();
  for (std::size_t row = 0; row < call.frames * call.height; ++row) {
    const std::size_t at =
        view.offset + row / call.height * view.stride + row % call.height * view.pitch;
    std::copy_n(&pixels.at(row * row_bytes), row_bytes, &canvas.at(at));
  }
  return canvas;
}

Job job_for(const Call& call, const std::string& module, Bytes source, Bytes before, Bytes after) {
  using kinds::buffer;
  Step step{{buffer(0), buffer(1), buffer(2), kinds::number(before.size())}, module};
  for (const std::uint64_t word : from_bytes<std::uint64_t>(to_bytes(std::array{call})))
    step.arguments.push_back(kinds::number(word));
  return {{{"source", Role::input, share(std::move(source))},
           {"before", Role::input, share(std::move(before))},
           {"canvas", Role::output, share(std::move(after))}},
          {step}};
}

}  // namespace histeq
