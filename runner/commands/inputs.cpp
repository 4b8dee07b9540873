#include "common/base/errors.hpp"
#include "reference/pictures/plain.hpp"
#include "reference/pictures/tuned.hpp"
#include "runner/commands/images.hpp"

namespace histeq {

Machine choose_machine(const std::string& on) {
  if (on != "auto" && on != "gpu") return {};
  Machine machine = Machine::best();
  if (on == "gpu" && !machine.on_gpu())
    throw InputError("there is no GPU to run on: {}", machine.gpu.problem);
  return machine;
}

void note_first_frame(const fs::path& file) {
  fmt::print(stderr, "histeq: {} has several frames, and only the first is used\n", display(file));
}

Image read_first_frame(const fs::path& file) {
  Image image = read_image(file);
  if (image.metadata.has_more_frames) note_first_frame(file);
  return image;
}

Case load_case(const fs::path& file) {
  Image image = read_first_frame(file);
  if (tuned::has_hidden_pixels(image))
    fmt::print(stderr, "histeq: the stages are timed on all of {}, with its transparent pixels\n",
               display(file));
  const Size size = image.size;
  return {.size = size,
          .scene = file.filename(),
          .image = share(reference::lab_pixels(std::move(image)))};
}

}  // namespace histeq
