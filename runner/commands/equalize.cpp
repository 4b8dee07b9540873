#include <algorithm>
#include <future>

#include "common/base/errors.hpp"
#include "reference/pictures.hpp"
#include "runner/commands/commands.hpp"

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

Bytes run_job(const Job& job, Backend backend) {
  Worker worker({backend, Seconds(600)});
  const Outcome outcome = worker.call(job, {.verify_inputs = false});
  if (!outcome.clean()) {
    throw KitError("the kernels did not give the reference's answer. {}",
                   outcome.mismatch ? outcome.mismatch->description : outcome.reply.message);
  }
  return to_bytes(worker.contents(job.buffers.size() - 1));
}

Case case_of(reference::PixelView pixels) {
  return {.size = {static_cast<unsigned>(pixels.size()), 1}, .image = share(to_bytes(pixels))};
}

}  // namespace

int run_equalize(const EqualizeCommand& command) {
  check_paths(command);
  auto finding = std::async(std::launch::async, choose_machine, command.on);
  Image image = read_image(command.input);
  if (command.gray) image = reference::to_gray(std::move(image));
  const Machine machine = finding.get();

  std::string where = "on the CPU";
  reference::ChannelEqualizer equalize_channel = reference::equalize;
  if (image.bytes_per_sample == 2) {
    if (command.on == "gpu")
      throw InputError("{} has 16 bits a sample, and the kernels take 8", command.input);
    where += " (16 bits)";
  } else if (machine.backend == Backend::gpu) {
    where = "on " + machine.gpu.name;
    equalize_channel = [&](reference::PixelView pixels) {
      const Stage fused = select_stage(read_course(), "08/fused");
      const Part part{compile_own(fused.file(true), fused.kind, machine.target), fused.block};
      return run_job(with_parts(find_kind(fused.kind).make(case_of(pixels)), {part}), Backend::gpu);
    };
  } else if (command.on == "auto") {
    where += fmt::format(" (no GPU: {})", machine.gpu.problem);
  }

  const Size size = image.size;
  write_png(command.output, reference::equalize_image(std::move(image), equalize_channel));
  fmt::print("Wrote {}: {}, equalized {}.\n", command.output, to_string(size), where);
  return 0;
}

}  // namespace histeq
