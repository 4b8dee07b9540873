#include "common/simulator/executor/executor.hpp"
#include "common/simulator/ptx/decoder.hpp"
#include "tests/support.hpp"

namespace histeq::simulator {
namespace {

constexpr const char* kKernel = R"(.version 8.0
.target sm_80
.address_size 64
.func (.param .b32 result) twice(.param .b32 value) {
  .reg .b32 %r<3>;
  ld.param.b32 %r1, [value]; shl.b32 %r2, %r1, 1; st.param.b32 [result], %r2; ret;
}
.visible .entry strided(.param .u64 out, .param .u32 stride) {
  .reg .pred %p<2>; .reg .b32 %r<9>; .reg .b64 %rd<4>;
  .shared .align 4 .b8 tile[8192];
  .loc 1 7 3
  ld.param.u64 %rd1, [out]; ld.param.u32 %r1, [stride];
  mov.u32 %r2, %tid.x; mov.u32 %r3, tile; mul.lo.s32 %r4, %r2, %r1; mad.lo.s32 %r5, %r4, 4, %r3;
  { .param .b32 a; .param .b32 b; st.param.b32 [a], %r2; call.uni (b), twice, (a); ld.param.b32 %r6, [b]; }
  st.shared.u32 [%r5], %r6;
  bar.sync 0;
  shfl.sync.bfly.b32 %r7|%p1, %r6, 1, 31, -1;
  @!%p1 bra $done;
  mul.wide.u32 %rd2, %r4, 4; add.s64 %rd3, %rd1, %rd2;
  atom.global.add.u32 %r8, [%rd3], 0; st.global.u32 [%rd3+0], %r7;
$done: ret;
}
.file 1 "strided.cu"
)";

struct Launched {
  Counts counts;
  std::vector<std::uint32_t> out;
};

Launched launch_all(const std::string& text, std::uint32_t stride) {
  World world;
  Region& out = world.memory.allocate(8192, "out");
  const ptx::Module module = ptx::parse(text);
  for (const auto& [name, function] : module.functions) {
    if (name == "twice") continue;
    const Kernel kernel = decode(module, function, [&](const ptx::Variable&) { return out.base; });
    Footprint footprint(name);
    run_kernel(kernel, {.block = {{32, 1, 1}}, .patience = 10'000},
               to_bytes(std::array<std::uint64_t, 2>{out.base, stride}), world, footprint);
  }
  return {world.counts[{"strided.cu", 7}], from_bytes<std::uint32_t>(out.data)};
}

TEST(Ptx, RunsCallsShufflesAndBranches) {
  const std::vector<std::uint32_t> out = launch_all(kKernel, 1).out;
  for (unsigned lane = 0; lane < kLanes; ++lane) EXPECT_EQ(out[lane], 2 * (lane ^ 1));
}

TEST(Ptx, CountsSectorsAndBankConflictsByStride) {
  for (const auto& [stride, sectors, conflicts] :
       {std::tuple{1U, 4U, 0U}, {2, 8, 1}, {8, 32, 7}, {32, 32, 31}, {33, 32, 0}}) {
    Counts counts = launch_all(kKernel, stride).counts;
    EXPECT_EQ(counts[Counter::store_sectors], sectors) << stride;
    EXPECT_EQ(counts[Counter::bank_conflicts], conflicts) << stride;
  }
}

// ptxas merges a warp's lanes only where it can see that they share the address.
TEST(Ptx, CountsNoConflictsForAReductionIntoANamedVariable) {
  for (const auto& [atomic, conflicts] : {std::pair{"atom.shared.or.b32 %r0, [%r3], %r6;", 0U},
                                          {"red.shared.add.u32 [tile+4], %r6;", 0},
                                          {"atom.shared.or.b32 %r0, [%r5], %r6;", 31},
                                          {"atom.shared.or.b32 %r6, [%r3], %r6;", 31},
                                          {"atom.shared.exch.b32 %r0, [%r3], %r6;", 31}}) {
    Counts counts = launch_all(replaced(kKernel, "st.shared.u32 [%r5], %r6;", atomic), 0).counts;
    EXPECT_EQ(counts[Counter::atomic_conflicts], conflicts) << atomic;
  }
}

TEST(Ptx, ThatCannotBeReadIsNamedByItsLine) {
  EXPECT_THAT([] { ptx::parse(replaced(kKernel, "bar.sync 0;", "bar.sync [0;")); },
              testing::ThrowsMessage<Unsupported>(HasSubstr("line 16")));
}

// Pieces are dropped, repeated and swapped. Anything may come of that but a crash.
TEST(Ptx, ThatIsMalformedGivesAnErrorAndNeverACrash) {
  const std::string original = kKernel;
  unsigned refused = 0;
  constexpr unsigned kTrials = 20'000;
  for (unsigned trial = 0; trial < kTrials; ++trial) {
    std::string text = original;
    std::uint32_t draws = 0;
    const auto below = [&](std::size_t limit) { return random_bits(trial, draws++) % limit; };
    for (auto edits = 1 + below(3); edits > 0; --edits) {
      const std::string piece = original.substr(below(original.size()), below(12));
      const std::size_t at = below(text.size());
      text.replace(at, below(8), piece);
    }
    try {
      launch_all(text, 1);
    } catch (const Unsupported&) {
      ++refused;
    } catch (const Fault&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, kTrials / 2);
}

}  // namespace
}  // namespace histeq::simulator
