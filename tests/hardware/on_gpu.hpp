// The fixture of every test that needs a GPU.
#pragma once

#include "tests/support.hpp"

namespace histeq {

class OnGpu : public testing::Test {
 protected:
  void SetUp() override {
    if (machine.backend != Backend::gpu) GTEST_SKIP() << machine.gpu.problem;
  }

  const Machine machine = Machine::best();
};

}  // namespace histeq
