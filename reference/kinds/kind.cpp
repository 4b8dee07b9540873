#include "reference/kinds/kind.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "common/base/errors.hpp"
#include "reference/case_studies/kinds.hpp"
#include "reference/kinds/parts.hpp"
#include "reference/tuned/jobs.hpp"

namespace histeq {
namespace {

// Down to where the CPU wins.
std::vector<Case> frame_shapes() {
  std::vector<Case> shapes;
  for (const Size size : std::initializer_list<Size>{{32, 32},
                                                     {64, 64},
                                                     {128, 128},
                                                     {256, 256},
                                                     {500, 413},
                                                     {800, 534},
                                                     {1920, 1080},
                                                     {2560, 1600},
                                                     kHeadlineSize}) {
    shapes.push_back({.size = size, .repeat = kUsualFrames});
  }
  return shapes;
}

std::vector<Kind> gray_kinds() {
  using namespace kinds;
  const Case picture{{1920, 1080}, "noise"};
  const std::vector<Case> large = photographs({kPastSmallBlocks, kPastUsualBlocks, kPastVectors});
  // clang-format off
  return {
      {"gray", "pixels", make_gray, gray_cases, {{640, 360}}, photographs({kPastSmallBlocks, kPastUsualBlocks}), {}, run_gray, "copy", diagnose_gray,
       nullptr, tuned::run_gray},
      {"histogram", "pixels", make_histogram, summing_cases, picture, large, {}, run_histogram, "read", diagnose_histogram,
       nullptr, tuned::run_histogram, {{"npp", {"nppist", "nppc"}}}},
      {"statistics", "pixels", make_statistics, summing_cases, {{640, 360}}, large, {}, run_statistics, "read", diagnose_statistics,
       nullptr, tuned::run_statistics},
      {"cdf", "bins", make_cdf, cdf_cases, {{65536, 1}}, {{{65536, 1}}}, {{256, 1}, {4096, 1}, {65536, 1}}, run_cdf, "launch", diagnose_cdf},
      {"table", "levels", make_table, table_cases, {{256, 1}}, {}, {{256, 1}}, run_table, "launch", diagnose_table},
      {"apply", "pixels", make_apply, mapping_cases, {{640, 360}}, large, {}, run_apply, "copy", diagnose_apply,
       nullptr, tuned::run_apply},
      {"equalize", "pixels", make_equalize, equalize_cases, {{640, 360}}, large, {}, run_equalize, "copy", diagnose_equalize,
       nullptr, tuned::run_equalize, {{"cub"}}, {.every_scene_and_size = true, .other_floors = {"read"}}},
      {"equalize_frames", "frames", make_frames, frames_cases, {{128, 64}, "noise", 0, 0, 12}, {}, {}, run_frames, "duplex", diagnose_frames,
       "benchmarks/peers/cub.cu", tuned::run_frames, {}, {.shapes = frame_shapes(), .repeat = kUsualFrames, .scenes = 1}},
  };
  // clang-format on
}

std::vector<Kind> picture_kinds() {
  using namespace kinds;
  return {batch_kind(), colour_kind(), deep_kind(), tiles_kind(), blend_kind()};
}

std::vector<Kind> all_kinds() {
  std::vector<Kind> all;
  for (const auto group : {gray_kinds, picture_kinds, case_study_kinds})
    std::ranges::move(group(), std::back_inserter(all));
  return all;
}

}  // namespace

const Kind& find_kind(std::string_view name) {
  static const std::vector<Kind> all = all_kinds();
  std::vector<const char*> names;
  for (const Kind& kind : all) {
    if (kind.name == name) return kind;
    names.push_back(kind.name);
  }
  throw InputError("there is no kind of stage '{}'; there are {}", name, fmt::join(names, ", "));
}

const Pipeline* find_pipeline(std::string_view kind) {
  static const std::array<Pipeline, 2> all{
      {{{kPipelineKinds.begin(), kPipelineKinds.end()}, "equalize", make_pipeline},
       {{"clahe_tiles", "clahe_blend"}, "clahe_blend", kinds::make_clahe}}};
  for (const Pipeline& pipeline : all) {
    if (std::ranges::count(pipeline.steps, kind) > 0) return &pipeline;
  }
  return nullptr;
}

std::size_t bytes_moved(const Job& job) {
  std::size_t bytes = 0;
  for (const Buffer& buffer : job.buffers) {
    if (buffer.role != Role::temporary) bytes += buffer.data->size();
  }
  return bytes;
}

}  // namespace histeq
