// For each kind: its buffers and arguments, in the order of the lab header, and its reference.
#include <algorithm>

#include "common/base/errors.hpp"
#include "reference/kinds/parts.hpp"
#include "reference/plain.hpp"

namespace histeq {
namespace {

using namespace kinds;
using reference::Counts;

constexpr unsigned kMostSide = 65535;
constexpr std::size_t kMostBins = 65536;

Buffer pixels_in(const Case& input) {
  return {.name = "pixels", .data = input.pixels(), .misalignment = input.input_offset};
}

Buffer pixels_out(const Case& input) {
  return {.name = "out", .role = Role::output, .data = {}, .misalignment = input.output_offset};
}

Buffer counts(const char* name, Role role, const Counts& values = {}) {
  return {name, role, share(to_bytes(values)), sizeof(std::uint32_t)};
}

// A table depends only on proportions, so a huge image is stood in for by a small one, scaled up.
Counts histogram_at_size(const Case& input) {
  const std::size_t count = input.size.pixels();
  if (input.image || count <= kMostBins) return reference::histogram(*input.pixels());
  Counts bins = reference::histogram(make_scene(input.scene, {256, 256}, input.seed));
  for (std::uint32_t& bin : bins) bin = static_cast<std::uint32_t>(bin * count / kMostBins);
  return bins;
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

}  // namespace

namespace kinds {

void run_gray(const Job& job, Bytes& out) {
  const Buffer& rgb = job.buffers[0];
  const Buffer& gray = job.buffers[1];
  const std::size_t rgb_pitch = job.steps[0].arguments[1].value;
  const std::size_t height = job.steps[0].arguments[3].value;
  out.resize((height - 1) * gray.pitch + gray.row_bytes);
  for (std::size_t y = 0; y < height; ++y) {
    const std::uint8_t* pixel = &(*rgb.data)[y * rgb_pitch];
    for (std::size_t x = 0; x < gray.row_bytes; ++x, pixel += 3) {
      out[y * gray.pitch + x] =
          static_cast<std::uint8_t>(reference::gray(pixel[0], pixel[1], pixel[2]));
    }
  }
}

Job make_gray(const Case& input) {
  const auto [width, height] = input.size;
  const std::size_t rgb_pitch = pitch_for(std::size_t{3} * width, input.input_offset);
  const SharedBytes levels = input.pixels();
  Bytes rgb((height - 1) * rgb_pitch + std::size_t{3} * width);
  const bool coloured = input.scene != "white";
  for (std::size_t y = 0; y < height; ++y) {
    for (std::size_t x = 0; x < width; ++x) {
      const std::size_t i = y * width + x;
      const std::uint32_t tint =
          coloured ? random_bits(input.seed + 1, static_cast<std::uint32_t>(i)) : 0;
      std::uint8_t* pixel = &rgb[y * rgb_pitch + 3 * x];
      pixel[0] = static_cast<std::uint8_t>((*levels)[i] ^ tint);
      pixel[1] = (*levels)[i];
      pixel[2] = static_cast<std::uint8_t>((*levels)[i] ^ tint >> 8);
    }
  }
  Job job = make_gray_job(input.size, share(std::move(rgb)), rgb_pitch,
                          pitch_for(width, input.output_offset));
  job.buffers[0].misalignment = input.input_offset;
  job.buffers[1].misalignment = input.output_offset;
  return job;
}

void run_histogram(const Job& job, Bytes& out) {
  out = to_bytes(reference::histogram(input_of(job)));
}

Job make_histogram(const Case& input) {
  return solved({{pixels_in(input), counts("bins", Role::output)},
                 {{{buffer(0), number(input.size.pixels()), buffer(1)}}}},
                run_histogram);
}

void run_statistics(const Job& job, Bytes& out) {
  out = to_bytes(std::array{reference::statistics(input_of(job))});
}

Job make_statistics(const Case& input) {
  const Buffer result{
      .name = "result",
      .role = Role::output,
      .data = {},
      .fields = {{"sum", 8}, {"sum_of_squares", 8}, {"minimum", 4}, {"maximum", 4}}};
  return solved(
      {{pixels_in(input), result}, {{{buffer(0), number(input.size.pixels()), buffer(1)}}}},
      run_statistics);
}

void run_cdf(const Job& job, Bytes& out) {
  out = to_bytes(reference::cdf(from_bytes<std::uint32_t>(input_of(job))));
}

Job make_cdf(const Case& input) {
  if (input.size.pixels() > kMostBins) throw InputError("a scan has at most 65,536 bins");
  // Scaled so that 65,536 full bins come close to 2^32, past what an int or a float holds.
  Counts bins;
  const SharedBytes levels = input.pixels();
  for (const std::uint8_t level : *levels)
    bins.push_back(level * (input.size.pixels() > kLevels ? 257U : 1U));
  return solved({{counts("bins", Role::input, bins), counts("sums", Role::output)},
                 {{{buffer(0), number(bins.size()), buffer(1)}}}},
                run_cdf);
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

void run_apply(const Job& job, Bytes& out) {
  reference::Table levels;
  std::ranges::copy(input_of(job, 1), levels.begin());
  out.resize(input_of(job).size());
  reference::apply(input_of(job), levels, out);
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

void run_equalize(const Job& job, Bytes& out) {
  out.resize(input_of(job).size());
  reference::equalize_into(input_of(job), out);
}

Job make_equalize(const Case& input) {
  if (input.repeat > 2) throw InputError("at most two calls run at once");
  Job job = solved({{pixels_in(input), pixels_out(input)},
                    {{{buffer(0), number(input.size.pixels()), buffer(1)}}}},
                   run_equalize);
  if (input.repeat == 2) {
    Case second = input.other_content();
    second.repeat = 1;
    add_concurrent(job, make_equalize(second));
  }
  return job;
}

void run_frames(const Job& job, Bytes& out) {
  const reference::PixelView frames = input_of(job);
  const std::size_t count = job.steps[0].arguments[1].value;
  out.resize(frames.size());
  for (std::size_t at = 0; at < frames.size(); at += count) {
    reference::equalize_into(frames.subspan(at, count), std::span(out).subspan(at, count));
  }
}

SharedBytes frames_of(const Case& input) {
  const SharedBytes first = input.pixels();
  Bytes frames(first->size() * input.repeat);
  // Each frame is moved along and brightened, so that neighbours have different answers.
  for (unsigned frame = 0; frame < input.repeat; ++frame) {
    const std::span<std::uint8_t> pixels =
        std::span(frames).subspan(frame * first->size(), first->size());
    std::ranges::rotate_copy(
        *first,
        first->begin() + static_cast<std::ptrdiff_t>(std::size_t{frame} * 37 % first->size()),
        pixels.begin());
    for (std::uint8_t& pixel : pixels) pixel = static_cast<std::uint8_t>(pixel + 3 * frame);
  }
  return share(std::move(frames));
}

Job make_batch(const Case& input) {
  return solved({{{.name = "frames", .data = frames_of(input), .misalignment = input.input_offset},
                  pixels_out(input)},
                 {{{buffer(0), number(input.size.pixels()), number(input.repeat), buffer(1)}}}},
                run_frames);
}

Job make_frames(const Case& input) {
  Job job = make_batch(input);
  for (Buffer& frames : job.buffers) frames.on_host = true;
  job.steps[0].arguments.push_back({Argument::Type::helper, 0});
  return job;
}

}  // namespace kinds

Job make_gray_job(Size size, SharedBytes rgb, std::size_t rgb_pitch, std::size_t out_pitch) {
  if (size.width > kMostSide || size.height > kMostSide)
    throw InputError("a side of {} is past 65,535", to_string(size));
  return solved({{{.name = "rgb", .data = std::move(rgb)},
                  {.name = "out",
                   .role = Role::output,
                   .data = {},
                   .pitch = out_pitch,
                   .row_bytes = size.width}},
                 {{{buffer(0), number(rgb_pitch), number(size.width), number(size.height),
                    buffer(1), number(out_pitch)}}}},
                kinds::run_gray);
}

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
                kinds::run_equalize);
}

}  // namespace histeq
