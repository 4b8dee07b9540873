// Runs calls of the library in the simulator, and on a GPU where there is one.
#pragma once

#include "tests/library/views.hpp"
#include "tests/support.hpp"

namespace histeq {

// The calls of one test share a workspace.
class Library : public testing::TestWithParam<Backend> {
 protected:
  void SetUp() override;

  // Says "right" if the output view became `answer` and no other byte changed, or else why not.
  std::string gives(const Call& call, const Bytes& pixels, const Bytes& answer);
  std::string matches_the_cpu(const Call& call, const std::string& scene = "photo");

  // What the call throws, given buffers that are far too small for most calls.
  std::string refusal_of(const Call& call);

  // From the last call in the simulator.
  Tally counts;

 private:
  Outcome run(const Call& call, Bytes source, Bytes before, Bytes after);

  fs::path module_;
  std::unique_ptr<Worker> worker_;
  bool has_workspace_ = false;
};

}  // namespace histeq
