// The kinds `clahe_tiles` and `clahe_blend`.
#include "reference/clahe/kinds.hpp"

#include <algorithm>

#include "common/base/errors.hpp"
#include "reference/clahe/tuned.hpp"

namespace histeq {
namespace {

using namespace kinds;

constexpr Size kUsualGrid{8, 8};
constexpr unsigned kUsualClip = 2;

Size grid_of(const Case& input) { return parse_size(input.text("grid", to_string(kUsualGrid))); }

double clip_of(const Case& input) { return input.number("clip", kUsualClip, 0, 255); }

Tiling tiling_of(const Case& input) {
  const Size grid = grid_of(input);
  if (std::max(grid.width, grid.height) > kMostTilesASide)
    throw InputError("a grid has at most {} tiles a side", kMostTilesASide);
  return make_tiling(input.size.width, input.size.height, grid.width, grid.height);
}

// Both kinds begin with the arguments pixels, pitch, width, height, columns and rows.
Tiling tiling_of(const Job& job) {
  return make_tiling(argument_of(job, 2), argument_of(job, 3), argument_of(job, 4),
                     argument_of(job, 5));
}

Job begin_job(const Case& input) {
  const Tiling tiling = tiling_of(input);
  const std::size_t pitch = pitch_for(tiling.width, input.input_offset);
  SharedBytes pixels = input.pixels();
  if (pitch != tiling.width) {
    Bytes rows = make_scene("noise", {static_cast<unsigned>(pitch), tiling.height}, input.seed + 7);
    rows.resize(rows.size() - pitch + tiling.width);
    for (std::size_t y = 0; y < tiling.height; ++y)
      std::copy_n(&(*pixels)[y * tiling.width], tiling.width, &rows[y * pitch]);
    pixels = share(std::move(rows));
  }
  return {{{.name = "pixels", .data = pixels, .misalignment = input.input_offset}},
          {{{buffer(0), number(pitch), number(tiling.width), number(tiling.height),
             number(tiling.columns), number(tiling.rows)}}}};
}

void run_tiles(const Job& job, Bytes& out) {
  out = reference::clahe_tiles(input_of(job), argument_of(job, 1), tiling_of(job),
                               argument_of(job, 6));
}

Job make_tiles(const Case& input) {
  Job job = begin_job(input);
  job.buffers.push_back({"tables", Role::output, {}});
  std::vector<Argument>& arguments = job.steps[0].arguments;
  arguments.insert(arguments.end(),
                   {number(clip_limit(tiling_of(input), clip_of(input))), buffer(1)});
  return solved(std::move(job), run_tiles);
}

void run_blend(const Job& job, Bytes& out) {
  const Tiling tiling = tiling_of(job);
  out.resize((tiling.height - 1) * argument_of(job, 8) + tiling.width);
  reference::clahe_blend(input_of(job), argument_of(job, 1), tiling, input_of(job, 1), out,
                         argument_of(job, 8));
}

Job make_blend(const Case& input) {
  Job job = begin_job(input);
  // Random tables: real ones are much alike, and would hide a wrong tile or weight.
  const Size all_tables{kLevels, static_cast<unsigned>(grid_of(input).pixels())};
  const std::size_t pitch = pitch_for(input.size.width, input.output_offset);
  job.buffers.push_back(
      {"tables", Role::input, share(make_scene("noise", all_tables, input.seed + 3))});
  job.buffers.push_back({.name = "out",
                         .role = Role::output,
                         .misalignment = input.output_offset,
                         .pitch = pitch,
                         .row_bytes = input.size.width});
  std::vector<Argument>& arguments = job.steps[0].arguments;
  arguments.insert(arguments.end(), {buffer(1), buffer(2), number(pitch)});
  return solved(std::move(job), run_blend);
}

Case tiled(Size size, Size grid, const char* scene = "noise", unsigned offset = 0,
           unsigned clip = kUsualClip) {
  Case input{size, scene, offset, offset * 6 % 16};
  if (grid != kUsualGrid) input.parameters.push_back({"grid", to_string(grid)});
  if (clip != kUsualClip) input.parameters.push_back({"clip", std::to_string(clip)});
  return input;
}

std::vector<Case> clahe_cases(Coverage coverage) {
  std::vector<Case> cases{tiled({1, 1}, {1, 1}),
                          tiled({16, 16}, {1, 1}, "photo", 0, 0),
                          tiled({32, 8}, {2, 1}),
                          tiled({64, 48}, {2, 3}, "photo"),
                          tiled({67, 31}, {3, 2}, "photo", 5),
                          tiled({2 * coverage.block_size + 70, 3}, {2, 1}, "noise", 1)};
  if (coverage.thorough) {
    cases.insert(cases.end(),
                 {tiled({64, 45}, {4, 2}, "photo"),  // One side divides, and grows all the same.
                  tiled({3, 2}, {8, 8}),             // Mirrored many times over.
                  tiled({1, 300}, {1, 4}), tiled({96, 96}, {8, 16}, "photo", 0, 40),
                  tiled({61, 67}, {2, 2}, "flat", 3), tiled({61, 67}, {2, 2}, "white", 0, 0),
                  tiled({99, 50}, {9, 5}, "two_level", 15),
                  tiled({164, 188}, {2, 2}, "photo"),  // Rounding moves the borders of its cells.
                  tiled({401, 211}, {2, 1}, "photo", 7)});
  }
  if (coverage.large) cases.push_back(tiled({1921, 1081}, kUsualGrid, "photo", 7));
  if (coverage.large && coverage.thorough) {
    cases.insert(cases.end(),
                 {tiled(kHeadlineSize, kUsualGrid), tiled({4201, 4099}, {1, 1}, "photo", 0, 0),
                  tiled({1031, 2053}, {256, 256}, "photo", 1), tiled({2, 100'000}, kUsualGrid),
                  tiled({(1U << 24) + 999, 1}, {3, 1})});
  }
  return cases;
}

bool are_close(Actual a, Actual b) {
  return std::ranges::equal(a, b, [](int x, int y) { return std::abs(x - y) <= 1; });
}

std::string diagnose_tiles(const Job& job, Actual actual, std::uint8_t poison) {
  const Actual expected = expected_of(job);
  if (std::string skipped = unwritten(expected, actual, poison); !skipped.empty())
    return skipped + " Every tile has 256 levels, whatever the block size.";
  const Tiling tiling = tiling_of(job);
  if (std::ranges::equal(actual,
                         reference::clahe_tiles(input_of(job), argument_of(job, 1), tiling, ~0U)))
    return "Nothing was clipped: cut each bin at `limit`, and spread what was cut off.";
  bool wrong_inside = false;
  for (std::size_t i = 0; i < actual.size(); ++i) {
    const std::size_t tile = i / kLevels;
    const bool is_inside = (tile % tiling.columns + 1) * tiling.tile_width <= tiling.width &&
                           (tile / tiling.columns + 1) * tiling.tile_height <= tiling.height;
    wrong_inside = wrong_inside || (is_inside && actual[i] != expected[i]);
  }
  if (actual[kLevels - 1] != 255) {
    return "The first table does not end on 255, so its bins do not add up to the tile's area. "
           "Clipping must give back all of the excess, with the remainder of its division by 256.";
  }
  if (!wrong_inside) {
    return "Only tiles that reach past the image's edge are wrong: there the image is mirrored "
           "about its last pixel, which is not repeated.";
  }
  if (are_close(actual, expected)) {
    return "The levels are off by one at most. That comes of another rounding than ties to even, "
           "or of giving the remainder of the excess to other bins.";
  }
  return no_single_cause(
      "rows are `pitch` apart, tables go row after row of tiles, and the remainder "
      "of the excess goes to evenly spaced bins.");
}

std::string diagnose_blend(const Job& job, Actual actual, std::uint8_t poison) {
  const Buffer& out = job.buffers.back();
  const auto without_padding = [&](Actual rows) {
    Bytes pixels;
    for (std::size_t at = 0; at < rows.size(); at += out.pitch)
      std::ranges::copy(rows.subspan(at, out.row_bytes), std::back_inserter(pixels));
    return pixels;
  };
  const Bytes got = without_padding(actual);
  const Bytes want = without_padding(*out.data);
  if (!unwritten(want, got, poison).empty()) {
    return "Some pixels were never written. There is one more cell than tile each way, and "
           "rounding can move a cell's border by a pixel.";
  }
  if (are_close(got, want)) {
    return "The levels are off by one at most, as another rounding would make them. nvcc fuses a "
           "multiply with an add wherever they are not __fmul_rn and __fadd_rn, the order of the "
           "operations matters, and ties go to even.";
  }
  std::size_t wrong = 0;
  for (std::size_t i = 0; i < got.size(); ++i) wrong += got[i] != want[i] ? 1 : 0;
  if (wrong * 8 < got.size()) {
    return "Only a few pixels blend the wrong tables or weights. If they lie along the border of a "
           "cell, note that rounding in float can move that border by a pixel.";
  }
  return "Many pixels blend the wrong tables, or with the wrong weights. The formula takes half a "
         "tile off the position, rounds down and not towards 0, and clamps the tiles only after it "
         "has the weight.";
}

tuned::Rows<const std::uint8_t> rows_of(const Job& job) {
  return {input_of(job).data(), argument_of(job, 2), argument_of(job, 3), argument_of(job, 1)};
}

void run_tuned_tiles(const Job& job, Bytes& out) {
  tuned::clahe_tiles(rows_of(job), tiling_of(job), argument_of(job, 6), room_for_answer(job, out),
                     tuned_threads());
}

void run_tuned_blend(const Job& job, Bytes& out) {
  const Tiling tiling = tiling_of(job);
  tuned::clahe_blend(rows_of(job), tiling, input_of(job, 1).data(),
                     {room_for_answer(job, out), tiling.width, tiling.height, argument_of(job, 8)},
                     tuned_threads());
}

Job make_clahe(const Case& input) {
  const reference::Clahe options{clip_of(input), grid_of(input).width, grid_of(input).height};
  const SharedBytes pixels = input.pixels();
  Job job = clahe_image_job(input.size, options, pixels);
  job.buffers.back().data =
      share(reference::clahe(*pixels, input.size.width, input.size.height, options));
  return job;
}

std::vector<Scenario> clahe_scenarios(const Kind& kind) {
  constexpr std::array<std::string_view, 2> kSteps{"clahe_tiles", "clahe_blend"};
  std::vector<Scenario> all = usual_scenarios(kind);
  all.push_back(whole_scenario(kSteps, "clahe_blend", make_clahe));
  return all;
}

Kind clahe_tiles_kind() {
  return {.parameters = {"grid", "clip"},
          .make = make_tiles,
          .cases = clahe_cases,
          .profile_case = tiled({640, 360}, {1, 1}),
          .large_cases = photographs({kPastSmallBlocks}),
          .run_reference = run_tiles,
          .floor = &kReadFloor,
          .diagnose = diagnose_tiles,
          .run_tuned = run_tuned_tiles,
          .timing = {.shapes = picture_shapes()},
          .scenarios = clahe_scenarios};
}

const Registration kClaheTilesKind("clahe_tiles", clahe_tiles_kind);

Kind clahe_blend_kind() {
  return {.parameters = {"grid", "clip"},
          .make = make_blend,
          .cases = clahe_cases,
          .profile_case = tiled({768, 384}, {3, 3}),
          .large_cases = photographs({kPastSmallBlocks}),
          .run_reference = run_blend,
          .diagnose = diagnose_blend,
          .run_tuned = run_tuned_blend,
          .timing = {.shapes = picture_shapes()},
          .scenarios = clahe_scenarios};
}

const Registration kClaheBlendKind("clahe_blend", clahe_blend_kind);

}  // namespace

Job clahe_image_job(Size size, const reference::Clahe& options, const SharedBytes& pixels) {
  const Tiling tiling = make_tiling(size.width, size.height, options.columns, options.rows);
  const Argument width = number(size.width);
  const Argument height = number(size.height);
  const Argument columns = number(tiling.columns);
  const Argument rows = number(tiling.rows);
  const Argument limit = number(clip_limit(tiling, options.clip));
  return {{{"pixels", Role::input, pixels},
           {"tables", Role::temporary, share(Bytes(columns.value * rows.value * kLevels))},
           {"out", Role::output, pixels}},
          {{{buffer(0), width, width, height, columns, rows, limit, buffer(1)}},
           {{buffer(0), width, width, height, columns, rows, buffer(1), buffer(2), width}}}};
}

}  // namespace histeq
