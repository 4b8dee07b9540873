// The mutants of labs 00 to 09, and the test of every mutant.
#include "common/base/text.hpp"
#include "tests/mutants.hpp"

namespace histeq {
namespace {

// clang-format off
constexpr Mutant kMutants[] = {
    {"gray_no_bounds", "00/gray", "if (x >= width || y >= height) return;", "", "out_of_bounds", "9798"},
    {"gray_bound_off_by_one", "00/gray", "y >= height", "y > height", "out_of_bounds", "9798"},
    {"gray_width_for_pitch", "00/gray", "y * rgb_pitch", "y * 3 * width", "wrong_answer", "a pitch apart"},
    {"gray_truncates", "00/gray", "+ 16384", "", "wrong_answer", "off by one"},
    {"gray_grid_rounded_down", "00/gray", "histeq::blocks_for(width, block.x)", "width / block.x", "cuda_error", "rounded up"},
    {"atomic_made_plain", "01/histogram", "atomicAdd(&bins[pixels[i]], 1)", "bins[pixels[i]] += 1", "global_race", "+= 1"},
    {"bins_not_cleared", "01/histogram", "HISTEQ_CHECK(cudaMemsetAsync(bins, 0, kLevels * sizeof(*bins), launch.stream));", "", "uninitialised_global", "atomicAdd"},
    {"bins_cleared_in_bytes", "01/histogram", "kLevels * sizeof(*bins)", "kLevels", "uninitialised_global", "atomicAdd"},
    {"count_off_by_one", "01/histogram", "i < count", "i <= count", "out_of_bounds", "i <= count"},
    {"tail_dropped", "01/histogram", "i < count", "i + 1 < count", "wrong_answer", "tail was dropped"},
    {"host_bins", "01/histogram", "(pixels, count, bins);", "(pixels, count, new std::uint32_t[256]);", "host_pointer", "atomicAdd"},
    {"block_count_of_16_bits", "01/histogram", "const unsigned blocks", "const std::uint16_t blocks", "wrong_answer", "tail was dropped"},
    {"cleared_by_atomics_in_block_0", "02/shared", "local[level] = 0;", "{ local[level] = 0; if (blockIdx.x == 0) atomicExch(&bins[level], 0); }", "relies_on_order", ""},
    {"cleared_by_atomics_in_warp_0", "02/shared", "= 0; __syncthreads();", "= 9; __syncthreads();\nfor (unsigned i = threadIdx.x; threadIdx.x < 32 && i < kLevels; i += 32) atomicExch(&local[i], 0);\n__syncwarp();", "relies_on_order", ""},
    {"merged_by_two_atomics", "02/shared", "atomicAdd(&bins[level], local[level])", "atomicExch(&bins[level], atomicAdd(&bins[level], 0) + local[level])", "wrong_answer", "two steps"},
    {"tile_from_block_index", "04/look_back", "tile = atomicAdd(tickets, 1);", "tile = blockIdx.x;", "relies_on_order", "post == 0"},
    {"last_block_by_its_index", "03/single_pass", "atomicInc(tickets, gridDim.x - 1) == gridDim.x - 1", "blockIdx.x == gridDim.x - 1", "global_race", "partials[i]"},
    {"own_stream_never_joined", "01/apply", "<<<blocks, launch.block_size, 0, launch.stream>>>", "<<<blocks, launch.block_size, 0, cudaStreamPerThread>>>", "stream_race", "nothing has waited for it"},
    {"texture_for_each_call", "05/texture", "histeq::keep<TableTexture>(launch, levels)", "*new TableTexture(levels)", "leak", "cudaCreateTextureObject"},
    {"pinned_given_to_cuda_free", "07/naive", "HISTEQ_CHECK(cudaMemcpy(out", "void* pinned = nullptr; cudaMallocHost(&pinned, 1); cudaFree(pinned);\nHISTEQ_CHECK(cudaMemcpy(out", "cuda_error", "cudaFreeHost releases it"},
    {"exclusive_scan", "01/cdf", "sums[i] = sum;", "sums[i] = sum - bins[i];", "wrong_answer", "exclusive scan"},
    {"scan_in_place", "01/cdf", "sums[i] = sum;", "sums[i] = const_cast<std::uint32_t*>(bins)[i] = sum;", "changed_input", "const_cast"},
    {"loop_never_ends", "01/cdf", "i < count; ++i", "i < count; i += count / 70000", "endless_loop", "i += count"},
    {"first_bin_kept", "01/table", "darkest = sums[first];", "darkest = sums[first] == sums[255] ? sums[first] : 0;", "wrong_answer", "first bin was not subtracted"},
    {"rounds_half_up", "01/table", "__float2uint_rn(", "roundf(", "wrong_answer", "ties to even"},
    {"one_level_not_kept", "01/table", "levels[level] = level;", "levels[level] = 0;", "wrong_answer", "single level"},
    {"table_one_block", "01/table", "<<<blocks,", "<<<blocks / blocks,", "wrong_answer", "a thread for each of the 256 levels"},
    {"apply_no_bounds", "01/apply", "if (i < count)", "", "out_of_bounds", "out[i]"},
    {"no_barrier_after_clearing", "02/shared", "= 0; __syncthreads();", "= 0;", "shared_race", "local[level] = 0"},
    {"no_barrier_before_merging", "02/shared", "1); __syncthreads();", "1);", "shared_race", "atomicAdd(&local"},
    {"shared_not_cleared", "02/shared", "local[level] = 0;", "{}", "uninitialised_shared", "local[level] > 0"},
    {"shared_atomic_made_plain", "02/shared", "atomicAdd(&local[pixels[i]], 1)", "++local[pixels[i]]", "shared_race", "++local"},
    {"returns_before_clearing", "02/shared", "__shared__ std::uint32_t local[kLevels];", "__shared__ std::uint32_t local[kLevels];\nif (blockIdx.x * blockDim.x + threadIdx.x >= count) return;", "wrong_answer", "returned early"},
    {"shared_too_small", "02/shared", "local[kLevels];", "local[kLevels - 1];", "out_of_bounds", "local[level] = 0"},
    {"merge_made_plain", "02/coarsened", "atomicAdd(&bins[level], local[level])", "bins[level] += local[level]", "global_race", "bins[level] +="},
    {"stride_of_one_block", "02/coarsened", "std::size_t{gridDim.x} * blockDim.x", "blockDim.x", "wrong_answer", "counted twice"},
    {"right_at_one_block_size", "02/coarsened", "std::size_t{blockIdx.x} * blockDim.x", "std::size_t{blockIdx.x} * 1024", "wrong_answer", "right only with 1024"},
    {"barrier_in_the_loop", "02/coarsened", "i += stride) atomicAdd(&local[pixels[i]], 1);", "i += stride) { atomicAdd(&local[pixels[i]], 1); __syncthreads(); }", "divergent_barrier", "__syncthreads(); }"},
    {"no_head", "02/vectorized", "min(count, -reinterpret_cast<std::uintptr_t>(pixels) % sizeof(uint4))", "0", "misaligned", "body[i]"},
    {"no_tail", "02/vectorized", "if (tail + thread < count)", "if (tail > count)", "wrong_answer", "tail was dropped"},
    {"vector_too_many", "02/vectorized", "i < vectors", "i <= vectors", "out_of_bounds", "body[i]"},
    {"copies_shared_by_warps", "02/replicated", "atomicAdd(&column[((word >> shift) & 0xff) * kWarpSize], 1);", "column[((word >> shift) & 0xff) * kWarpSize]++;", "shared_race", "]++"},
    {"tree_without_barriers", "03/interleaved", "slots[t + step]); __syncthreads();", "slots[t + step]);", "shared_race", "slots[t + step]"},
    {"minimum_starts_at_zero", "03/interleaved", "{0, 0, 255, 0}", "{0, 0, 0, 0}", "wrong_answer", "must offer 255"},
    {"no_dynamic_shared", "03/sequential", "threads * sizeof(Statistics)", "threads", "out_of_bounds", "slots[t] = mine"},
    {"last_warp_in_lockstep", "03/sequential", "slots[t + half]); __syncthreads();", "slots[t + half]);\nif (half > 32) __syncthreads();", "warp_lockstep", "slots[t + half]"},
    {"odd_slot_lost", "03/any_block", "half = (live + 1) / 2; if (t + half < live)", "half = live / 2; if (t < half)", "wrong_answer", "assumes a power of two"},
    {"middle_slot_read_and_written", "03/any_block", "half = (live + 1) / 2;", "half = live / 2;", "shared_race", "slots[t + half]"},
    {"warp_results_unordered", "03/shuffle", "__syncthreads();", "", "shared_race", "of_warp[warp] = mine"},
    {"unused_warp_slots_read", "03/shuffle", "lane < blockDim.x / kWarpSize ? of_warp[lane] : nothing()", "of_warp[lane]", "uninitialised_shared", "of_warp[lane]"},
    {"mask_leaves_lanes_out", "03/shuffle", "__shfl_down_sync(kAllLanes, mine.minimum", "__shfl_down_sync(0xffff, mine.minimum", "shuffle_mask", "0xffff"},
    {"no_fence_before_ticket", "03/single_pass", "__threadfence(); // Whoever", "// Whoever", "missing_fence", "partials[blockIdx.x] = mine"},
    {"fence_for_the_block_only", "03/single_pass", "__threadfence(); // Whoever", "__threadfence_block(); // Whoever", "missing_fence", "partials[blockIdx.x] = mine"},
    {"tickets_not_reset", "03/single_pass", "atomicInc(tickets, gridDim.x - 1)", "atomicAdd(tickets, 1)", "wrong_answer", "first call was right"},
    {"verdict_read_too_early", "03/single_pass", "__syncthreads(); if (!is_last)", "if (!is_last)", "shared_race", "is_last = atomicInc"},
    {"row_too_many", "03/merge", "row < row_count", "row < row_count * 4096", "out_of_bounds", "sum += rows"},
    {"rows_overlap", "03/merge", "rows[blockIdx.x * kLevels + level]", "rows[level]", "global_race", "rows[level]"},
    {"scan_reads_while_written", "04/hillis_steele", "__syncthreads(); // All reads", "// All reads", "shared_race", "tile[t] += left"},
    {"tile_overwritten_early", "04/hillis_steele", "__syncthreads(); // The next", "// The next", "shared_race", "carry +="},
    {"scan_reads_before_tile", "04/hillis_steele", "t >= step ? tile[t - step] : 0", "tile[t - step]", "out_of_bounds", "tile[t - step]"},
    {"up_sweep_without_barriers", "04/blelloch", "tile[i - step]; __syncthreads();", "tile[i - step];", "shared_race", "tile[i] += tile[i - step]"},
    {"totals_read_too_early", "04/shuffle", ": 0); __syncthreads();", ": 0);", "shared_race", "of_warp[lane] = scan_warp"},
    {"constant_table_too_small", "05/constant", "new_levels[histeq::kLevels]", "new_levels[128]", "out_of_bounds", "new_levels[pixels[i]]"},
    {"carry_forgotten", "04/shuffle", "carry += total;", "carry = total;", "wrong_answer", "not carried"},
    {"padding_not_allocated", "04/padded", "padded(2 * launch.block_size)", "2 * launch.block_size", "out_of_bounds", "tile[padded(i)] ="},
    {"shuffle_in_a_branch", "04/shuffle", "if (threadIdx.x % kWarpSize >= step) value += left;", "if (threadIdx.x % kWarpSize >= step) value += __shfl_up_sync(kAllLanes, value, step) + 0 * left;", "shuffle_mask", "__shfl_up_sync"},
    {"waits_for_a_post_never_made", "04/look_back", "tile - 1 - threadIdx.x", "tile + 1 - threadIdx.x", "endless_loop", "post == 0"},
    {"table_used_before_copied", "05/shared", "__syncthreads();", "", "shared_race", "local[i] = levels[i]"},
    {"store_not_aligned", "05/vectorized", "(out) % sizeof(uint4)", "(pixels) % sizeof(uint4)", "misaligned", "map_word(vector."},
    {"texture_destroyed_early", "05/texture", "const TableTexture& texture = histeq::keep<TableTexture>(launch, levels);", "const TableTexture texture(levels);", "bad_texture", "tex1Dfetch"},
    {"returns_without_waiting", "07/pinned", "HISTEQ_CHECK(cudaStreamSynchronize(launch.stream));", "", "wrong_answer", "had not arrived"},
    {"kernels_on_another_stream", "07/streams", "equalizer(before.get(), pixels, after.get(), workspace.get(), stream.get());",
     "static histeq::Stream other = histeq::new_stream(); equalizer(before.get(), pixels, after.get(), workspace.get(), other.get());", "stream_race", "a copy on another stream"},
    {"grid_sync_with_a_block_barrier", "08/grid_sync", "cooperative_groups::this_grid().sync();", "__syncthreads();", "global_race", "scratch->"},
    {"grid_sync_never_takes_turns", "08/grid_sync", "if (thread == 0) scratch->turn = 1 - turn;", "", "wrong_answer", "first call was right"},
    {"grid_sync_never_clears", "08/grid_sync", "if (blockIdx.x == 0) scratch->bins[1 - turn][level] = 0;", "", "wrong_answer", "first call was right"},
    {"on_chip_reads_again", "08/on_chip", "kept[slot]);", "load(next));", "wrong_technique", "read them only once"},
    {"fused_maps_too_early", "08/fused", "__syncthreads(); share.map", "share.map", "shared_race", "levels[level] =", "fused_kernel.cuh"},
    {"batch_reads_one_frame", "08/batch", "<decltype(row)::kAligned> layout(row.start, row.pixels, frame_pixels,", "<false> layout(row.start, row.pixels, 0,", "wrong_answer", "frames before number 1 are right"},
    {"batch_clears_its_table_early", "08/batch", "share.map(copies); __syncthreads();", "share.map(copies);", "shared_race", "all()[i] = {}"},
    {"batch_scratch_left_dirty", "08/batch", "team.leave();", "", "endless_loop", "total() != pixels"},
    {"colour_not_clamped", "08/colour", "return __vimin_s32_relu(scaled, 255 << 16);", "return scaled;", "wrong_answer", "clamp each channel"},
    {"colour_cr_not_clamped", "08/colour", ">> 16, 127)", ">> 16, 128)", "wrong_answer", "hold Cr to its range"},
    {"colour_as_bgr", "08/colour", "4 * 4899, 4 * 9617, 4 * 1868", "4 * 1868, 4 * 9617, 4 * 4899", "wrong_answer", "order R, G, B"},
    {"deep_rounds_down", "08/deep", "65535 + rest)", "65535)", "wrong_answer", "off by one", "deep_table.cuh"},
    {"deep_product_wraps", "08/deep", "const std::uint64_t below", "const std::uint32_t below", "wrong_answer", "wrap round", "deep_table.cuh"},
    {"deep_bins_left_dirty", "08/deep", "stored = {};", "", "wrong_answer", "first call was right", "deep_table.cuh"},
    {"tiles_not_clipped", "09/tiles", "min(bins[lane * kPerLane + i], limit)", "bins[lane * kPerLane + i]", "wrong_answer", "Nothing was clipped", "tile_table.cuh"},
    {"tiles_remainder_lost", "09/tiles", "+ min(level / apart + 1, left_over)", "", "wrong_answer", "give back all of the excess", "tile_table.cuh"},
    {"tiles_edge_repeated", "09/tiles", "return min(i % period, period - i % period);", "return length - 1;", "wrong_answer", "mirrored about its last pixel"},
    {"tiles_scratch_left_dirty", "09/tiles", "atomicExch(&tile.bins[level], 0)", "atomicAdd(&tile.bins[level], 0)", "wrong_answer", "first call was right"},
    {"blend_fuses_a_multiply", "09/blend", "__fadd_rn(__fmul_rn(a, first), __fmul_rn(b, second))", "fmaf(a, first, b * second)", "wrong_answer", "fuses a multiply"},
    {"blend_last_cells_missing", "09/blend", "columns + 1, rows + 1", "columns, rows", "wrong_answer", "one more cell than tile"},
    {"blend_tiles_swapped", "09/blend", "across.mix(level(0), level(1))", "across.mix(level(1), level(0))", "wrong_answer", "wrong tables"},
};
// clang-format on

std::string text_at(const Place& place) {
  return place.line == 0 ? "" : split_lines(read_file(place.file)).at(place.line - 1);
}

fs::path file_for(const Mutant& mutant, const Stage& stage) {
  if (mutant.header == nullptr) return changed_solution(stage, mutant.from, mutant.to);
  fs::path file = changed_solution(stage, "<histeq/lab.cuh>", "<histeq/lab.cuh>");
  const fs::path header = file.parent_path() / mutant.header;
  write_file(header, replaced(read_file(header), mutant.from, mutant.to));
  return file;
}

TEST_P(Mutants, FailForTheRightReason) {
  const Mutant& mutant = GetParam();
  const Stage stage = stage_named(mutant.stage);
  const Verdict verdict = check_stage(stage, file_for(mutant, stage), {.limit = Seconds(120)});
  SCOPED_TRACE(to_text(verdict));
  if (verdict.findings.empty()) {
    EXPECT_STREQ(to_string(verdict.status), mutant.verdict);
    EXPECT_THAT(verdict.status == Status::wrong_technique ? verdict.detail : verdict.cause,
                HasSubstr(mutant.evidence));
  } else {
    const Finding& finding = verdict.findings.front();
    EXPECT_EQ(finding.name(), mutant.verdict);
    const bool has_lines = finding.name() != "stream_race";  // Its words say more.
    EXPECT_THAT(has_lines ? text_at(finding.place) + text_at(finding.other) : finding.message,
                HasSubstr(mutant.evidence));
  }
}

INSTANTIATE_TEST_SUITE_P(, Mutants, testing::ValuesIn(kMutants), name_of_mutant);

}  // namespace
}  // namespace histeq
