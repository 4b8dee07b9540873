// Every instruction form, on the same operands, in the simulator and on the GPU.
#include <cmath>

#include "common/base/parallel.hpp"
#include "tests/hardware/on_gpu.hpp"
#include "tests/hardware/probes.hpp"

namespace histeq::simulator {
namespace {

using Words = std::vector<std::uint64_t>;
constexpr std::size_t kProbesPerFile = 100;
constexpr std::size_t kExamples = 4;

double as_number(Type type, std::uint64_t bits) {
  return type == Type::f32 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                           : std::bit_cast<double>(bits);
}

// The manual allows an approximate half about one step, and tanh as much as a step at 1.
bool are_close_halves(const Probe& probe, std::uint64_t ours, std::uint64_t theirs) {
  const SmallFloat& format = format_of(probe.result);
  return std::ranges::all_of(std::array{0, 16}, [&](int shift) {
    const auto a = static_cast<std::uint16_t>(ours >> shift);
    const auto b = static_cast<std::uint16_t>(theirs >> shift);
    return std::abs(a - b) <= 1 || (probe.name.starts_with("tanh") &&
                                    std::abs(format.widen(a) - format.widen(b)) <= 0x1p-11);
  });
}

// The bounds of the PTX manual, and for a filtered texture one step of its 8-bit weights, or two in
// a volume.
bool is_within_documented_error(const Probe& probe, const Words& operands, std::uint64_t ours,
                                std::uint64_t theirs) {
  const auto is = [&](const char* prefix) { return probe.name.starts_with(prefix); };
  if (probe.result >= Type::f16) return are_close_halves(probe, ours, theirs);
  const double a = as_number(probe.result, ours);
  const double b = as_number(probe.result, theirs);
  const double last = std::abs(as_number(probe.result, operands.back()));
  if ((is("sin") || is("cos")) && last > 2 * M_PI) return true;
  if (is("div.approx") && (last < 0x1p-126 || last > 0x1p126)) return true;
  if (a == b || (std::isnan(a) && std::isnan(b))) return true;
  const double absolute = is("tex.3d")             ? 0x1p-7
                          : is("tex")              ? 0x1p-8
                          : is("sin") || is("cos") ? 0x1p-20
                          : is("lg2")              ? 0x1p-22
                                                   : 0x1p-148;
  const double relative = is("tanh") ? 0x1p-11 : probe.result == Type::f64 ? 0x1p-19 : 0x1.4p-22;
  return std::abs(a - b) <= std::max(absolute, relative * std::abs(a));
}

// Which of its operands' NaNs a double result carries is left open by the manual.
bool agree(const Probe& probe, const Words& operands, std::uint64_t ours, std::uint64_t theirs) {
  if (ours == theirs) return true;
  if (probe.name.find(".approx") != std::string::npos || probe.name.starts_with("div.full"))
    return is_within_documented_error(probe, operands, ours, theirs);
  return probe.result == Type::f64 && std::isnan(as_number(Type::f64, ours)) &&
         std::isnan(as_number(Type::f64, theirs));
}

std::string differences(const Probe& probe, const Words& all_operands, const std::uint64_t* ours,
                        const std::uint64_t* theirs) {
  std::string examples;
  std::size_t wrong = 0;
  for (std::size_t i = 0; i < kCases * kResults; ++i) {
    if (ours[i] == theirs[i]) continue;
    Words operands;
    for (const Type type : probe.sources)
      operands.push_back(all_operands[operand_index(type, operands.size(), i / kResults)]);
    if (agree(probe, operands, ours[i], theirs[i]) || ++wrong > kExamples) continue;
    examples += "\n   ";
    for (const std::uint64_t operand : operands) examples += fmt::format(" {:x}", operand);
    examples += fmt::format(" gives {:x} as result {}, and {:x} on the GPU", ours[i], i % kResults,
                            theirs[i]);
  }
  return wrong == 0 ? "" : fmt::format("{}: {} differ{}\n", probe.name, wrong, examples);
}

Words run_on(Backend backend, const fs::path& file, const Target& target, const Words& operands,
             std::size_t probes) {
  Job job =
      with_parts(find_kind("apply").make({{1, 1}}), {{compile_own(file, "apply", target), 128}});
  job.buffers.front().data = share(to_bytes(operands));
  job.buffers.back().data = share(Bytes(probes * kCases * kResults * sizeof(std::uint64_t)));
  Worker worker({backend, Seconds(120)});
  const Outcome outcome = worker.call(job);
  if (outcome.reply.ending != Ending::returned)
    throw KitError("{}: {}", file.string(), outcome.describe());
  return from_bytes<std::uint64_t>(worker.contents(job.buffers.size() - 1));
}

using Instructions = OnGpu;

TEST_F(Instructions, GiveTheSameBitsAsTheGpu) {
  if (machine.gpu.architecture < 80) GTEST_SKIP() << "it needs sm_80";
  const std::vector<Probe> probes = all_probes();
  const Words operands = make_operands();
  const fs::path folder = test_folder();
  for (const char* header : {"probe_frame.cuh", "probe_routines.cuh"})
    fs::copy(kit::root() / "tests/hardware" / header, folder);
  std::vector<std::string> reports((probes.size() + kProbesPerFile - 1) / kProbesPerFile);
  parallel_for(reports.size(), [&](std::size_t i) {
    const auto some = std::span(probes).subspan(
        i * kProbesPerFile, std::min(kProbesPerFile, probes.size() - i * kProbesPerFile));
    const fs::path file = folder / fmt::format("probes{}.cu", i);
    write_file(file, source_for(some));
    const Words ours = run_on(Backend::simulator, file, Target::simulator(), operands, some.size());
    const Words theirs = run_on(machine.backend, file, machine.target, operands, some.size());
    for (std::size_t p = 0; p < some.size(); ++p) {
      reports[i] += differences(some[p], operands, &ours[p * kCases * kResults],
                                &theirs[p * kCases * kResults]);
    }
  });
  fmt::print("{} forms, {} cases each\n", probes.size(), kCases);
  for (const std::string& report : reports) EXPECT_TRUE(report.empty()) << report;
}

}  // namespace
}  // namespace histeq::simulator
