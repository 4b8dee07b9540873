#include "runner/support/gpu_advice.hpp"

#include <fmt/core.h>

namespace histeq {

std::string advise_on_gpu(const Device& gpu, bool has_card, const char* visible_devices) {
  if (gpu.architecture != 0) return "For times, use a newer GPU, such as Colab's T4.";
  if (gpu.driver == 0) {
    return has_card ? "There seems to be a card, but its libcuda.so.1 cannot be loaded. Reinstall "
                      "the driver;\nin a container, start it with --gpus all."
                    : "If this machine has an NVIDIA GPU, install its driver. On Colab, choose a "
                      "GPU runtime;\non a cluster, ask for a GPU node.";
  }
  if (gpu.driver / 1000 < gpu.runtime / 1000) {
    return fmt::format("The driver runs CUDA up to {}, and the toolkit is {}. Update the driver{}.",
                       cuda_version(gpu.driver), cuda_version(gpu.runtime),
                       gpu.driver >= 12000 ? ",\nor delete build/ and run the launcher with "
                                             "HISTEQ_ROUTE=conda, which brings CUDA 12.9"
                                           : " to 525 or later");
  }
  if (visible_devices != nullptr)
    return fmt::format("CUDA_VISIBLE_DEVICES is '{}', which may hide the GPU. Unset it.",
                       visible_devices);
  return "See whether nvidia-smi lists a GPU. After a driver update, the machine needs a restart.";
}

}  // namespace histeq
