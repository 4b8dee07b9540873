// The simulator's counts beside Nsight Compute's, for the same PTX of every solution.
#include <fmt/format.h>

#include "common/base/parallel.hpp"
#include "common/base/terminal.hpp"
#include "common/base/text.hpp"
#include "tests/hardware/on_gpu.hpp"

namespace histeq {
namespace {

constexpr double kTolerance = 0.05;

// Each of Nsight Compute's metrics, and the sum that it goes into.
const std::map<std::string, std::string>& metrics() {
  static const std::map<std::string, std::string> table{
      {"l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum", "load_sectors"},
      {"l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum", "store_sectors"},
      {"l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_ld.sum", "conflicts"},
      {"l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_st.sum", "conflicts"},
      {"l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_atom.sum", "conflicts"},
      {"memory_l1_wavefronts_shared", "passes"},
      {"memory_l1_wavefronts_shared_ideal", "ideal_passes"}};
  return table;
}

// One tally a launch, from rows of "ID", ..., "Metric Name", "Metric Unit", "Metric Value".
std::vector<Tally> read_launches(const std::string& csv) {
  std::vector<Tally> launches;
  for (const std::string& line : split_lines(csv)) {
    for (const auto& [metric, count] : metrics()) {
      if (line.find('"' + metric + '"') == std::string::npos) continue;
      const std::size_t launch = std::stoul(line.substr(1));
      std::string value = line.substr(line.rfind(",\"") + 2);
      std::erase(value, ',');
      launches.resize(std::max(launches.size(), launch + 1));
      launches[launch][count] += std::stoull(value);
    }
  }
  return launches;
}

using Counts = OnGpu;

TEST_F(Counts, AreWithinFivePercentOfNsightCompute) {
  if (!find_program("ncu") || machine.gpu.multiprocessors != 132)
    GTEST_SKIP() << "it needs ncu and an H100";
  const std::vector<Stage> stages = all_stages();
  std::vector<Job> jobs(stages.size());
  std::vector<Tally> simulated(stages.size());
  parallel_for(stages.size(), [&](std::size_t i) {
    const Kind& kind = find_kind(stages[i].kind);
    const Part part{compile_own(stages[i].file(true), kind.name, Target::simulator()),
                    stages[i].block, compile_helper(kind, Target::simulator())};
    Case input = kind.profile_case;
    input.repeat = 1;
    jobs[i] = with_parts(kind.make(input), {part});
    simulated[i] = Worker({Backend::simulator, Seconds(300), {"env", "HISTEQ_SIM_DEVICE=h100"}})
                       .call(jobs[i])
                       .reply.observations.total;
    simulated[i]["conflicts"] =
        count_of(simulated[i], "bank_conflicts") + count_of(simulated[i], "atomic_conflicts");
  });

  const fs::path log = test_folder() / "ncu.csv";
  std::string names;
  for (const auto& [metric, count] : metrics()) names += (names.empty() ? "" : ",") + metric;
  Worker profiled(
      {Backend::gpu,
       Seconds(300),
       {"ncu", "--csv", "--clock-control", "none", "--log-file", log, "--metrics", names}});
  for (const Job& job : jobs) ASSERT_TRUE(profiled.call(job).clean());
  ASSERT_TRUE(profiled.close().succeeded) << read_file(log);

  const std::vector<Tally> launches = read_launches(read_file(log));
  std::vector<std::vector<std::string>> rows{{"", "count", "simulator", "ncu"}};
  std::size_t next = 0;
  for (std::size_t i = 0; i < stages.size(); ++i) {
    const std::size_t first = std::exchange(next, next + count_of(simulated[i], "launches"));
    Tally measured;
    for (std::size_t launch = first; launch < next; ++launch) {
      for (const auto& [name, count] : launches.at(launch)) measured[name] += count;
    }
    // The hardware's count of conflicts also takes in a few waits for other traffic.
    measured["conflicts"] =
        std::min(measured["conflicts"], measured["passes"] - measured["ideal_passes"]);
    for (const std::string count : {"load_sectors", "store_sectors", "conflicts"}) {
      const std::uint64_t ours = count_of(simulated[i], count);
      rows.push_back({stages[i].id(), count, with_commas(ours), with_commas(measured[count])});
      // How often a thread looks while it waits for another block is a matter of timing.
      if (count == "load_sectors" && (stages[i].lab == "08_fusion" ||
                                      stages[i].name == "look_back" || stages[i].name == "canny"))
        continue;
      // The hardware loads 6% more sectors for the circles: see docs/simulator.md.
      const double tolerance = stages[i].name == "hough_circles" ? 2 * kTolerance : kTolerance;
      EXPECT_NEAR(ours, measured[count], tolerance * static_cast<double>(measured[count]))
          << stages[i].id() << " " << count;
    }
  }
  EXPECT_EQ(next, launches.size());
  fmt::print("{}", format_table(rows, 2));
}

}  // namespace
}  // namespace histeq
