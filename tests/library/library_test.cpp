// What docs/library.md promises.
#include <random>

#include "tests/library/fixture.hpp"

namespace histeq {
namespace {

using enum Operation;

// Each has rows long enough for vectors, and enough pixels for two blocks.
const std::array<Call, 5> kOfEachKind{
    {{gray, 211, 97},
     {colour, 131, 53},
     {deep, 131, 53},
     {batch, 131, 71, 2},
     {.operation = clahe, .width = 301, .height = 113, .columns = 2, .rows = 1}}};

TEST_P(Library, TakesViewsAtAnyOffsetAndPitch) {
  std::mt19937 random(kDefaultSeed);  // NOLINT(bugprone-random-generator-seed): it must repeat.
  const auto below = [&](unsigned end) { return static_cast<unsigned>(random() % end); };
  for (unsigned round = 0; round < 150; ++round) {
    Call call{static_cast<Operation>(round % 5), 1 + below(round % 3 == 0 ? 20 : 150),
              1 + below(40)};
    if (call.operation == deep && round > 60) continue;
    if (call.operation == batch) call.frames = 1 + below(6);
    call.columns = 1 + below(4);
    call.rows = 1 + below(4);
    const unsigned x = below(17);
    // Aligned alike, or with another offset, or with another pitch as well.
    const unsigned likeness = below(3);
    call = placed(call, x, likeness == 0 ? x : below(17), below(3) == 0 ? 0 : below(40));
    if (likeness == 2) call.out = placed(call, 0, below(17), below(40)).out;
    if (call.operation == batch && below(2) == 0) call.out.stride += below(40);
    EXPECT_EQ(matches_the_cpu(call, round % 2 == 0 ? "photo" : "noise"), "right");
  }
}

// From 1,024 bytes on, a row's vectors start on a sector.
TEST_P(Library, TakesLongRowsAtEveryPlaceInASector) {
  for (const Call& shape : {Call{gray, 1040, 3}, Call{colour, 352, 3}, Call{batch, 1023, 2, 2}}) {
    for (unsigned x = 0; x < 32; ++x) {
      EXPECT_EQ(matches_the_cpu(placed(shape, x, x, 16 + x % 3), "noise"), "right");
      EXPECT_EQ(matches_the_cpu(placed(shape, 7, x, 16 * (x % 3)), "noise"), "right");
    }
  }
  EXPECT_EQ(matches_the_cpu(placed({deep, 520, 17}, 3, 9, 1)), "right");
}

TEST_P(Library, WorksInPlace) {
  for (const Call& shape : kOfEachKind) {
    for (const unsigned spare : {0, 3}) {
      Call call = placed(shape, 5, 5, spare);
      call.one_canvas = true;
      EXPECT_EQ(matches_the_cpu(call), "right");
    }
  }
}

TEST_P(Library, WritesOneHalfOfAnImageFromTheOther) {
  for (const Call& shape : kOfEachKind) {
    Call call = placed(shape, shape.width, 0, shape.width);
    call.one_canvas = true;
    EXPECT_EQ(matches_the_cpu(call), "right");
  }
}

TEST_P(Library, TakesViewsThatDoNotFitOnTheChip) {
  const unsigned scale = GetParam() == Backend::gpu ? 9 : 1;
  for (const Call& shape :
       {Call{gray, 811, 601}, Call{colour, 503, 311}, Call{batch, 701, 503, 2}}) {
    Call large = shape;
    large.width *= scale;
    large.height *= scale;
    EXPECT_EQ(matches_the_cpu(placed(large, 1, 6, 9)), "right");
    Call in_place = placed(large, 3, 3, 9);
    in_place.one_canvas = true;
    EXPECT_EQ(matches_the_cpu(in_place), "right");
  }
}

// The number of blocks, the width of a stripe and how much is held all follow from the size.
TEST_P(Library, TakesSizesFromOneBlockToPastTheChip) {
  std::mt19937 random(kDefaultSeed);  // NOLINT(bugprone-random-generator-seed): it must repeat.
  const auto below = [&](unsigned end) { return static_cast<unsigned>(random() % end); };
  const unsigned longest_side = GetParam() == Backend::gpu ? 5500 : 600;
  for (unsigned side = 40; side < longest_side; side += side / 6) {
    Call call{std::array{gray, colour, batch}.at(below(3)), side + below(side / 4), side};
    if (call.operation == batch) call.frames = 2 + below(2);
    const unsigned x = below(32);
    call = placed(call, x, below(2) == 0 ? x : below(32), below(2) * below(40));
    EXPECT_EQ(matches_the_cpu(call, "noise"), "right");
  }
}

TEST_P(Library, CanBeCapturedInAGraphAndReplayed) {
  for (const Call& shape : kOfEachKind) {
    Call call = placed(shape, 1, 2, 7);
    call.manner = Manner::in_a_graph;
    EXPECT_EQ(matches_the_cpu(call), "right");
  }
}

TEST_P(Library, NeitherAllocatesNorWaits) {
  if (GetParam() == Backend::gpu) GTEST_SKIP() << "only the simulator counts calls";
  ASSERT_EQ(matches_the_cpu(placed({})), "right");
  EXPECT_GT(count_of(counts, "allocations"), 0) << "the workspace's";
  for (const Call& shape : kOfEachKind) {
    ASSERT_EQ(matches_the_cpu(placed(shape)), "right");
    EXPECT_EQ(count_of(counts, "allocations"), 0);
    EXPECT_EQ(count_of(counts, "synchronizations"), 0);
    EXPECT_EQ(count_of(counts, "launches"), shape.operation == clahe ? 2 : 1);
  }
}

TEST_P(Library, LeavesAnEmptyViewAlone) {
  for (const Call& call : {Call{gray, 0, 7}, Call{clahe, 7, 0}, Call{batch, 7, 7, 0}})
    EXPECT_EQ(refusal_of(call), "");
}

TEST_P(Library, SaysWhatIsWrongWithACall) {
  const auto refusal = [&](Operation operation, const auto& spoil) {
    Call call = placed({operation, 16, 4, operation == batch ? 2U : 1U});
    spoil(call);
    return refusal_of(call);
  };
  const auto in_manner = [&](Manner manner) {
    return refusal(gray, [&](Call& call) { call.manner = manner; });
  };
  EXPECT_THAT(in_manner(Manner::from_null), HasSubstr("`in` is null"));
  EXPECT_THAT(in_manner(Manner::from_host_memory), HasSubstr("`in` is ordinary host memory"));
  EXPECT_THAT(in_manner(Manner::into_a_narrower_view),
              HasSubstr("`in` is 16x4, but `out` is 15x4"));
  EXPECT_THAT(in_manner(Manner::on_a_part_outside), HasSubstr("reaches outside its view"));
  EXPECT_THAT(refusal(colour, [](Call& call) { call.out.pitch = 16; }),
              HasSubstr("`out` has a pitch of 16 bytes, for rows of 48"));
  EXPECT_THAT(refusal(gray, [](Call& call) { call.in.pitch = -call.in.pitch; }),
              HasSubstr("`in` has a pitch of"));
  EXPECT_THAT(refusal(batch, [](Call& call) { call.out.stride = 63; }),
              HasSubstr("stride of 63 bytes, for frames of 64"));
  EXPECT_THAT(refusal(deep, [](Call& call) { call.in.offset = 1; }), HasSubstr("must be even"));
  EXPECT_THAT(refusal(clahe, [](Call& call) { call.rows = 0; }), HasSubstr("not 8x0"));
  EXPECT_THAT(refusal(clahe, [](Call& call) { call.columns = 257; }), HasSubstr("not 257x8"));
  EXPECT_THAT(refusal(clahe, [](Call& call) { call.clip = NAN; }), HasSubstr("not a number"));
  for (const Operation operation : {gray, batch}) {
    for (const unsigned offset : {1, 16, 63}) {
      EXPECT_THAT(refusal(operation,
                          [&](Call& call) {
                            call.one_canvas = true;
                            call.out.offset = offset;
                          }),
                  HasSubstr("overlap"));
    }
  }
  EXPECT_EQ(matches_the_cpu(placed({gray, 16, 4})), "right") << "a refusal spoils nothing";
  EXPECT_THAT(in_manner(Manner::with_a_moved_workspace), HasSubstr("has been moved from"));
}

}  // namespace
}  // namespace histeq
