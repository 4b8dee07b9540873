#include "tests/platforms/mock_gpu.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "tests/platforms/mock_gpu_marks.hpp"

namespace histeq {

MockGpu::MockGpu(const std::string& stage, Backend backend, bool is_exclusive)
    : stage_(stage_named(stage)) {
  const fs::path programs = folder_ / "bin";
  fs::create_directories(programs / "mock" / (is_exclusive ? "exclusive" : ""));
  fs::copy(kit::programs() / "histeq", programs);
  fs::copy(worker_program(Backend::simulator), programs);
  fs::copy(worker_program(backend), programs / "mock");
  fs::copy(kit::programs() / "histeq-mock-gpu-worker", programs / "histeq-gpu-worker");
}

void MockGpu::hand_in(const std::string& student, const std::string& text) const {
  write_file(folder_ / "class" / student / (stage_.name + ".cu"), text);
}

std::string MockGpu::forgery() const { return solution() + fmt::format("int {} = 1;\n", kForger); }

std::vector<nlohmann::json> MockGpu::grade() {
  // The sandbox shows the folders of that variable.
  std::vector<std::string> shown = listed_in("LD_LIBRARY_PATH");
  shown.push_back(folder_ / "bin/mock");
  output_ = run({"env", "-C", folder_, fmt::format("LD_LIBRARY_PATH={}", fmt::join(shown, ":")),
                 "bin/histeq", "grade", "class", "--lab", stage_.lab, "-o", "out", "--on", "gpu"},
                Seconds(900))
                .output;
  if (!fs::exists(folder_ / "out/grades.json")) throw KitError("nothing was graded: {}", output_);
  const auto grades = nlohmann::json::parse(read_file(folder_ / "out/grades.json"));
  std::vector<nlohmann::json> marks;
  for (const nlohmann::json& student : grades.at("students")) {
    for (const nlohmann::json& stage : student.at("stages")) {
      if (stage.at("status") != "missing") marks.push_back(stage);
    }
  }
  return marks;
}

}  // namespace histeq
