// Solutions of labs 10 and 11 with one bug put in, and the starter of lab 11 as it is.
#include "tests/mutants.hpp"

namespace histeq {
namespace {

// clang-format off
constexpr Mutant kStudyMutants[] = {
    {"tile_read_too_early", "10/blur", "__syncthreads();", "", "shared_race", "% kRowWords] ="},
    {"border_repeated", "10/blur", "max(min(abs(i), 2 * count - 2 - abs(i)), 0)", "max(min(i, count - 1), 0)", "wrong_answer", "Only the border is wrong"},
    {"single_row_mirrored_outside", "10/blur", "2 - abs(i))", "2 - i)", "out_of_bounds", "words[0]"},
    {"blur_truncates", "10/blur", "{8, 8, 8, 8}", "{}", "wrong_answer", "Add 8 before the shift"},
    {"words_not_aligned", "10/blur", "(row + x - skew)", "(row + x)", "misaligned", "words[0]"},
    {"ties_lost", "10/canny", "own >= at(1, 0)", "own > at(1, 0)", "wrong_answer", "suppression"},
    {"magnitudes_outside", "10/canny", "image.has(left + x, top + y) ? abs(dx) + abs(dy) : 0", "abs(dx) + abs(dy)", "wrong_answer", "a magnitude outside"},
    {"four_neighbours", "10/canny", "marks.has(x, y) ?", "marks.has(x, y) && right * down == 0 ?", "wrong_answer", "all 8 neighbours"},
    {"every_weak_pixel_kept", "10/canny", "root_of(parents, i) == kStrong ? kEdge : 0", "kEdge", "wrong_answer", "no chain links"},
    {"parents_read_plainly", "10/canny", "const volatile int* latest", "const int* latest", "global_race", "latest["},
    {"bins_truncated", "10/hough_lines", "__float2int_rn(distance)", "__float2int_rz(distance)", "wrong_answer", "nearest bin"},
    {"threshold_included", "10/hough_lines", "own > threshold", "own >= threshold", "wrong_answer", "more votes than the threshold"},
    {"level_peaks_lost", "10/hough_lines", "own >= at(angle, bin + 1)", "own > at(angle, bin + 1)", "wrong_answer", "choice of peaks"},
    {"one_slice", "10/hough_lines", "blockIdx.y * kSliceBins", "min(blockIdx.y, 0U) * kSliceBins", "uninitialised_global", "votes[angle"},
    {"votes_not_cleared", "10/hough_circles", "workspace.votes.zero(stream);", "", "uninitialised_global", "votes"},
    {"votes_one_way", "10/hough_circles", "add(x - right, y - down);", "", "wrong_answer", "both ways"},
    {"rim_of_any_gradient", "10/hough_circles", "is_radial && distance", "(is_radial || dx > 0) && distance", "wrong_answer", "radial gradient"},
    {"atomic_add_carries", "11/launch_shape", "__vaddus4(assumed, part)", "assumed + part", "wrong_answer", "wrapped around"},
    {"parts_rounded", "11/launch_shape", "* weight) << shift", "* weight + 0.5F) << shift", "wrong_answer", "truncate each product"},
    {"cleared_once", "11/resident", "clear<<<", "if (i == 0) clear<<<", "wrong_answer", "start from black"},
    {"map_uploaded_again", "11/resident", "kept.frame.upload(", "kept.entries.upload(map, launch.stream); kept.frame.upload(", "wrong_technique", "Upload the map once"},
    {"one_stream_waited_for", "11/gather", "cudaStreamSynchronize(slot.stream.get())", "cudaStreamSynchronize((&slot - &slot + kept.slots.data())->stream.get())", "wrong_answer", "had not arrived"},
    {"map_not_waited_for", "11/gather", "HISTEQ_CHECK(cudaStreamSynchronize(stream));", "", "stream_race", "another stream"},
};
// clang-format on

INSTANTIATE_TEST_SUITE_P(Studies, Mutants, testing::ValuesIn(kStudyMutants), name_of_mutant);

TEST(Blur, NeedsATile) {
  const Stage stage = stage_named("10/blur");
  const fs::path file =
      changed_solution(stage, "const unsigned* words = &tile[row + down][lane];",
                       "const auto* line = pixels + mirrored(top + row + down - 1, height) * width;"
                       "unsigned words[3];"
                       "for (int i = 0; i < 3; ++i) words[i] = "
                       "load_four(line, left + 4 * (lane + i - 1), width).joined();");
  EXPECT_THAT(check_stage(stage, file, {.only_block = 256}).detail, HasSubstr("from a tile"));
}

const fs::path& starter() {
  static const fs::path file = kit::root() / "benchmarks/peers/slow_compositor.cu";
  return file;
}

TEST(SlowCompositor, IsCaughtRacingAtItsSum) {
  const Verdict verdict = check_stage(stage_named("11/launch_shape"), starter(), {});
  ASSERT_FALSE(verdict.findings.empty()) << to_text(verdict);
  EXPECT_EQ(verdict.findings.front().name(), "global_race");
  EXPECT_THAT(to_text(verdict), HasSubstr("panorama[entry.target] +="));
}

TEST(SlowCompositor, ShowsItsIdleLanesAndItsUploadsInAProfile) {
  const Ran ran = run_histeq(test_folder(), {"profile", "11/launch_shape", "--file", starter()});
  EXPECT_THAT(ran.output, testing::ContainsRegex("lane use.* 3%"));
  EXPECT_THAT(ran.output, testing::ContainsRegex("allocations.* 24\n"));
  EXPECT_THAT(ran.output, HasSubstr("upload_bytes"));
}

TEST(SlowCompositor, StillNeedsFullBlocksOnceItsSumIsRight) {
  const Stage stage = stage_named("11/launch_shape");
  const Verdict verdict = check_stage(
      stage, changed_solution(stage, "= launch.block_size;", "= 1;"), {.only_block = 256});
  EXPECT_EQ(verdict.status, Status::wrong_technique);
  EXPECT_THAT(verdict.detail, HasSubstr("31 lanes"));
}

}  // namespace
}  // namespace histeq
