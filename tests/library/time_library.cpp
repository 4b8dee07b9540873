// Times the library on awkward sizes and views, each beside its aligned neighbour. Any arguments
// are image files, which are timed as well.
#include <fmt/core.h>

#include <algorithm>

#include "benchmarks/compiled_stages.hpp"
#include "common/base/errors.hpp"
#include "common/base/kit.hpp"
#include "common/base/parallel.hpp"
#include "common/base/terminal.hpp"
#include "reference/equalize/kinds.hpp"
#include "runner/commands/commands.hpp"
#include "tests/library/views.hpp"

namespace histeq {
namespace {

Job job_for(const auto& picture, unsigned sample_bytes) {
  Job job = image_job(share(picture.pixels), 1, sample_bytes);
  job.buffers.back().data = share(picture.answer);
  return job;
}

using enum Operation;
using Row = std::vector<std::string>;

constexpr std::array kOperationNames{"gray", "colour", "16-bit", "batch", "CLAHE"};

// An H100 holds 5056x5056 on the chip, and not 5120x5120.
constexpr auto kShapes =
    std::to_array<Call>({{gray, 1, 1},           {gray, 1, 100'000},      {gray, 224, 224},
                         {gray, 1920, 1080},     {gray, 3840, 2160},      {gray, 5056, 5056},
                         {gray, 5120, 5120},     {gray, 7680, 4320},      {gray, 8192, 8192},
                         {colour, 224, 224},     {colour, 4000, 3000},    {deep, 224, 224},
                         {deep, 3840, 2160},     {clahe, 224, 224},       {clahe, 3840, 2160},
                         {batch, 1920, 1080, 1}, {batch, 1920, 1080, 16}, {batch, 720, 480, 64},
                         {batch, 224, 224, 512}, {batch, 64, 64, 10'000}});

// Pixels beside a view, in its rows.
constexpr unsigned kEvenSpare = 128;
constexpr unsigned kOddSpare = 133;

struct Picture {
  Call shape;
  Bytes pixels;
  Bytes answer = answer_for(shape, pixels);
};

class Timer {
 public:
  explicit Timer(const Target& target) {
    const auto own = [&](const char* file) { return compile_own(kit::root() / file, "", target); };
    const auto peer = [&](const char* name) { return peer_trial(find_kind(name), target).parts; };
    const std::vector<std::function<void()>> tasks{
        [&] { caller_ = own("tests/library/caller.cu"); },
        [&] { device_clock_ = own("benchmarks/stopwatch.cu"); },
        [&] { wall_clock_ = own("tests/library/wall_stopwatch.cu"); },
        [&] { cub_ = peer("equalize"); }, [&] { cub_deep_ = peer("equalize_deep"); }};
    parallel_for(tasks.size(), [&](std::size_t i) { tasks[i](); });
  }

  double device(const Picture& picture, const Call& call, Manner manner = Manner::timed) {
    return median(job(picture, call, manner), device_clock_);
  }

  // The device time and the wall clock's; then CUB's, where it can do the job.
  Row beside_cub(const Picture& picture) {
    const Call& shape = picture.shape;
    std::vector<Job> jobs{job(picture, placed(shape), Manner::timed)};
    if (shape.operation == deep) {
      jobs.push_back(with_parts(job_for(picture, 2), cub_deep_));
    } else if (shape.operation == gray || (shape.operation == batch && shape.frames == 1)) {
      jobs.push_back(with_parts(job_for(picture, 1), cub_));
    }
    Row row;
    for (const Job& each : jobs) {
      for (const fs::path& clock : {device_clock_, wall_clock_})
        row.push_back(fmt::format("{:.1f}", median(each, clock)));
    }
    row.resize(4);
    return row;
  }

 private:
  [[nodiscard]] Job job(const Picture& picture, Call call, Manner manner) const {
    call.manner = manner;
    const auto holding = [&](const Placement& view, const Bytes& pixels) {
      return painted(Bytes(end_of(call, view), CallOptions().poison), call, view, pixels);
    };
    return job_for(call, caller_, holding(call.in, picture.pixels), {0},
                   holding(call.out, manner == Manner::timed ? picture.answer : picture.pixels));
  }

  double median(const Job& job, const fs::path& clock) {
    Outcome outcome = worker_.call(job, {.verify_inputs = false, .stopwatch = clock, .runs = 51});
    if (!outcome.clean()) throw KitError("a call was not right: {}", outcome.describe());
    std::vector<double>& samples = outcome.reply.microseconds;
    std::ranges::sort(samples);
    return samples.at(samples.size() / 2);
  }

  Worker worker_{{Backend::gpu}};
  fs::path caller_;
  fs::path device_clock_;
  fs::path wall_clock_;
  std::vector<Part> cub_;
  std::vector<Part> cub_deep_;
};

Row beside_neighbours(Timer& timer, const Picture& photo) {
  const Call& shape = photo.shape;
  Call odd = shape;
  odd.width |= 1;
  odd.height |= 1;
  const double odd_growth =
      static_cast<double>(odd.width * odd.height) / static_cast<double>(shape.width * shape.height);
  const auto time = [&](const Picture& picture, auto... place) {
    return timer.device(picture, placed(picture.shape, place...));
  };
  const double packed = time(photo);
  const double view = time(photo, 0, 0, kEvenSpare);
  const Call shifted = placed(shape, 3, 10, kOddSpare);
  Call crop = shifted;
  crop.out = placed(shape).out;
  Row row;
  for (const double ratio :
       {time({odd, content_for(odd, "photo")}) / odd_growth / packed,
        time({shape, content_for(shape, "two_level")}) / packed, time(photo, 3, 10) / packed,
        view / packed, timer.device(photo, crop) / view, time(photo, 3, 3, kOddSpare) / view,
        timer.device(photo, shifted) / view,
        timer.device(photo, shifted, Manner::as_a_copy) / view})
    row.push_back(fmt::format("{:.2f}", ratio));
  return row;
}

void print_times(std::span<char*> files) {
  const Machine machine = Machine::best();
  if (machine.backend != Backend::gpu) throw InputError("no GPU: {}", machine.gpu.problem);
  Timer timer(machine.target);
  std::vector<Row> times{{"work", "size", "us", "wall", "CUB", "wall", "odd size", "two levels",
                          "shifted", "view", "crop", "odd view", "shifted view", "its copy"}};
  const auto add = [&](const std::string& work, const Picture& picture) {
    const Call& shape = picture.shape;
    Row row{work, fmt::format("{}{}x{}",
                              shape.operation == batch ? fmt::format("{} of ", shape.frames) : "",
                              shape.width, shape.height)};
    std::ranges::move(timer.beside_cub(picture), std::back_inserter(row));
    std::ranges::move(beside_neighbours(timer, picture), std::back_inserter(row));
    times.push_back(row);
  };
  for (const Call& shape : kShapes)
    add(kOperationNames.at(static_cast<int>(shape.operation)),
        {shape, content_for(shape, "photo")});
  for (const char* file : files) {
    const Case image = load_case(file);
    add(image.scene, {{gray, image.size.width, image.size.height}, *image.image});
  }
  fmt::print("{}\n\n{}", machine.gpu.name, format_table(times, 2));
}

}  // namespace
}  // namespace histeq

int main(int count, char** arguments) try {
  histeq::print_times({arguments + 1, arguments + count});
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  std::fputs("\n", stderr);
  return 2;
}
