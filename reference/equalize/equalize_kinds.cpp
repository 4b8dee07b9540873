// The kinds that give new levels: `table`, `apply`, and `equalize`, which is all four steps.
#include <algorithm>

#include "common/base/errors.hpp"
#include "reference/equalize/cases.hpp"
#include "reference/equalize/diagnoses.hpp"
#include "reference/equalize/kinds.hpp"
#include "reference/equalize/tuned.hpp"

namespace histeq {
namespace {

using namespace kinds;
using reference::Counts;

constexpr std::size_t kSamplePixels = 65536;

void add_rounding_cases(std::vector<Case>& cases) {
  cases.insert(cases.end(), {{{7, 1}, "tie"}, {{15, 1}, "inexact"}, {{100, 1}, "rare"}});
}

// A table depends only on proportions, so a huge image is stood in for by a small one, scaled up.
Counts histogram_at_size(const Case& input) {
  const std::size_t count = input.size.pixels();
  if (input.image || count <= kSamplePixels) return reference::histogram(*input.pixels());
  Counts bins = reference::histogram(make_scene(input.scene, {256, 256}, input.seed));
  for (std::uint32_t& bin : bins) bin = static_cast<std::uint32_t>(bin * count / kSamplePixels);
  return bins;
}

void run_table(const Job& job, Bytes& out) {
  out = to_bytes(reference::table(from_bytes<std::uint32_t>(input_of(job))));
}

Job make_table(const Case& input) {
  return solved({{counts("sums", Role::input, reference::cdf(histogram_at_size(input))),
                  {"levels", Role::output, {}}},
                 {{{buffer(0), buffer(1)}}}},
                run_table);
}

std::vector<Case> table_cases(Coverage coverage) {
  std::vector<Case> cases{{{1, 1}}, {{2, 1}}, {{5, 5}}, {{256, 256}}};
  add_rounding_cases(cases);
  add_scenes(cases, {67, 31});
  if (coverage.thorough) {
    for (const char* scene : {"photo", "noise", "rare"}) {
      cases.insert(cases.end(), {{kPastFloat, scene}, {{46340, 46340}, scene}});
    }
  }
  return cases;
}

Kind table_kind() {
  return {.items = "levels",
          .make = make_table,
          .cases = table_cases,
          .profile_case = {{256, 1}},
          .own_sizes = {{256, 1}},
          .run_reference = run_table,
          .floor = &kLaunchFloor,
          .diagnose = diagnose_table,
          .scenarios = step_scenarios};
}

const Registration kTableKind("table", table_kind);

void run_apply(const Job& job, Bytes& out) {
  reference::Table levels;
  std::ranges::copy(input_of(job, 1), levels.begin());
  out.resize(input_of(job).size());
  reference::apply(input_of(job), levels, out);
}

void run_tuned_apply(const Job& job, Bytes& out) {
  tuned::apply<std::uint8_t>(input_of(job), input_of(job, 1).data(), room_for_answer(job, out),
                             tuned_threads());
}

Job make_apply(const Case& input) {
  // A shuffle of the levels: a real table repeats its entries, and would hide a wrong index.
  Bytes levels(kLevels);
  for (unsigned level = 0; level < kLevels; ++level)
    levels[level] = static_cast<std::uint8_t>(level * 167 + input.seed);
  return solved({{pixels_in(input), {"levels", Role::input, share(levels)}, pixels_out(input)},
                 {{{buffer(0), number(input.size.pixels()), buffer(1), buffer(2)}}}},
                run_apply);
}

Kind apply_kind() {
  return {.make = make_apply,
          .cases = mapping_cases,
          .large_cases = large_arrays(),
          .run_reference = run_apply,
          .diagnose = diagnose_apply,
          .run_tuned = run_tuned_apply,
          .scenarios = step_scenarios};
}

const Registration kApplyKind("apply", apply_kind);

void run_equalize(const Job& job, Bytes& out) {
  out.resize(input_of(job).size());
  reference::equalize_into(input_of(job), out);
}

void run_tuned_equalize(const Job& job, Bytes& out) {
  tuned::equalize<std::uint8_t>(input_of(job), room_for_answer(job, out), tuned_threads());
}

// The same call again, with buffers of its own, on the next stream.
void add_concurrent(Job& job, const Job& other) {
  Step step = other.steps.front();
  step.stream = static_cast<unsigned>(job.steps.size());
  for (Argument& argument : step.arguments) {
    if (argument.type == Argument::Type::buffer) argument.value += job.buffers.size();
  }
  job.steps.push_back(step);
  job.buffers.insert(job.buffers.end(), other.buffers.begin(), other.buffers.end());
}

Job make_equalize(const Case& input) {
  if (input.repeat > 2) throw InputError("at most two calls run at once");
  Job job = solved(misaligned(image_job(input.pixels()), input), run_equalize);
  if (input.repeat == 2) {
    Case second = input.other_content();
    second.repeat = 1;
    add_concurrent(job, make_equalize(second));
  }
  return job;
}

std::vector<Case> equalize_cases(Coverage coverage) {
  std::vector<Case> cases = mapping_cases(coverage);
  if (coverage.thorough) {
    add_rounding_cases(cases);
    cases.insert(cases.end(),
                 {{{5, 5}}, {{211, 97}, "photo", 0, 0, 2}, {{1021, 509}, "photo", 2, 2}});
    if (coverage.large) {
      cases.insert(
          cases.end(),
          {{kPastFloat, "photo", 0, 0, 2}, {kPastChip, "noise", 1, 1}, {kPastChip, "photo", 6, 1}});
    }
  }
  return cases;
}

std::vector<Scenario> equalize_scenarios(const Kind& kind) {
  std::vector<Scenario> all = usual_scenarios(kind);
  all.push_back(floor_scenario(kReadFloor));
  return all;
}

Kind equalize_kind() {
  return {.make = make_equalize,
          .cases = equalize_cases,
          .large_cases = large_arrays(),
          .run_reference = run_equalize,
          .diagnose = diagnose_equalize,
          .run_tuned = run_tuned_equalize,
          .timing = {.every_scene_and_size = true},
          .scenarios = equalize_scenarios};
}

const Registration kEqualizeKind("equalize", equalize_kind);

Job make_pipeline(const Case& input) {
  const Argument count = number(input.size.pixels());
  const Counts room(kLevels);
  return solved({{pixels_in(input),
                  counts("bins", Role::temporary, room),
                  counts("sums", Role::temporary, room),
                  {"levels", Role::temporary, share(Bytes(kLevels))},
                  pixels_out(input)},
                 {{{buffer(0), count, buffer(1)}},
                  {{buffer(1), number(kLevels), buffer(2)}},
                  {{buffer(2), buffer(3)}},
                  {{buffer(0), count, buffer(3), buffer(4)}}}},
                run_equalize);
}

}  // namespace

std::vector<Scenario> kinds::step_scenarios(const Kind& kind) {
  std::vector<Scenario> all = usual_scenarios(kind);
  all.push_back(whole_scenario(kPipelineKinds, "equalize", make_pipeline));
  return all;
}

Job image_job(const SharedBytes& pixels, unsigned channels, unsigned sample_bytes) {
  Job job{{{channels == 3 ? "rgb" : "pixels", Role::input, pixels, sample_bytes},
           {"out", Role::output, pixels, sample_bytes}},
          {{{buffer(0), number(pixels->size() / channels / sample_bytes), buffer(1)}}}};
  for (Buffer& image : job.buffers) image.channels = channels == 3 ? "RGB" : "";
  return job;
}

}  // namespace histeq
