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

// Parsed, and given its variables, when first used.
class Module {
 public:
  explicit Module(const void* wrapper) : wrapper_(wrapper) {}

  RegisteredKernel& kernel(const std::string& name) {
    if (const auto found = kernels_.find(name); found != kernels_.end()) return found->second;
    const auto function = syntax().functions.find(name);
    require(function != syntax().functions.end(), cudaErrorInvalidDeviceFunction);
    Kernel decoded = decode(syntax(), function->second, [&](const ptx::Variable& variable) {
      return region(variable.name).base;
    });
    const std::size_t spare = Limits::kDefaultSharedBytes -
                              std::min(Limits::kDefaultSharedBytes, decoded.static_shared_bytes);
    return kernels_[name] = {std::move(decoded), spare};
  }

  Region& region(const std::string& name) {
    if (const auto found = variables_.find(name); found != variables_.end()) return *found->second;
    const auto variable = std::ranges::find(syntax().variables, name, &ptx::Variable::name);
    if (variable == syntax().variables.end())
      throw Unsupported("pointers to functions, such as `{}`", plain_name(name));
    Region& made =
        runtime().world.memory.allocate(variable->bytes(), fmt::format("`{}`", plain_name(name)));
    made.origins.clear();
    variables_[name] = &made;
    const std::size_t size = variable->element_bytes;
    for (std::size_t i = 0; i < std::min(variable->initial.size(), variable->elements); ++i) {
      const ptx::Operand& value = variable->initial[i];
      const std::uint64_t bits =
          value.value + (value.form == ptx::Operand::Form::name ? region(value.name).base : 0);
      std::memcpy(&made.data[i * size], &bits, std::min(size, sizeof(bits)));
    }
    return made;
  }

 private:
  const ptx::Module& syntax() {
    if (!syntax_) syntax_ = ptx::parse(find_ptx(wrapper_));
    return *syntax_;
  }

  const void* wrapper_;
  std::optional<ptx::Module> syntax_;
  std::map<std::string, RegisteredKernel> kernels_;
  std::map<std::string, Region*> variables_;
};

// From the address that host code knows a kernel or a variable by.
std::map<const void*, std::pair<Module*, std::string>>& registry() {
  static auto* const names = new std::map<const void*, std::pair<Module*, std::string>>;
  return *names;
}

}  // namespace

RegisteredKernel& find_kernel(const void* host_function) {
  const auto found = registry().find(host_function);
  require(found != registry().end(), cudaErrorInvalidDeviceFunction);
  return found->second.first->kernel(found->second.second);
}

std::pair<std::uint8_t*, std::size_t> find_symbol(const void* symbol) {
  const auto found = registry().find(symbol);
  require(found != registry().end(), cudaErrorInvalidSymbol);
  const Region& region = found->second.first->region(found->second.second);
  return {pointer_to(region), region.data.size()};
}

}  // namespace histeq::simulator

using namespace histeq::simulator;

// NOLINTBEGIN(bugprone-reserved-identifier, misc-use-internal-linkage): the names are nvcc's.
extern "C" {

void* __cudaRegisterFatBinary(const void* wrapper) { return new Module(wrapper); }
void __cudaRegisterFatBinaryEnd(void* /*module*/) {}
void __cudaUnregisterFatBinary(void* /*module*/) {}
char __cudaInitModule(void* /*module*/) { return 1; }

// Both have further parameters, which say nothing that the PTX does not.
void __cudaRegisterFunction(void* module, const void* host_function, char* /*unused*/,
                            const char* name) {
  registry()[host_function] = {static_cast<Module*>(module), name};
}

void __cudaRegisterVar(void* module, const void* host_variable, char* /*unused*/,
                       const char* name) {
  registry()[host_variable] = {static_cast<Module*>(module), name};
}
}
// NOLINTEND(bugprone-reserved-identifier, misc-use-internal-linkage)
