// What several test files need. No test reads a stage file in labs/: those are the student's.
#pragma once

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "common/base/errors.hpp"
#include "common/base/kit.hpp"
#include "runner/check/checker.hpp"

namespace histeq {

using testing::HasSubstr;
using testing::Not;

Stage stage_named(const std::string& selector);
std::vector<Stage> all_stages();

// Emptied, and the running test's own. Its name is stable, so compiled stages stay cached.
fs::path test_folder();

// `text` with the one place where `from` stands replaced. Runs of white space all match.
std::string replaced(std::string text, const std::string& from, const std::string& to);

// A file in test_folder() with a stage's solution in it, changed in one place.
fs::path changed_solution(const Stage& stage, const std::string& from, const std::string& to);

// A file in test_folder() whose `histogram` has this body.
fs::path histogram_with_body(const std::string& kernels, const std::string& body);

struct Ran {
  int status = 0;
  std::string output;  // Standard output alone.
  std::string errors;
};

// Runs the runner in `folder`, with no GPU, and with `root` as the kit.
Ran run_histeq(const fs::path& folder, const Command& arguments,
               const fs::path& root = kit::root());

// Names a parameterized test after its stage.
inline std::string name_of_stage(const testing::TestParamInfo<Stage>& info) {
  return info.param.lab.substr(0, 2) + "_" + info.param.name;
}
inline void PrintTo(const Stage& stage, std::ostream* out) { *out << stage.id(); }
inline void PrintTo(Status status, std::ostream* out) { *out << to_string(status); }

template <class Action>
std::string input_error_of(const Action& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace histeq
