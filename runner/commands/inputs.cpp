#include "common/base/errors.hpp"
#include "reference/pictures.hpp"
#include "runner/commands/commands.hpp"

namespace histeq {

Machine choose_machine(const std::string& on) {
  if (on != "auto" && on != "gpu") return {};
  Machine machine = Machine::best();
  if (on == "gpu" && machine.backend != Backend::gpu)
    throw InputError("there is no GPU to run on: {}", machine.gpu.problem);
  return machine;
}

Case load_case(const fs::path& file) {
  Image image = read_image(file);
  const Size size = image.size;
  return {.size = size,
          .scene = file.filename(),
          .image = share(reference::lab_pixels(std::move(image)))};
}

}  // namespace histeq
