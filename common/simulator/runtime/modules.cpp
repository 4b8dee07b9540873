// What nvcc's generated code calls when a compiled stage is loaded.
#include <algorithm>

#include "common/simulator/ptx/decoder.hpp"
#include "common/simulator/runtime/runtime.hpp"

namespace histeq::simulator {
namespace {

// A fat binary is a header, then entries. Both start with their header's size and their contents'.
std::string_view find_ptx(const void* wrapper) {
  struct Wrapper {
    std::uint64_t magic_and_version;
    const char* fat_binary;
  };
  struct Entry {
    std::uint16_t kind;
    std::uint16_t version;
    std::uint32_t header_bytes;
    std::uint64_t bytes;
  };
  constexpr std::uint16_t kPtx = 1;
  const char* at = static_cast<const Wrapper*>(wrapper)->fat_binary;
  Entry entry{};
  std::memcpy(&entry, at, sizeof(entry));
  at += sizeof(entry);
  for (const char* end = at + entry.bytes; at < end; at += entry.header_bytes + entry.bytes) {
    std::memcpy(&entry, at, sizeof(entry));
    if (entry.kind == kPtx) return {at + entry.header_bytes, entry.bytes};
  }
  throw Unsupported("a way to run a stage that was compiled without PTX");
}

// Host code reaches a __managed__ variable through a pointer, which the runtime sets.
struct ManagedVariable {
  void** pointer = nullptr;
  std::string name;
  std::size_t bytes = 0;
};

// Loaded onto the device when first used.
class FatBinary {
 public:
  explicit FatBinary(const void* wrapper) : wrapper_(wrapper) {}

  void add(ManagedVariable variable) { managed_.push_back(std::move(variable)); }
  std::size_t module();

 private:
  const void* wrapper_;
  std::vector<ManagedVariable> managed_;
  std::optional<std::size_t> module_;
};

struct Name {
  FatBinary* binary = nullptr;
  std::string text;
  bool is_kernel = false;
  RegisteredKernel kernel = {};
};

// From the address that host code knows a kernel or a variable by.
std::map<const void*, Name>& registry() {
  static auto* const names = new std::map<const void*, Name>;
  return *names;
}

std::size_t FatBinary::module() {
  if (module_) return *module_;
  Module::Variables placed;
  for (const auto& [pointer, name, bytes] : managed_) {
    Region& region = allocate_mapped(runtime(), bytes, fmt::format("`{}`", plain_name(name)));
    placed[name] = &region;
    *pointer = region.data.data();
    registry()[*pointer] = {this, name};
  }
  // A stage's journal cannot say where they lie.
  if (!placed.empty() && !runtime().is_whole_program())
    throw Unsupported("__managed__ variables in a stage");
  return module_.emplace(runtime().device.load_module(find_ptx(wrapper_), std::move(placed)));
}

}  // namespace

const void* host_function_of(const KernelCall& call) {
  return std::ranges::find_if(registry(),
                              [&](const auto& entry) {
                                const RegisteredKernel& known = entry.second.kernel;
                                return known.kernel != nullptr && known.module == call.module &&
                                       known.kernel->name == call.name;
                              })
      ->first;
}

RegisteredKernel& find_kernel(const void* host_function) {
  const auto found = registry().find(host_function);
  constexpr const char* kReason = "That is not a __global__ function.";
  require(found != registry().end() && found->second.is_kernel, kReason,
          cudaErrorInvalidDeviceFunction);
  Name& name = found->second;
  if (name.kernel.kernel != nullptr) return name.kernel;
  const std::size_t module = name.binary->module();
  const Kernel* kernel = runtime().device.module(module).kernel(name.text);
  require(kernel != nullptr, kReason, cudaErrorInvalidDeviceFunction);
  return name.kernel = {module, kernel,
                        Limits::kDefaultSharedBytes -
                            std::min(Limits::kDefaultSharedBytes, kernel->static_shared_bytes)};
}

const Region& find_symbol(const void* symbol) {
  const auto found = registry().find(symbol);
  require(found != registry().end() && !found->second.is_kernel,
          "The symbol must be a __device__ or __constant__ variable itself, with no &, no cast and "
          "no quotes.",
          cudaErrorInvalidSymbol);
  return runtime().device.module(found->second.binary->module()).variable(found->second.text);
}

}  // namespace histeq::simulator

using namespace histeq::simulator;

// NOLINTBEGIN(bugprone-reserved-identifier, misc-use-internal-linkage): the names are nvcc's.
extern "C" {

void* __cudaRegisterFatBinary(const void* wrapper) { return new FatBinary(wrapper); }
void __cudaRegisterFatBinaryEnd(void* /*module*/) {}
void __cudaUnregisterFatBinary(void* /*module*/) {}

// Host code calls this before it first uses a __managed__ variable.
char __cudaInitModule(void* module) {
  guarded([&](Runtime&) { static_cast<FatBinary*>(module)->module(); });
  return 1;
}

// These have further parameters, which say nothing that the PTX does not.
void __cudaRegisterFunction(void* module, const void* host_function, char* /*unused*/,
                            const char* name) {
  registry()[host_function] = {static_cast<FatBinary*>(module), name, true};
}

void __cudaRegisterVar(void* module, const void* host_variable, char* /*unused*/,
                       const char* name) {
  registry()[host_variable] = {static_cast<FatBinary*>(module), name};
}

void __cudaRegisterManagedVar(void* module, void** pointer, char* /*unused*/, const char* name,
                              int /*is_extern*/, std::size_t bytes) {
  static_cast<FatBinary*>(module)->add({pointer, name, bytes});
}
}
// NOLINTEND(bugprone-reserved-identifier, misc-use-internal-linkage)
