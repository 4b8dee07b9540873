// printf, assert, malloc and free. Each operand is the address of one of the call's parameters.
#include <cstdio>

#include "common/simulator/instructions/lanewise.hpp"
#include "common/simulator/memory/request.hpp"
#include "common/simulator/ptx/decoder.hpp"

namespace histeq::simulator {
namespace {

class ThreadMemory {
 public:
  ThreadMemory(Warp& warp, const Instruction& call, unsigned lane)
      : warp_(warp), call_(call), lane_(lane) {}

  template <class T>
  [[nodiscard]] T read(U64 address) const {
    T value;
    const Instruction access{
        .place = call_.place, .element_bytes = sizeof(T), .elements = 1, .traits = kReads};
    std::memcpy(&value, locate(warp_, lane_, access, address).pointer(), sizeof(T));
    return value;
  }

  [[nodiscard]] U64 parameter(unsigned i) const {
    return read<U64>(warp_[call_.operands[i]][lane_]);
  }

  template <class T>
  void give_result(T value) const {
    const Instruction access{
        .place = call_.place, .element_bytes = sizeof(T), .elements = 1, .traits = kWrites};
    const Target target = locate(warp_, lane_, access, warp_[call_.operands[0]][lane_]);
    std::memcpy(target.pointer(), &value, sizeof(T));
    target.region->set_origin(target.offset, sizeof(T), kDefined);
  }

  [[nodiscard]] std::string text(U64 address) const {
    std::string text;
    while (const char c = read<char>(address++)) text += c;
    return text;
  }

  // Arguments are packed, each at its own alignment.
  template <class T>
  T take(U64& address) const {
    address = (address + sizeof(T) - 1) / sizeof(T) * sizeof(T) + sizeof(T);
    return read<T>(address - sizeof(T));
  }

 private:
  Warp& warp_;
  const Instruction& call_;
  unsigned lane_;
};

void print_argument(const ThreadMemory& memory, const std::string& conversion, U64& next) {
  if (std::string_view("aAeEfFgG").find(conversion.back()) != std::string_view::npos) {
    std::printf(conversion.c_str(), memory.take<double>(next));
  } else if (conversion.back() == 's') {
    const U64 text = memory.take<U64>(next);
    std::printf(conversion.c_str(), text == 0 ? "(null)" : memory.text(text).c_str());
  } else if (conversion.find_first_of("lzp") != std::string::npos) {
    std::printf(conversion.c_str(), memory.take<U64>(next));
  } else {
    std::printf(conversion.c_str(), memory.take<U32>(next));
  }
}

// Unlike the host's printf, it returns how many arguments it took.
S32 print(const ThreadMemory& memory) {
  if (memory.parameter(1) == 0) return -1;
  const std::string format = memory.text(memory.parameter(1));
  U64 next = memory.parameter(2);
  S32 arguments = 0;
  for (std::size_t at = 0; at < format.size(); ++at) {
    const std::size_t end = format[at] == '%'
                                ? format.find_first_not_of("#0123456789-+ .*hlz", at + 1)
                                : std::string::npos;
    if (end == std::string::npos) {
      std::putchar(format[at]);
      continue;
    }
    std::string conversion = format.substr(at, end + 1 - at);
    at = end;
    if (std::string_view("aAeEfFgGscdiouxXp").find(format[end]) == std::string_view::npos) {
      std::fputs(format[end] == '%' ? "%" : conversion.c_str(), stdout);
      continue;
    }
    if (conversion.find(".*") != std::string::npos)
      throw Unsupported("`.*` in a kernel's printf, which prints garbage on a GPU");
    if (const std::size_t star = conversion.find('*'); star != std::string::npos) {
      if (conversion.rfind('*') != star) throw Unsupported("`{}` in printf", conversion);
      conversion.replace(star, 1, std::to_string(memory.take<S32>(next)));
      ++arguments;
    }
    print_argument(memory, conversion, next);
    ++arguments;
  }
  return arguments;
}

void call_printf(Warp& warp, const Instruction& call, Mask lanes) {
  warp.block.is_idle = false;
  for_lanes(lanes, [&](unsigned lane) {
    const ThreadMemory memory(warp, call, lane);
    memory.give_result(print(memory));
  });
}

void note_heap_change(Warp& warp) {
  warp.block.is_idle = false;
  warp.grid.last_change = ++warp.grid.now;
}

void call_malloc(Warp& warp, const Instruction& call, Mask lanes) {
  World& world = warp.grid.world;
  note_heap_change(warp);
  for_lanes(lanes, [&](unsigned lane) {
    const ThreadMemory memory(warp, call, lane);
    memory.give_result(world.heap.allocate(world.memory, memory.parameter(1), warp.place(call)));
  });
}

void call_free(Warp& warp, const Instruction& call, Mask lanes) {
  World& world = warp.grid.world;
  note_heap_change(warp);
  for_lanes(lanes, [&](unsigned lane) {
    const U64 pointer = ThreadMemory(warp, call, lane).parameter(0);
    if (pointer == 0 || world.heap.release(world.memory, pointer, warp.place(call))) return;
    const Region* region = world.memory.find(pointer);
    world.findings.stop(
        {FindingType::bad_free,
         warp.place(call),
         {},
         fmt::format("{} frees {}.", warp.describe(lane),
                     region != nullptr && region->is_freed
                         ? region->name
                         : "a pointer that did not come from malloc or new in a kernel")});
  });
}

void fail_assertion(Warp& warp, const Instruction& call, Mask lanes) {
  const ThreadMemory memory(warp, call, first_lane(lanes));
  warp.grid.world.findings.stop(
      {FindingType::failed_assertion,
       warp.place(call),
       {},
       fmt::format("{} fails the assertion `{}`.", warp.describe(first_lane(lanes)),
                   memory.text(memory.parameter(0)))});
}

}  // namespace

Instruction library_call(const std::string& name, std::size_t parameters) {
  if (name == "vprintf" && parameters == 3) return {.run = call_printf, .needs_one_core = true};
  if (name == "malloc" && parameters == 2) return {.run = call_malloc, .needs_one_core = true};
  if (name == "free" && parameters == 1) return {.run = call_free, .needs_one_core = true};
  if (name == "__assertfail" && parameters == 5) return {.run = fail_assertion};
  if (name.starts_with("__cudaCDP") || name.starts_with("cudaLaunchDevice") ||
      name.starts_with("cudaGetParameterBuffer"))
    throw Unsupported("launches and other calls of the runtime from inside a kernel");
  throw Unsupported("`{:.60}` in device code", plain_name(name));
}

}  // namespace histeq::simulator
