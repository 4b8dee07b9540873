// Barriers that count arrivals: `mbarrier`, and those for some of a block's warps. Each is
// rewritten as an atomic that releases and a load that acquires, which the race checker knows
// already.
#include "common/simulator/instructions/decoding.hpp"
#include "common/simulator/instructions/lanewise.hpp"

namespace histeq::simulator {
namespace {

using ptx::Operand;

// The word in shared memory. An arrival's token is the word as it was before.
struct Phase {
  U64 pending : 20;
  U64 expected : 20;  // In each later phase.
  U64 number : 24;
};

struct Arrival {
  U64 count : 20;
  U64 dropped : 20;
  U64 expected : 24;  // For a barrier that is told this at each arrival.
};

constexpr const char* kArrive = "atom.release.cta.shared.arrive";

bool is_over(U64 now, U64 token) {
  return std::bit_cast<Phase>(now).number != std::bit_cast<Phase>(token).number;
}

Operand look_at(Decoding& decoding, const std::string& space, const Operand& barrier) {
  Operand now = decoding.temporary();
  decoding.precede("ld.acquire.cta" + space + ".b64", {now, barrier});
  return now;
}

void arrive(Decoding& decoding, const std::string& space, const Operand& token,
            const Operand& barrier, const Operand& count, bool drops) {
  const Operand arrival =
      decoding.compute(lanewise([](U32 arriving, U32 leave) {
                         return std::bit_cast<U64>(Arrival{arriving, arriving * leave, 0});
                       }),
                       {count, {.value = drops ? 1U : 0U}});
  decoding.become("atom.release.cta" + space + ".arrive", {token, barrier, arrival});
}

std::string take_barrier_space(Decoding& decoding) {
  decoding.take({"release", "acquire"});
  decoding.has("cta");
  decoding.require(decoding.has("b64"));
  return decoding.take({"shared", "shared::cta"}).empty() ? "" : ".shared";
}

}  // namespace

U64 after_arrival(U64 old, U64 operand) {
  auto phase = std::bit_cast<Phase>(old);
  const auto arrival = std::bit_cast<Arrival>(operand);
  if (phase.pending == 0) phase.pending = arrival.expected;
  phase.expected -= arrival.dropped;
  phase.pending -= arrival.count;
  if (phase.pending == 0) phase = {phase.expected, phase.expected, phase.number + U64{1}};
  return std::bit_cast<U64>(phase);
}

void decode_mbarrier(Decoding& decoding) {
  const std::string space = take_barrier_space(decoding);
  const Operand& first = decoding.operand(0);
  if (decoding.has("inval")) {
    decode_hint(decoding);
  } else if (decoding.has("init")) {
    const Form start =
        lanewise([](U32 count) { return std::bit_cast<U64>(Phase{count, count, 0}); });
    decoding.become("st" + space + ".b64", {first, decoding.compute(start, {decoding.operand(1)})});
  } else if (decoding.has("pending_count")) {
    decoding.become(lanewise([](U64 token) -> U32 { return std::bit_cast<Phase>(token).pending; }),
                    {first, decoding.operand(1)});
  } else if (decoding.has("test_wait")) {
    const Form test =
        decoding.has("parity")
            ? lanewise([](U64 now, U32 parity) -> bool {
                return (std::bit_cast<Phase>(now).number & 1U) != (parity & 1U);
              })
            : lanewise([](U64 now, U64 token) -> bool { return is_over(now, token); });
    decoding.become(test,
                    {first, look_at(decoding, space, decoding.operand(1)), decoding.operand(2)});
  } else {
    const bool drops = decoding.has("arrive_drop");
    decoding.require(drops || decoding.has("arrive"));
    decoding.has("noComplete");
    arrive(decoding, space, first, decoding.operand(1),
           decoding.operand_count() > 2 ? decoding.operand(2) : Operand{.value = 1}, drops);
  }
}

// The copies are done already. Without .noinc the arrival is one that the barrier does not count.
void decode_arrival_of_copies(Decoding& decoding) {
  decoding.require(decoding.has("async") && decoding.has("arrive"));
  const Operand count{.value = decoding.has("noinc") ? 1U : 0U};
  arrive(decoding, take_barrier_space(decoding), ptx::sink(), decoding.operand(0), count, false);
}

// One lane arrives and waits for its whole warp, which counts as 32 threads however many are left.
void decode_partial_barrier(Decoding& decoding, bool waits) {
  const Operand everyone{.value = kAllLanes};
  decoding.precede("bar.warp.sync", {everyone});
  const Form elect{[](Warp& warp, const Instruction& instruction, Mask lanes) {
                     warp.set_predicate(instruction.operands[0], lanes, bit(first_lane(lanes)));
                   },
                   {Type::pred},
                   {}};
  const Operand leads = decoding.compute(elect, {});
  const Operand barrier = ptx::address(decoding.compute(
      lanewise([](U32 first, U32 number) -> U32 { return first + number % kPartialBarriers * 8; }),
      {ptx::named(kPartialBarriersName), decoding.operand(0)}));
  const Operand arrival = decoding.compute(
      lanewise([](U32 threads) { return std::bit_cast<U64>(Arrival{kLanes, 0, threads}); }),
      {decoding.operand(1)});
  const Operand token = decoding.temporary();
  decoding.precede(kArrive, {token, barrier, arrival}, leads);
  if (waits) {
    const std::uint32_t loop = decoding.next_instruction();
    const Operand is_open =
        decoding.compute(lanewise([](U64 now, U64 mine) -> bool { return !is_over(now, mine); }),
                         {look_at(decoding, ".shared", barrier), token});
    decoding.branch_back(loop, decoding.compute(forms().at("and.pred"), {is_open, leads}));
  }
  decoding.become("bar.warp.sync", {everyone});
}

}  // namespace histeq::simulator
