// Small results files, written as `bench` writes them.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "benchmarks/measurements.hpp"
#include "tests/support.hpp"

namespace histeq {

// Its quartiles lie 1% to either side.
inline std::string timed(const std::string& name, double median, const char* clock = "device") {
  return fmt::format(
      R"({{"name":"{}/iterations:1/manual_time","real_time":{},"time_unit":"us","p25":{},"p75":{},"samples":21.0,"label":"{}"}})",
      name, median, median * 0.99, median * 1.01, clock);
}

inline std::string counted(const std::string& name, unsigned global_atomics) {
  return fmt::format(R"({{"name":"{}","error":"","counts":{{"global_atomics":{}}}}})", name,
                     global_atomics);
}

inline std::string results_json(const std::vector<std::string>& benchmarks,
                                const std::string& gpu = "Test GPU",
                                const std::vector<std::string>& simulated = {}) {
  return fmt::format(
      R"({{"context": {{"date": "2026-03-04T05:06:07+00:00", "histeq_format": 1, "gpu": "{}",
"cpu": "Test CPU", "commit": "0123abcd", "seed": 7, "files": "labs", "command": "histeq bench"}},
"benchmarks": [{}], "simulated": [{}], "break_even": []}})",
      gpu, fmt::join(benchmarks, ",\n"), fmt::join(simulated, ",\n"));
}

inline fs::path published_results() { return kit::root() / "benchmarks/results/h100.json"; }

}  // namespace histeq
