// Loads, stores, atomics and asynchronous copies.
#include <algorithm>

#include "common/simulator/checkers/races.hpp"
#include "common/simulator/executor/share.hpp"
#include "common/simulator/instructions/decoding.hpp"
#include "common/simulator/instructions/lanewise.hpp"
#include "common/simulator/memory/request.hpp"

namespace histeq::simulator {
namespace {

template <class T>
T read_as(const std::uint8_t* from) {
  T value;
  std::memcpy(&value, from, sizeof(T));
  return value;
}

template <class T>
void write_as(std::uint8_t* to, T value) {
  std::memcpy(to, &value, sizeof(T));
}

// Calls `visit` with an unsigned integer of that size, so that each copy is a single move.
template <class Visit>
auto with_size(unsigned bytes, Visit visit) {
  return bytes == 4   ? visit(U32{})
         : bytes == 1 ? visit(U8{})
         : bytes == 2 ? visit(U16{})
                      : visit(U64{});
}

U64 read_element(const std::uint8_t* from, unsigned bytes) {
  return with_size(bytes, [&]<class T>(T) -> U64 { return read_as<T>(from); });
}

void write_element(std::uint8_t* to, unsigned bytes, U64 value) {
  with_size(bytes, [&]<class T>(T) { write_as(to, static_cast<T>(value)); });
}

Origin origin_in(const Warp& warp, RegisterIndex index, unsigned lane) {
  return (warp.garbage[index].lanes & bit(lane)) != 0 ? warp.garbage[index].origin : kDefined;
}

void note_change(Warp& warp, const Region& region) {
  warp.grid.last_change = warp.grid.now;
  if (region.space == Space::global) warp.block.is_idle = false;
}

// A lane that writes back what it made of a word loses whatever was done to that word meanwhile.
void watch_write_back(Warp& warp, const Instruction& instruction, unsigned lane, Target target) {
  const U64 value = read_element(target.pointer(), instruction.element_bytes);
  if (instruction.is_written_back) {
    warp.to_write_back.resize(kLanes);
    warp.to_write_back[lane] = {target.pointer(), value};
  } else if (!warp.to_write_back.empty()) {
    const auto [pointer, read] = std::exchange(warp.to_write_back[lane], {});
    Findings& findings = warp.grid.world.findings;
    if (pointer != target.pointer() || read == value || findings.has(FindingType::lost_update))
      return;
    findings.add({FindingType::lost_update,
                  warp.place(instruction),
                  {},
                  fmt::format("{} overwrites byte {} of {}, which another thread has changed since "
                              "this one read it.",
                              warp.describe(lane), target.offset - target.region->begin,
                              target.region->name)});
  }
}

// A value is garbage only if all of it is, so its first byte may be enough to clear it.
bool may_read_garbage(const Request& request, std::size_t start) {
  if (request.region->origins.empty()) return false;
  const Origin* origins = request.region->origins.data() + start;
  unsigned any = kDefined;
#pragma GCC unroll 32
  for (const U32 offset : request.offsets) any |= origins[offset];
  return any != kDefined;
}

// The element that lies `start` bytes into each lane's access.
template <class T>
void load_element(Warp& warp, const Instruction& instruction, const Request& request,
                  RegisterIndex into, std::size_t start) {
  const U8* data = request.region->data.data() + start;
  U64* result = warp[into].data();
  const auto read = [&](unsigned lane) {
    result[lane] = to_register(read_as<T>(data + request.offsets[lane]));
  };
  if (request.lanes == kAllLanes) {
#pragma GCC unroll 32
    for (unsigned lane = 0; lane < kLanes; ++lane) read(lane);
  } else {
    for_lanes(request.lanes, read);
  }
  Garbage garbage;
  for_lanes(may_read_garbage(request, start) ? request.lanes : 0, [&](unsigned lane) {
    const Origin origin = origin_at(warp, lane, instruction,
                                    {request.region, request.offsets[lane] + start}, sizeof(T));
    if (origin != kDefined) garbage = {garbage.lanes | bit(lane), origin};
  });
  warp.set_garbage(into, request.lanes, garbage);
}

template <class T>
void load(Warp& warp, const Instruction& instruction, Mask lanes) {
  for_requests(warp, instruction, lanes, [&](const Request& request) {
    for (unsigned i = 0; i < instruction.elements; ++i)
      load_element<T>(warp, instruction, request, instruction.operands[i], i * sizeof(T));
    for_lanes(instruction.is_written_back ? request.lanes : 0,
              [&](unsigned lane) { watch_write_back(warp, instruction, lane, request[lane]); });
    check_races(warp, instruction, request);
  });
}

// Returns the lanes that changed their element, or were the first to write it.
template <class T>
Mask store_element(Warp& warp, const Request& request, RegisterIndex from, std::size_t start) {
  Region& region = *request.region;
  const Garbage garbage = warp.garbage[from];
  if ((garbage.lanes & request.lanes) != 0) region.origins.resize(region.data.size(), kDefined);
  U8* data = region.data.data() + start;
  Origin* origins = region.origins.empty() ? nullptr : region.origins.data() + start;
  const U64* values = warp[from].data();
  constexpr T kEachByte = std::numeric_limits<T>::max() / 0xff;
  Mask changed = 0;
  for_lanes(request.lanes, [&](unsigned lane) {
    const U32 offset = request.offsets[lane];
    bool is_new = read_as<T>(data + offset) != static_cast<T>(values[lane]);
    write_as(data + offset, static_cast<T>(values[lane]));
    if (origins != nullptr) {
      is_new |= read_as<T>(origins + offset) == kNeverWritten * kEachByte;
      write_as(origins + offset,
               static_cast<T>((garbage.lanes >> lane & 1) * garbage.origin * kEachByte));
    }
    changed |= Mask{is_new} << lane;
  });
  return changed;
}

template <class T>
void store(Warp& warp, const Instruction& instruction, Mask lanes) {
  if (instruction.releases != Scope::none) order_by_fence(warp, instruction.releases);
  for_requests(warp, instruction, lanes, [&](const Request& request) {
    if (request.region->space == Space::global) warp.block.is_idle = false;
    for_lanes(instruction.replaces ? request.lanes : 0,
              [&](unsigned lane) { watch_write_back(warp, instruction, lane, request[lane]); });
    Mask changed = 0;
    for (unsigned i = 0; i < instruction.elements; ++i)
      changed |= store_element<T>(warp, request, instruction.source(1 + i), i * sizeof(T));
    if (changed != 0) note_change(warp, *request.region);
    check_races(warp, instruction, request, request.lanes & ~changed);
  });
}

// Returns the lanes that changed their word.
Mask update(Warp& warp, const Instruction& instruction, const Request& request) {
  Region& region = *request.region;
  const std::unique_lock turn = warp.grid.share != nullptr && region.space == Space::global
                                    ? warp.grid.share->lock_atomics()
                                    : std::unique_lock<std::mutex>();
  const auto& [name, form] = atomic_forms()[instruction.mode];
  const bool replaces = name.starts_with("exch");
  const unsigned size = instruction.element_bytes;
  const RegisterIndex b = instruction.source(1);
  const RegisterIndex c = instruction.operands[instruction.count - 1];
  const bool has_garbage = warp.has_garbage || may_read_garbage(request, 0);
  Garbage garbage;
  Mask changed = 0;
  // Lanes take their turns in no fixed order either.
  const int first = warp.grid.is_shuffled ? static_cast<int>(warp.grid.world.random() % kLanes) : 0;
  for_lanes(std::rotr(request.lanes, first), [&](unsigned place) {
    const unsigned lane = (place + first) % kLanes;
    const Target target = request[lane];
    if (instruction.replaces || instruction.is_written_back)
      watch_write_back(warp, instruction, lane, target);
    const U64 old = read_element(target.pointer(), size);
    write_element(target.pointer(), size,
                  form.update(old, warp[b][lane], warp[c][lane], region.space));
    changed |= Mask{old != read_element(target.pointer(), size)} << lane;
    warp[instruction.operands[0]][lane] = old;
    if (!has_garbage) return;
    const Origin found = origin_at(warp, lane, instruction, target, size);
    if (found != kDefined) garbage = {garbage.lanes | bit(lane), found};
    region.set_origin(target.offset, size,
                      found != kDefined && !replaces ? found : origin_in(warp, c, lane));
  });
  warp.set_garbage(instruction.operands[0], request.lanes, garbage);
  return changed;
}

void atomic(Warp& warp, const Instruction& instruction, Mask lanes) {
  if (instruction.releases != Scope::none) order_by_fence(warp, instruction.releases);
  for_requests(warp, instruction, lanes, [&](const Request& request) {
    const Mask changed = update(warp, instruction, request);
    if (changed != 0) note_change(warp, *request.region);
    check_races(warp, instruction, request, request.lanes & ~changed);
  });
}

// Done at once, so a missing wait for it goes unseen. The source's offset is in `mode`.
void async_copy(Warp& warp, const Instruction& instruction, Mask lanes) {
  const unsigned size = instruction.bytes();
  Instruction reading = instruction;
  reading.operands[0] = instruction.source(1);
  reading.offset = static_cast<U64>(static_cast<S32>(instruction.mode));
  reading.space = Space::global;
  reading.traits = kReads;
  std::array<unsigned, kLanes> wanted{};  // The rest is filled with zeros.
  Mask copying = 0;
  for_lanes(lanes, [&](unsigned lane) {
    wanted[lane] = static_cast<U32>(warp[instruction.source(2)][lane]);
    if (wanted[lane] != 0 && wanted[lane] != size)
      throw Unsupported("asynchronous copies that are partly filled with zeros");
    copying |= Mask{wanted[lane] != 0} << lane;
  });
  std::array<Target, kLanes> from{};
  for_requests(warp, reading, copying, [&](const Request& request) {
    for_lanes(request.lanes, [&](unsigned lane) { from[lane] = request[lane]; });
    check_races(warp, reading, request);
  });
  for_requests(warp, instruction, lanes, [&](const Request& to) {
    for_lanes(to.lanes, [&](unsigned lane) {
      std::memset(to[lane].pointer(), 0, size);
      Origin origin = kDefined;
      if (wanted[lane] != 0) {
        std::memcpy(to[lane].pointer(), from[lane].pointer(), size);
        origin = origin_at(warp, lane, reading, from[lane], size);
      }
      to.region->set_origin(to.offsets[lane], size, origin);
    });
    note_change(warp, *to.region);
    check_races(warp, instruction, to);
  });
}

Space take_space(Decoding& decoding) {
  const std::string_view space = decoding.take({"global", "shared", "shared::cta", "local", "const",
                                                "param", "param::entry", "param::func"});
  if (space.starts_with("shared")) return Space::shared;
  if (space.starts_with("param")) return Space::parameter;
  return space == "global"  ? Space::global
         : space == "local" ? Space::local
         : space == "const" ? Space::constant
                            : Space::generic;
}

// Takes what loads, stores and atomics have in common.
void take_ordering(Decoding& decoding, Traits traits) {
  Instruction& instruction = decoding.instruction;
  instruction.space = take_space(decoding);
  instruction.traits = traits;
  instruction.tracks_undefined = true;
  const std::string_view order =
      decoding.take({"weak", "volatile", "relaxed", "acquire", "release", "acq_rel"});
  const Scope scope = decoding.take({"cta", "gpu", "sys"}) == "cta" ? Scope::block : Scope::device;
  if (scope == Scope::block && instruction.space != Space::shared)
    instruction.traits |= kBlockScope;
  // Bypassing L1 was how flags were written before there were atomic loads and stores.
  const std::string_view cache = decoding.take({"ca", "cg", "cs", "lu", "cv", "wb", "wt"});
  if (order == "volatile" || cache == "cg" || cache == "cv" || cache == "wt") {
    instruction.traits |= (traits & kWrites) != 0 ? kVolatile | kStrong : kVolatile;
    // Shared memory keeps a thread's stores in order, so there a volatile flag needs no fence.
    if (instruction.space == Space::shared) instruction.releases = Scope::block;
  } else if (!order.empty() && order != "weak") {
    instruction.traits |= kStrong;
    if (order == "release" || order == "acq_rel") instruction.releases = scope;
    if (order == "acquire" || order == "acq_rel") instruction.has_own_fence = scope;
  }
}

Type take_elements(Decoding& decoding) {
  Instruction& instruction = decoding.instruction;
  const std::string_view vector = decoding.take({"v2", "v4"});
  const std::string_view type = decoding.take({"b8", "u8", "s8", "b16", "u16", "s16", "b32", "u32",
                                               "s32", "f32", "b64", "u64", "s64", "f64"});
  decoding.require(!type.empty());
  instruction.elements = vector.empty() ? 1 : vector[1] - '0';
  instruction.element_bytes = type[1] == '8' ? 1 : type[1] == '1' ? 2 : type[1] == '3' ? 4 : 8;
  instruction.is_signed = type[0] == 's';
  return type == "f32" ? Type::f32 : type == "f64" ? Type::f64 : Type::b64;
}

}  // namespace

void decode_load(Decoding& decoding) {
  Instruction& instruction = decoding.instruction;
  take_ordering(decoding, kReads);
  take_elements(decoding);
  instruction.is_read_only_path = decoding.has("nc");
  decoding.add_results(decoding.operand(0));
  instruction.offset = decoding.add_address(decoding.operand(1));
  decoding.require(instruction.results == instruction.elements);
  instruction.run = with_size(instruction.element_bytes, [&]<class T>(T) -> Handler {
    return instruction.is_signed ? load<std::make_signed_t<T>> : load<T>;
  });
}

void decode_store(Decoding& decoding) {
  Instruction& instruction = decoding.instruction;
  take_ordering(decoding, kWrites);
  instruction.offset = decoding.add_address(decoding.operand(0));
  decoding.add_sources(decoding.operand(1), take_elements(decoding));
  decoding.require(instruction.count == 1 + instruction.elements);
  instruction.replaces = (instruction.traits & kStrong) != 0 && instruction.elements == 1;
  instruction.run =
      with_size(instruction.element_bytes, []<class T>(T) -> Handler { return store<T>; });
}

void decode_atomic(Decoding& decoding) {
  Instruction& instruction = decoding.instruction;
  take_ordering(decoding, kReads | kWrites | kStrong);
  const std::string name = decoding.take_rest();
  const auto form =
      std::ranges::find(atomic_forms(), name, &std::pair<std::string, AtomicForm>::first);
  decoding.require(form != atomic_forms().end());
  const Type type = form->second.type;
  instruction.mode = static_cast<std::uint32_t>(form - atomic_forms().begin());
  instruction.elements = 1;
  instruction.element_bytes = bytes_of(type);
  instruction.is_compare_and_swap = name.starts_with("cas");
  instruction.replaces = name.starts_with("exch");
  // These only ever move one way, so a stale read that merely decides whether to try is harmless.
  const bool is_one_way = name.starts_with("min") || name.starts_with("max") ||
                          name.starts_with("or") || name.starts_with("and");
  if (is_one_way) instruction.traits |= kTested;
  instruction.commutes = (type == Type::b32 || type == Type::b64) && name.find('f') == name.npos &&
                         (is_one_way || name.starts_with("add") || name.starts_with("xor"));
  instruction.is_reduction = type == Type::b32 && instruction.commutes;

  std::size_t next = 0;
  decoding.add_results(decoding.opcode == "atom"
                           ? decoding.operand(next++)
                           : ptx::Operand{.form = ptx::Operand::Form::name, .name = "_"});
  instruction.offset = decoding.add_address(decoding.operand(next++));
  const ptx::Operand& amount = decoding.operand(next++);
  instruction.is_increment =
      name.starts_with("add") && amount.form == ptx::Operand::Form::integer && amount.value == 1;
  decoding.add_sources(amount, type);
  if (instruction.is_compare_and_swap) decoding.add_sources(decoding.operand(next), type);
  decoding.require(instruction.results == 1 &&
                   instruction.count == (instruction.is_compare_and_swap ? 4 : 3));
  instruction.run = atomic;
}

void decode_async_copy(Decoding& decoding) {
  Instruction& instruction = decoding.instruction;
  decoding.require(decoding.has("async"));
  if (!decoding.take({"commit_group", "wait_group", "wait_all"}).empty()) {
    decode_hint(decoding);
    return;
  }
  decoding.require(!decoding.take({"ca", "cg"}).empty() && take_space(decoding) == Space::shared &&
                   decoding.has("global"));
  const std::uint64_t size = decoding.operand(2).value;
  decoding.require(size == 4 || size == 8 || size == 16);
  instruction.offset = decoding.add_address(decoding.operand(0));
  instruction.mode = static_cast<std::uint32_t>(decoding.add_address(decoding.operand(1)));
  decoding.add_sources(decoding.operand(decoding.operand_count() > 3 ? 3 : 2), Type::b32);
  decoding.require(instruction.count == 3);
  instruction.space = Space::shared;
  instruction.traits = kWrites;
  instruction.elements = 1;
  instruction.element_bytes = static_cast<std::uint8_t>(size);
  instruction.tracks_undefined = true;
  instruction.run = async_copy;
}

void decode_address_conversion(Decoding& decoding) {
  const bool from_generic = decoding.has("to");
  const Space space = take_space(decoding);
  // Global, constant and parameter addresses are generic already.
  const U64 base = space == Space::shared || space == Space::local ? window(space) : 0;
  decoding.add_results(decoding.operand(0));
  decoding.add_sources(decoding.operand(1), Type::b64);
  if (decoding.opcode == "isspacep") {
    decoding.add_sources({.value = static_cast<U64>(space)}, Type::b64);
    decoding.instruction.run =
        lanewise([](U64 address, U64 wanted) -> bool {
          return std::max(space_of(address), Space::global) == static_cast<Space>(wanted);
        }).run;
  } else {
    decoding.require(decoding.has("u64"));
    decoding.add_sources({.value = from_generic ? -base : base}, Type::b64);
    decoding.instruction.run = forms().at("add.u64").run;
  }
  decoding.require(decoding.instruction.results == 1 && decoding.instruction.count == 3);
}

}  // namespace histeq::simulator
