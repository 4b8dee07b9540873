/// @file
/// A kernel, decoded once and ready to run.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <string>
#include <vector>

#include "common/simulator/observations.hpp"

namespace histeq::simulator {

inline constexpr unsigned kLanes = 32;
using Mask = std::uint32_t;  // A bit for each lane.
inline constexpr Mask kAllLanes = ~Mask{0};

constexpr Mask bit(unsigned lane) { return Mask{1} << lane; }
constexpr unsigned first_lane(Mask mask) { return std::countr_zero(mask); }

template <class Visit>
void for_lanes(Mask mask, Visit visit) {
  for (; mask != 0; mask &= mask - 1) visit(first_lane(mask));
}

// Compiles a loop over the lanes for newer x86 processors too. The loader picks among them.
#if defined(__x86_64__) && !defined(__clang__)
#define HISTEQ_VECTORIZED(...) [[gnu::target_clones("avx512f", __VA_ARGS__, "default")]]
#else
#define HISTEQ_VECTORIZED(...)
#endif

// Constants and special registers are registers too, so every operand is an index.
using RegisterIndex = std::uint32_t;
inline constexpr RegisterIndex kSink = 0;  // Takes results that nothing reads.
inline constexpr RegisterIndex kNoGuard = kSink;

struct Warp;
struct Instruction;
using Handler = void (*)(Warp&, const Instruction&, Mask);

enum class Flow : std::uint8_t {
  next,
  branch,
  exit,
  barrier,    // Waits for the block.
  warp_sync,  // Waits for the lanes that its last operand names.
};

enum class Space : std::uint8_t { generic, global, shared, local, constant, parameter };

// What kind of memory access an instruction makes. The race checker compares these.
using Traits = std::uint16_t;
enum Trait : Traits {
  kWrites = 1,
  kStrong = 2,    // Atomic in the memory model's sense: such accesses do not race.
  kVolatile = 4,  // A store of this kind is strong only towards reads, and on a flag or a lock.
  kTested = 8,    // A read that is only compared, or an atomic that such a read may run ahead of.
  kSilent = 16,   // A store of the value that was there already.
  kReads = 32,
  kBlockScope = 64,  // Strong only towards the threads of its own block.
  kConstant = 128,   // A store of a constant.
  kExcused = 256,    // A read that is not atomic, but counts as strong for how it is used.
  kWaits = 512,      // A read of a flag or a lock.
};

enum class Scope : std::uint8_t { none, block, device };

struct Instruction {
  static constexpr unsigned kMostOperands = 9;

  Handler run = nullptr;
  std::array<RegisterIndex, kMostOperands> operands{};  // Results, then sources.
  std::uint8_t results = 0;
  std::uint8_t count = 0;
  std::uint8_t predicates = 0;  // A bit for each operand that is one.
  RegisterIndex guard = kNoGuard;
  bool guard_negated = false;
  bool source_negated = false;  // Of a predicate source.
  Flow flow = Flow::next;
  std::uint32_t mode = 0;  // The handler's own; for a branch, its target.
  std::uint16_t place = 0;
  bool is_comparison = false;
  bool tracks_undefined = false;  // The handler does, so the executor must not.
  bool needs_one_core = false;    // What it does depends on the order in which blocks run.

  // Memory accesses. The address is the first source.
  Space space = Space::generic;
  std::uint8_t element_bytes = 0;
  std::uint8_t elements = 0;
  Traits traits = 0;
  bool is_signed = false;
  bool is_read_only_path = false;
  bool is_compare_and_swap = false;
  bool is_increment = false;  // Lanes that add the constant 1 to one shared word take one pass.
  bool is_reduction = false;  // Of 32-bit integers, which a warp can do in one instruction.
  bool commutes = false;      // An atomic that leaves the same value in any order.
  Scope releases = Scope::none;
  Scope has_own_fence = Scope::none;  // A read that is ordered before all that follows it.
  std::uint64_t offset = 0;

  // Set by analyse().
  std::uint32_t rank = 0;            // Divergent lanes run lowest first, and so meet again.
  bool ends_block = false;           // The next instruction can be jumped to.
  bool polls = false;                // A strong read whose result steers the thread.
  bool starts_polling_loop = false;  // Lanes that come round again let others run first.
  bool acquires = false;             // A strong read whose result is used.
  bool takes_lock = false;           // If it changes its word.
  bool steers = false;               // A load that the course of a loop may depend on.
  bool is_written_back = false;      // An atomic read whose result goes into an atomic write.
  bool replaces = false;             // A strong write that takes no notice of the old value.
  bool is_merged = false;  // A reduction that ptxas does in the warp, and then with one atomic.
  bool is_rolled = false;  // A barrier in a loop that loads nothing from global memory.

  [[nodiscard]] RegisterIndex source(unsigned i) const { return operands[results + i]; }
  [[nodiscard]] unsigned bytes() const { return element_bytes * elements; }
};

using Special = std::uint64_t (*)(const Warp&, unsigned lane);

struct SharedVariable {
  std::string name;
  std::size_t bytes = 0;
  bool starts_as_zeros = false;
};

inline constexpr std::size_t kMostLocalBytes = std::size_t{512} << 10;

// What each call of a recursive function needs for itself.
struct StackFrame {
  struct Saved {
    RegisterIndex index = kSink;
    bool is_predicate = false;
  };

  std::vector<Saved> registers;
  std::size_t bytes = 0;  // Of local memory.
};

struct Kernel {
  struct Parameter {
    std::size_t offset = 0;
    std::size_t bytes = 0;
  };

  std::string name;
  std::vector<Instruction> instructions;
  std::vector<std::string> lacks;  // What each unsupported instruction is.
  std::vector<Place> places;
  RegisterIndex registers = kSink + 1;
  std::vector<std::pair<RegisterIndex, std::uint64_t>> constants;
  std::vector<std::pair<RegisterIndex, Special>> specials;
  std::vector<Parameter> parameters;
  std::vector<SharedVariable> shared{{"dynamic shared memory", 0}};
  std::vector<StackFrame> stack_frames;
  std::size_t parameter_bytes = 0;
  std::size_t static_shared_bytes = 0;
  std::size_t local_bytes = 0;
  std::uint64_t most_threads = 0;
  bool needs_sm_80 = false;

  // Set by analyse().
  std::vector<RegisterIndex> steering;  // The registers that branches depend on.
  bool reads_flags = false;

  [[nodiscard]] bool is_from_library() const {
    return name.starts_with("_ZN3cub") || name.starts_with("_ZN6thrust");
  }
};

}  // namespace histeq::simulator
