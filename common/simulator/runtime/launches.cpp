// Launching kernels, within a real device's limits.
#include <algorithm>

#include "common/simulator/executor/executor.hpp"
#include "common/simulator/ptx/decoder.hpp"
#include "common/simulator/runtime/runtime.hpp"

namespace histeq::simulator {
namespace {

// Far more than honest code needs: one thread could walk through every buffer with it.
constexpr std::uint64_t kLeastPatience = 8'000'000;
constexpr std::uint64_t kPatiencePerByte = 32;

void check_shape(const RegisteredKernel& registered, const LaunchShape& shape) {
  const bool block_fits = shape.block.count() > 0 &&
                          shape.block.count() <= Limits::kThreadsPerBlock &&
                          shape.block.sides[2] <= 64;
  const bool grid_fits = shape.grid.count() > 0 && shape.grid.sides[0] <= 0x7fffffff &&
                         shape.grid.sides[1] <= 65535 && shape.grid.sides[2] <= 65535;
  require(block_fits && grid_fits, cudaErrorInvalidConfiguration);
  require(shape.block.count() <= registered.kernel.most_threads);
  require(shape.dynamic_shared_bytes <= registered.most_dynamic_shared &&
          registered.kernel.static_shared_bytes <= Limits::kDefaultSharedBytes);
}

bool is_from_library(const Kernel& kernel) {
  return kernel.name.starts_with("_ZN3cub") || kernel.name.starts_with("_ZN6thrust");
}

void run(const Kernel& kernel, LaunchShape shape, bool is_cooperative,
         const std::vector<std::uint8_t>& parameters, Footprint& footprint) {
  Runtime& state = runtime();
  state.count(Counter::launches);
  state.count(Counter::library_launches, is_from_library(kernel) ? 1 : 0);
  state.count(Counter::blocks, shape.grid.count());
  state.count(Counter::threads, shape.grid.count() * shape.block.count());
  Region* barrier =
      is_cooperative ? &state.world.memory.allocate(8, "the grid's barrier") : nullptr;
  if (barrier != nullptr) {
    barrier->origins.clear();
    shape.grid_barrier = barrier->base;
  }
  run_kernel(kernel, shape, parameters, state.world, footprint);
  if (barrier != nullptr) state.world.memory.release(*barrier);
}

cudaError_t launch(const void* function, const cudaLaunchConfig_t& config, void** arguments,
                   bool is_cooperative) {
  return guarded([&](Runtime& state) {
    const RegisteredKernel& registered = find_kernel(function);
    const Kernel& kernel = registered.kernel;
    LaunchShape shape{{{config.gridDim.x, config.gridDim.y, config.gridDim.z}},
                      {{config.blockDim.x, config.blockDim.y, config.blockDim.z}},
                      config.dynamicSmemBytes};
    check_shape(registered, shape);
    shape.multiprocessors = limits().multiprocessors;
    shape.resident_blocks =
        shape.multiprocessors *
        limits().blocks_that_fit(shape.block.count(),
                                 kernel.static_shared_bytes + shape.dynamic_shared_bytes);
    shape.patience = kLeastPatience + kPatiencePerByte * state.described_bytes;
    require(!is_cooperative || shape.grid.count() <= shape.resident_blocks,
            cudaErrorCooperativeLaunchTooLarge);

    std::vector<std::uint8_t> parameters(kernel.parameter_bytes);
    for (std::size_t i = 0; i < kernel.parameters.size(); ++i) {
      std::memcpy(&parameters[kernel.parameters[i].offset], arguments[i],
                  kernel.parameters[i].bytes);
    }
    state.submit(config.stream,
                 {Work::Type::kernel, fmt::format("the kernel `{}`", plain_name(kernel.name)),
                  [&kernel, shape, is_cooperative, parameters](Footprint& footprint) {
                    run(kernel, shape, is_cooperative, parameters, footprint);
                  }});
  });
}

// <<<...>>> pushes these, and the kernel's stub pops them.
std::vector<cudaLaunchConfig_t>& configurations() {
  static std::vector<cudaLaunchConfig_t> stack;
  return stack;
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
    attributes->sharedSizeBytes = registered.kernel.static_shared_bytes;
    attributes->localSizeBytes = registered.kernel.local_bytes;
    attributes->maxThreadsPerBlock = static_cast<int>(registered.kernel.most_threads);
    attributes->maxDynamicSharedSizeBytes = static_cast<int>(registered.most_dynamic_shared);
    attributes->numRegs = 32;  // The most that never limits occupancy.
    attributes->ptxVersion = attributes->binaryVersion = Limits::kArchitecture;
  });
}

cudaError_t cudaFuncSetAttribute(const void* function, cudaFuncAttribute attribute, int value) {
  return guarded([&](Runtime&) {
    RegisteredKernel& registered = find_kernel(function);
    if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize) return;
    require(value >= 0 &&
            registered.kernel.static_shared_bytes + value <= limits().shared_per_block);
    registered.most_dynamic_shared = value;
  });
}

cudaError_t cudaFuncSetCacheConfig(const void* function, cudaFuncCache /*preference*/) {
  return guarded([&](Runtime&) { find_kernel(function); });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* function,
                                                          int threads, std::size_t shared) {
  return guarded([&](Runtime&) {
    *blocks = static_cast<int>(limits().blocks_that_fit(
        threads, find_kernel(function).kernel.static_shared_bytes + shared));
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
  configurations().push_back({grid, block, shared, stream});
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, std::size_t* shared,
                                       cudaStream_t* stream) {
  if (configurations().empty()) return cudaErrorInvalidConfiguration;
  const cudaLaunchConfig_t config = configurations().back();
  configurations().pop_back();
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
