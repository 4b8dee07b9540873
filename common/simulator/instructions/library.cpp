// printf and assert. Each operand is the address of one of the call's parameters.
#include <cstdio>

#include "common/simulator/instructions/lanewise.hpp"
#include "common/simulator/memory/request.hpp"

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

void print(const ThreadMemory& memory) {
  const std::string format = memory.text(memory.parameter(1));
  U64 next = memory.parameter(2);
  for (std::size_t at = 0; at < format.size(); ++at) {
    const std::size_t end = format[at] == '%'
                                ? format.find_first_not_of("#0123456789-+ .hlz", at + 1)
                                : std::string::npos;
    if (end == std::string::npos) {
      std::putchar(format[at]);
      continue;
    }
    const std::string conversion = format.substr(at, end + 1 - at);
    const auto is_one_of = [&](std::string_view letters) {
      return letters.find(format[end]) != std::string_view::npos;
    };
    if (is_one_of("aAeEfFgG")) {
      std::printf(conversion.c_str(), memory.take<double>(next));
    } else if (is_one_of("s")) {
      std::printf(conversion.c_str(), memory.text(memory.take<U64>(next)).c_str());
    } else if (!is_one_of("cdiouxXp")) {
      std::fputs(is_one_of("%") ? "%" : conversion.c_str(), stdout);
    } else if (conversion.find_first_of("lzp") != std::string::npos) {
      std::printf(conversion.c_str(), memory.take<U64>(next));
    } else {
      std::printf(conversion.c_str(), memory.take<U32>(next));
    }
    at = end;
  }
}

void call_printf(Warp& warp, const Instruction& call, Mask lanes) {
  warp.block.is_idle = false;
  for_lanes(lanes, [&](unsigned lane) { print(ThreadMemory(warp, call, lane)); });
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

Handler find_library_call(const std::string& name, std::size_t parameters) {
  if (name == "vprintf" && parameters == 3) return call_printf;
  if (name == "__assertfail" && parameters == 5) return fail_assertion;
  if (name.starts_with('%')) throw Unsupported("calls through a pointer");
  throw Unsupported("`{:.60}` in device code", name);
}

}  // namespace histeq::simulator
