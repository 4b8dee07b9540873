#include "common/kind/scenario.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <iterator>
#include <sstream>

#include "common/base/errors.hpp"
#include "common/base/kit.hpp"
#include "common/base/text.hpp"
#include "common/kind/jobs.hpp"
#include "common/stage/verify.hpp"

namespace histeq {
namespace {

constexpr double kMostCpuRuns = 21;
constexpr double kCpuBudgetMicroseconds = 60'000;

Job make_copy(const Case& input) { return copy_job(input.pixels()); }

Job make_read(const Case& input) {
  Job job = make_copy(input);
  job.buffers.back() = {"out", Role::temporary, share(Bytes(1))};
  return job;
}

Repeatable time_reference(const Kind& kind, bool is_tuned, const Job& job) {
  const auto out = std::make_shared<Bytes>(job.buffers.back().data->size());
  const auto run = is_tuned ? kind.run_tuned : kind.run_reference;
  const auto time_once = [=, name = kind.name](bool is_last) {
    const double time = microseconds_of([&] { run(job, *out); });
    if (is_last && is_tuned && !has_right_values(job.buffers.back(), *out))
      throw KitError("peer/tuned_{} differs from the plain reference", name);
    return time;
  };
  if (is_tuned) time_once(false);  // Its threads start.
  const double first = time_once(false);
  if (first < kCpuBudgetMicroseconds || is_tuned) {
    return {
        static_cast<unsigned>(std::min(std::ceil(kCpuBudgetMicroseconds / first), kMostCpuRuns)),
        time_once};
  }
  // Plain code that takes the whole budget has nothing to warm up, so that run counts.
  return {1, [=, is_first = true](bool is_last) mutable {
            return std::exchange(is_first, false) ? first : time_once(is_last);
          }};
}

Scenario on_cpu(const Kind& kind, bool is_tuned) {
  return {.subject = fmt::format("peer/{}_{}", is_tuned ? "tuned" : "cpu", kind.name),
          .make = kind.make,
          .time_on_cpu = [&kind, is_tuned](const Case& /*input*/, const Job& job) {
            return time_reference(kind, is_tuned, job);
          }};
}

Clock clock_of(const Kind& kind) {
  return kind.moves_frames() ? Clock::host_to_host : Clock::device;
}

// From a line such as "// Links: nppist nppc".
std::vector<std::string> libraries_of(const fs::path& peer) {
  constexpr std::string_view kMark = "// Links:";
  for (const std::string& line : split_lines(read_file(peer))) {
    if (!line.starts_with(kMark)) continue;
    std::istringstream words(line.substr(kMark.size()));
    return {std::istream_iterator<std::string>(words), {}};
  }
  return {};
}

}  // namespace

constexpr Floor kLaunchFloor{"launch", "launch", make_read};
constexpr Floor kReadFloor{"read", "read", make_read};
constexpr Floor kCopyFloor{"copy", "copy", make_copy};

double microseconds_of(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start)
      .count();
}

bool Scenario::runs_a_stage() const {
  return std::ranges::count(programs, fs::path(), &Program::file) > 0;
}

Job copy_job(const SharedBytes& bytes) {
  return {{{"pixels", Role::input, bytes}, {"out", Role::output, bytes}},
          {{{kinds::buffer(0), kinds::number(bytes->size()), kinds::buffer(1)}}}};
}

Scenario stage_scenario(const Kind& kind) {
  return {"{lab}/{stage}", clock_of(kind), kind.make, {{kind.name}}, Blocks::widely, true};
}

Scenario cpu_scenario(const Kind& kind) { return on_cpu(kind, false); }

Scenario tuned_scenario(const Kind& kind) { return on_cpu(kind, true); }

Scenario floor_scenario(const Floor& floor) {
  Scenario scenario{
      fmt::format("floor/{}", floor.name),
      *floor.kind == '\0' ? Clock::device : Clock::host_to_host,
      floor.make,
      {{floor.kind, kit::home() / fmt::format("benchmarks/floors/{}.cu", floor.file)}}};
  if (&floor == &kLaunchFloor) scenario.only_input = Case{{1, 1}, "flat"};
  return scenario;
}

std::vector<fs::path> peer_files(const Kind& kind) {
  std::vector<fs::path> files;
  const fs::path owner = kind.file.empty() ? kit::home() / "benchmarks" : kind.file.parent_path();
  std::error_code no_peers;
  for (const fs::path& file : fs::directory_iterator(owner / "peers" / kind.name, no_peers)) {
    if (file.extension() == ".cu") files.push_back(file);
  }
  std::ranges::sort(files);
  return files;
}

std::vector<Scenario> peer_scenarios(const Kind& kind) {
  std::vector<Scenario> peers;
  for (const fs::path& file : peer_files(kind)) {
    peers.push_back({"peer/" + file.stem().string(),
                     clock_of(kind),
                     kind.make,
                     {{.kind = "", .file = file, .libraries = libraries_of(file)}}});
  }
  return peers;
}

Scenario whole_scenario(std::span<const std::string_view> steps, const char* whole_of,
                        Job (*make)(const Case&)) {
  Scenario whole{"{lab}/{stage}", Clock::device, make, {}, Blocks::usual};
  whole.whole_of = whole_of;
  for (const std::string_view step : steps) whole.programs.push_back({std::string(step)});
  return whole;
}

std::vector<Scenario> usual_scenarios(const Kind& kind) {
  std::vector<Scenario> all{stage_scenario(kind), cpu_scenario(kind), floor_scenario(kLaunchFloor)};
  if (kind.run_tuned != nullptr) all.push_back(tuned_scenario(kind));
  all.push_back(floor_scenario(*kind.floor));
  std::ranges::move(peer_scenarios(kind), std::back_inserter(all));
  return all;
}

}  // namespace histeq
