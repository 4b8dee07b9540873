// For each operator: its buffers and arguments, and the inputs that expose its bugs.
#include <algorithm>

#include "common/base/errors.hpp"
#include "reference/edges/diagnoses.hpp"

namespace histeq {
namespace {

using namespace kinds;

void run_blur(const Job& job, Bytes& out) { out = reference::blur(plane_of(job)); }

void run_canny(const Job& job, Bytes& out) { out = reference::canny(plane_of(job)); }

void run_lines(const Job& job, Bytes& out) {
  out = ranking_of(reference::hough_lines(plane_of(job), argument_of(job, 4)));
}

void run_circles(const Job& job, Bytes& out) {
  out = ranking_of(reference::hough_circles(plane_of(job), plane_of(job, 1), argument_of(job, 4),
                                            argument_of(job, 5)));
}

Buffer image(const char* name, Role role, Size size, SharedBytes data = {}) {
  return {.name = name,
          .role = role,
          .data = std::move(data),
          .pitch = size.width,
          .row_bytes = size.width};
}

Buffer ranking(const char* name, std::initializer_list<const char*> members) {
  Buffer out{.name = name, .role = Role::output, .data = {}, .fields = {{"count", 4}}};
  for (unsigned place = 0; place < kMostRanked; ++place) {
    for (const char* member : members)
      out.fields.emplace_back(fmt::format("strongest[{}].{}", place, member), 4);
  }
  return out;
}

Job filter_job(Size size, SharedBytes pixels, const char* output, decltype(run_blur) run) {
  return solved(
      {{image("pixels", Role::input, size, std::move(pixels)), image(output, Role::output, size)},
       {{{buffer(0), number(size.width), number(size.height), buffer(1)}}}},
      run);
}

Job lines_job(Size size, SharedBytes edges, Search search) {
  return solved({{image("edges", Role::input, size, std::move(edges)),
                  {"normals", Role::input, share(to_bytes(reference::normals())), sizeof(float)},
                  ranking("lines", {"votes", "angle", "bin"})},
                 {{{buffer(0), number(size.width), number(size.height), buffer(1),
                    number(search.line_threshold), buffer(2)}}}},
                run_lines);
}

Job circles_job(Size size, SharedBytes pixels, SharedBytes edges, Search search) {
  return solved({{image("pixels", Role::input, size, std::move(pixels)),
                  image("edges", Role::input, size, std::move(edges)),
                  ranking("circles", {"votes", "y", "x", "radius"})},
                 {{{buffer(0), buffer(1), number(size.width), number(size.height),
                    number(search.least_radius), number(search.most_radius), buffer(2)}}}},
                run_circles);
}

SharedBytes pixels_of(const Case& input) {
  require_short_sides(input.size);
  return input.pixels();
}

SharedBytes blurred(const Case& input) {
  return share(reference::blur({*pixels_of(input), input.size}));
}

SharedBytes edges_of(const SharedBytes& pixels, Size size) {
  return share(reference::canny({*pixels, size}));
}

Job with_images_misaligned(Job job, const Case& input) {
  for (Buffer& buffer : job.buffers) {
    if (buffer.pitch != 0)
      buffer.misalignment = buffer.role == Role::input ? input.input_offset : input.output_offset;
  }
  return job;
}

Job make_blur(const Case& input) {
  return with_images_misaligned(filter_job(input.size, pixels_of(input), "out", run_blur), input);
}

Job make_canny(const Case& input) {
  return with_images_misaligned(filter_job(input.size, blurred(input), "edges", run_canny), input);
}

// `flat` has no edges to find, so it stands for the other extreme: every pixel is one.
Job make_lines(const Case& input) {
  const SharedBytes pixels = blurred(input);
  const SharedBytes edges = input.scene == "flat" ? pixels : edges_of(pixels, input.size);
  return with_images_misaligned(lines_job(input.size, edges, Search::usual(input.size)), input);
}

Job make_circles(const Case& input) {
  const SharedBytes pixels = blurred(input);
  Search search = Search::usual(input.size);
  search.least_radius -= input.size.width % 4;  // So that a stage cannot take it to be fixed.
  return with_images_misaligned(
      circles_job(input.size, pixels, edges_of(pixels, input.size), search), input);
}

// A diagnosis needs some inside to compare the border with, so the smallest case has one.
std::vector<Case> filter_cases(Coverage coverage) {
  std::vector<Case> cases{{{9, 7}}, {{64, 1}}, {{1, 65}}, {{131, 35}, "noise", 1, 2}};
  if (coverage.thorough) {
    cases.insert(cases.end(), {{{2, 33}},
                               {{33, 2}},
                               {{128, 32}},
                               {{129, 33}, "two_level"},
                               {{260, 67}, "shapes", 3, 0},
                               {{132, 9}, "noise", 0, 1},
                               {{67, 31}, "flat"}});
    if (coverage.large) {
      cases.insert(cases.end(),
                   {{{1, 1}}, {{2053, 1031}, "shapes", 7, 5}, {{3, 65535}}, {{65535, 3}}});
    }
  }
  return cases;
}

std::vector<Case> canny_cases(Coverage coverage) {
  std::vector<Case> cases = filter_cases(coverage);
  cases.push_back({{90, 70}, "snakes"});
  if (coverage.large) cases.push_back({{1920, 1080}, "snakes"});
  return cases;
}

std::vector<Case> lines_cases(Coverage coverage) {
  std::vector<Case> cases{{{23, 17}, "noise", 1}};
  if (coverage.thorough) {
    // The last has more bins than 48 KB of shared memory holds.
    cases.insert(
        cases.end(),
        {{{1, 1}, "flat"}, {{40, 33}, "flat"}, {{197, 101}, "shapes", 3}, {{12301, 1}, "flat"}});
    if (coverage.large) {
      cases.insert(cases.end(), {{{1283, 719}, "shapes", 5}, {{3, 65535}}, {{65535, 3}, "flat"}});
    }
  }
  return cases;
}

std::vector<Case> circles_cases(Coverage coverage) {
  std::vector<Case> cases{{{35, 33}, "shapes", 1}};
  if (coverage.thorough) {
    cases.insert(cases.end(),
                 {{{1, 1}}, {{70, 3}}, {{68, 66}, "snakes"}, {{197, 170}, "shapes", 3}});
    if (coverage.large)
      cases.insert(cases.end(), {{{1283, 719}, "shapes", 5}, {{3, 65535}}, {{65535, 3}}});
  }
  return cases;
}

template <auto kMake, auto kCases, Size kProfileSize, auto kRun, auto kDiagnose>
Kind edge_kind() {
  return {.make = kMake,
          .cases = kCases,
          .profile_case = {kProfileSize, "shapes"},
          .large_cases = {{kPastSmallBlocks, "shapes"}},
          .run_reference = kRun,
          .diagnose = kDiagnose,
          .timing = {.shapes = {{{800, 534}}, {kHeadlineSize}},
                     .scenes = {"shapes"},
                     .every_scene_and_size = true,
                     .counted_size = {320, 180}},
          .scenarios = edge_scenarios};
}

const Registration kBlurKind(
    "blur", edge_kind<make_blur, filter_cases, Size{640, 360}, run_blur, diagnose_blur>);
const Registration kCannyKind(
    "canny", edge_kind<make_canny, canny_cases, Size{640, 360}, run_canny, diagnose_canny>);
const Registration kHoughLinesKind(
    "hough_lines", edge_kind<make_lines, lines_cases, Size{320, 180}, run_lines, diagnose_lines>);
const Registration kHoughCirclesKind(
    "hough_circles",
    edge_kind<make_circles, circles_cases, Size{320, 180}, run_circles, diagnose_circles>);

}  // namespace

Search Search::usual(Size size) {
  const unsigned side = std::min(size.width, size.height);
  return {std::max(side / 3, std::max(size.width, size.height) / 1000), 8,
          std::clamp(side / 5, 12U, 128U)};
}

std::vector<Job> make_chain(Size size, SharedBytes rgb, Search search) {
  const auto output_of = [](const Job& job) { return job.buffers.back().data; };
  const Job gray = make_gray_job(size, std::move(rgb), std::size_t{3} * size.width, size.width);
  const Job blur = filter_job(size, output_of(gray), "out", run_blur);
  const Job canny = filter_job(size, output_of(blur), "edges", run_canny);
  return {gray, blur, canny, lines_job(size, output_of(canny), search),
          circles_job(size, output_of(blur), output_of(canny), search)};
}

}  // namespace histeq
