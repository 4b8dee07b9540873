#include <algorithm>
#include <future>

#include "common/base/errors.hpp"
#include "reference/pictures.hpp"
#include "runner/commands/images.hpp"
#include "runner/equalizers.hpp"

namespace histeq {
namespace {

void check_paths(const EqualizeCommand& command) {
  std::string extension = fs::path(command.output).extension();
  std::ranges::transform(extension, extension.begin(),
                         [](unsigned char c) { return std::tolower(c); });
  if (extension != ".png") throw InputError("-o must name a .png file");
  std::error_code missing;
  if (fs::equivalent(command.input, command.output, missing))
    throw InputError("{} is the input: name another output", command.output);
}

// Both return where the work was done.
std::string use_own_stages(Image& image, bool gray, const Machine& machine) {
  OwnStages own(machine);
  if (gray) image = own.to_gray(std::move(image));
  image = reference::equalize_image(
      std::move(image), [&](reference::PixelView pixels) { return own.equalize(pixels); });
  if (!own.used_any())
    throw InputError(
        "--mine needs a stage that passes and fits this image; lab 01 has the four steps");
  return fmt::format(
      "{}, by:\n{}",
      machine.backend == Backend::gpu ? "on " + machine.gpu.name : "in the simulator", own.log());
}

std::string use_kit(Image& image, bool gray, const Machine& machine) {
  if (gray) image = reference::to_gray(std::move(image));
  if (machine.backend == Backend::gpu && image.bytes_per_sample == 1) {
    image = reference::equalize_image(std::move(image), [&](reference::PixelView pixels) {
      return equalize_with_solution(pixels, machine);
    });
    return fmt::format("on {}.\n", machine.gpu.name);
  }
  image = reference::equalize_image(std::move(image));
  if (image.bytes_per_sample == 2) return "on the CPU, at 16 bits.\n";
  return machine.gpu.problem.empty()
             ? "on the CPU.\n"
             : fmt::format("on the CPU (no GPU: {}).\n", machine.gpu.problem);
}

}  // namespace

int run_equalize(const EqualizeCommand& command) {
  check_paths(command);
  auto machine = std::async(std::launch::async, choose_machine, command.on);
  Image image = read_image(command.input);
  if (image.bytes_per_sample == 2 && (command.mine || command.on == "gpu")) {
    throw InputError("{} has 16 bits a sample, and the kernels take 8", command.input);
  }
  const std::string where =
      (command.mine ? use_own_stages : use_kit)(image, command.gray, machine.get());
  write_png(command.output, image);
  fmt::print("Wrote {}: {}, equalized {}", command.output, to_string(image.size), where);
  return 0;
}

}  // namespace histeq
