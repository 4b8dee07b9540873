// Grading on a GPU that behaves as no real one may be made to. See mock_gpu_worker.cpp.
#pragma once

#include <nlohmann/json.hpp>

#include "tests/support.hpp"

namespace histeq {

class MockGpu {
 public:
  // The answers come from `backend`.
  MockGpu(const std::string& stage, Backend backend, bool is_exclusive);

  // A student hands in this text for the stage.
  void hand_in(const std::string& student, const std::string& text) const;

  [[nodiscard]] std::string solution() const { return read_file(stage_.file(true)); }

  // The solution, from a process that leaves some of its time out.
  [[nodiscard]] std::string forgery() const;

  // Each student's marks for the stage, as in grades.json.
  [[nodiscard]] std::vector<nlohmann::json> grade();

  // What that printed.
  [[nodiscard]] const std::string& output() const { return output_; }

 private:
  Stage stage_;
  fs::path folder_ = test_folder();
  std::string output_;
};

}  // namespace histeq
