// Launching kernels, within a real device's limits.
#include <algorithm>
#include <utility>

#include "common/simulator/runtime/runtime.hpp"

namespace histeq::simulator {
namespace {

std::string shape_text(const Extent& extent) {
  const auto [x, y, z] = extent.sides;
  return y == 1 && z == 1 ? std::to_string(x)
         : z == 1         ? fmt::format("{} x {}", x, y)
                          : fmt::format("{} x {} x {}", x, y, z);
}

void check_shape(const RegisteredKernel& registered, const KernelCall& call) {
  const Kernel& kernel = *registered.kernel;
  const auto require_that = [&](bool holds, const std::string& rule,
                                cudaError_t error = cudaErrorInvalidConfiguration) {
    if (holds) return;
    throw Refusal{error, fmt::format("Its grid is {} and its block is {}. {}",
                                     shape_text(call.grid), shape_text(call.block), rule)};
  };
  const auto [x, y, z] = call.grid.sides;
  require_that(std::min({x, y, z}) > 0,
               "A grid needs at least one block, so a division for it must be rounded up.");
  require_that(std::ranges::min(call.block.sides) > 0, "A block needs at least one thread.");
  require_that(std::ranges::max(call.block.sides) <= Limits::kThreadsPerBlock &&
                   call.block.count() <= Limits::kThreadsPerBlock && call.block.sides[2] <= 64,
               "A block has at most 1,024 threads, and 64 along z. In <<<...>>> the grid comes "
               "first, and then the block.");
  require_that(x <= 0x7fffffff && std::max(y, z) <= 65535,
               "A grid has at most 65,535 blocks along y and z, and 2^31 - 1 along x.");
  const auto threads = static_cast<unsigned>(call.block.count());
  require_that(threads <= kernel.most_threads,
               fmt::format("The kernel's __launch_bounds__ allow {}.", kernel.most_threads),
               cudaErrorInvalidValue);
  const std::size_t shared = kernel.static_shared_bytes + call.dynamic_shared_bytes;
  require(call.dynamic_shared_bytes <= registered.most_dynamic_shared &&
              kernel.static_shared_bytes <= Limits::kDefaultSharedBytes,
          fmt::format("It asks for {} bytes of shared memory per block, and may have {}. More than "
                      "48 KB must first be allowed with cudaFuncSetAttribute.",
                      shared, kernel.static_shared_bytes + registered.most_dynamic_shared));
  // No real GPU is as small as the usual simulated one, so what fits on a T4 is never refused.
  const unsigned room = std::max(limits().resident_blocks(threads, shared),
                                 limits_of("t4").resident_blocks(threads, shared));
  require_that(
      !call.is_cooperative || call.grid.count() <= room,
      fmt::format("A cooperative launch may have only as many blocks as the device runs at once, "
                  "which {} tells you.",
                  runtime().is_whole_program() ? "cudaOccupancyMaxActiveBlocksPerMultiprocessor, "
                                                 "times the number of multiprocessors,"
                                               : "histeq::resident_grid"),
      cudaErrorCooperativeLaunchTooLarge);
}

void submit_launch(Runtime& state, const void* function, const cudaLaunchConfig_t& config,
                   void** arguments, bool is_cooperative) {
  const RegisteredKernel& registered = find_kernel(function);
  const Kernel& kernel = *registered.kernel;
  KernelCall call{registered.module,
                  kernel.name,
                  {{config.gridDim.x, config.gridDim.y, config.gridDim.z}},
                  {{config.blockDim.x, config.blockDim.y, config.blockDim.z}},
                  config.dynamicSmemBytes,
                  is_cooperative,
                  std::string(kernel.parameter_bytes, '\0')};
  try {
    check_shape(registered, call);
  } catch (const Refusal& refusal) {
    Runtime::refuse_in(state.stream(config.stream).capture.get(), refusal.reason, refusal.error);
    throw;
  }
  require(arguments != nullptr || kernel.parameters.empty(),
          "The kernel has parameters, but the list of arguments is null.");
  for (std::size_t i = 0; i < kernel.parameters.size(); ++i) {
    std::memcpy(&call.parameters[kernel.parameters[i].offset], arguments[i],
                kernel.parameters[i].bytes);
  }
  if (kernel.is_from_library()) state.device.world.findings.drop(FindingType::library_not_run);
  state.submit(config.stream, {.call = std::move(call)});
}

cudaError_t launch(const void* function, const cudaLaunchConfig_t& config, void** arguments,
                   bool is_cooperative) {
  const cudaError_t error = guarded(
      [&](Runtime& state) { submit_launch(state, function, config, arguments, is_cooperative); });
  this_thread().launch_site.reset();
  return error;
}

}  // namespace
}  // namespace histeq::simulator

using namespace histeq::simulator;

cudaError_t cudaLaunchKernel(const void* function, dim3 grid, dim3 block, void** arguments,
                             std::size_t shared, cudaStream_t stream) {
  return launch(function, {grid, block, shared, stream}, arguments, false);
}

cudaError_t cudaLaunchCooperativeKernel(const void* function, dim3 grid, dim3 block,
                                        void** arguments, std::size_t shared, cudaStream_t stream) {
  return launch(function, {grid, block, shared, stream}, arguments, true);
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* function,
                                void** arguments) {
  const std::span attributes(config->attrs, config->numAttrs);
  if (std::ranges::count(attributes, cudaLaunchAttributeClusterDimension,
                         &cudaLaunchAttribute::id) > 0) {
    return guarded([](Runtime&) { throw Unsupported("clusters"); });
  }
  return launch(function, *config, arguments,
                std::ranges::any_of(attributes, [](const cudaLaunchAttribute& attribute) {
                  return attribute.id == cudaLaunchAttributeCooperative &&
                         attribute.val.cooperative != 0;
                }));
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* function) {
  return guarded([&](Runtime&) {
    const RegisteredKernel& registered = find_kernel(function);
    *attributes = {};
    attributes->sharedSizeBytes = registered.kernel->static_shared_bytes;
    attributes->localSizeBytes = registered.kernel->local_bytes;
    attributes->maxThreadsPerBlock = static_cast<int>(registered.kernel->most_threads);
    attributes->maxDynamicSharedSizeBytes = static_cast<int>(registered.most_dynamic_shared);
    attributes->numRegs = 32;  // The most that never limits occupancy.
    attributes->ptxVersion = attributes->binaryVersion = Limits::kArchitecture;
  });
}

cudaError_t cudaFuncSetAttribute(const void* function, cudaFuncAttribute attribute, int value) {
  return guarded([&](Runtime&) {
    RegisteredKernel& registered = find_kernel(function);
    require(attribute != cudaFuncAttributePreferredSharedMemoryCarveout ||
                (value >= -1 && value <= 100),
            "The share of shared memory is in percent.");
    if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize) return;
    require(
        value >= 0 && registered.kernel->static_shared_bytes + value <= limits().shared_per_block,
        fmt::format("A block of this device has at most {} bytes of shared memory, and the "
                    "kernel's own arrays take {} of them.",
                    limits().shared_per_block, registered.kernel->static_shared_bytes));
    registered.most_dynamic_shared = value;
  });
}

cudaError_t cudaFuncSetCacheConfig(const void* function, cudaFuncCache /*preference*/) {
  return guarded([&](Runtime&) { find_kernel(function); });
}

cudaError_t cudaFuncSetSharedMemConfig(const void* function, cudaSharedMemConfig /*width*/) {
  return guarded([&](Runtime&) { find_kernel(function); });
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(std::size_t* bytes, const void* function,
                                                      int blocks, int threads) {
  return guarded([&](Runtime&) {
    const RegisteredKernel& registered = find_kernel(function);
    const std::size_t fixed = registered.kernel->static_shared_bytes;
    require(blocks > 0 && threads > 0 &&
                std::cmp_less_equal(blocks, limits().blocks_that_fit(threads, fixed)),
            "That many blocks of that size do not fit on a multiprocessor.");
    const std::size_t share = limits().shared_per_multiprocessor() / blocks;
    result_at(bytes) = std::min(registered.most_dynamic_shared,
                                share - limits().shared_reserved_per_block - fixed);
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* function,
                                                          int threads, std::size_t shared) {
  return guarded([&](Runtime&) {
    require(threads > 0, "A block needs at least one thread.");
    *blocks = static_cast<int>(limits().blocks_that_fit(
        threads, find_kernel(function).kernel->static_shared_bytes + shared));
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks,
                                                                   const void* function,
                                                                   int threads, std::size_t shared,
                                                                   unsigned /*flags*/) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, function, threads, shared);
}

// NOLINTBEGIN(bugprone-reserved-identifier, misc-use-internal-linkage): the names are nvcc's.
extern "C" {

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, std::size_t shared,
                                     cudaStream_t stream) {
  this_thread().configurations.emplace_back(cudaLaunchConfig_t{grid, block, shared, stream},
                                            runtime().here());
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, std::size_t* shared,
                                       cudaStream_t* stream) {
  HostThread& thread = this_thread();
  if (thread.configurations.empty()) return cudaErrorInvalidConfiguration;
  const cudaLaunchConfig_t config = thread.configurations.back().first;
  thread.launch_site = thread.configurations.back().second;
  thread.configurations.pop_back();
  std::tie(*grid, *block, *shared, *stream) =
      std::tie(config.gridDim, config.blockDim, config.dynamicSmemBytes, config.stream);
  return cudaSuccess;
}

// CUDA 13's stubs call these two; CUDA 12's call cudaLaunchKernel.
cudaError_t __cudaGetKernel(const void** kernel, const void* function) {
  *kernel = function;
  return cudaSuccess;
}

cudaError_t __cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                               std::size_t shared, cudaStream_t stream) {
  return cudaLaunchKernel(kernel, grid, block, arguments, shared, stream);
}
}
// NOLINTEND(bugprone-reserved-identifier, misc-use-internal-linkage)
