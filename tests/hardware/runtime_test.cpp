// The stand-in for the runtime, and the real one, are held to the same list of answers.
#include "tests/hardware/on_gpu.hpp"

namespace histeq {
namespace {

std::string try_rules(Backend backend, const Target& target) {
  const fs::path module =
      compile_own(kit::root() / "tests/hardware/runtime_rules.cu", "histogram", target);
  return Worker({backend})
      .call(with_parts(find_kind("histogram").make({{1, 1}}), {{module}}))
      .output;
}

TEST(Runtime, InTheSimulatorRefusesWhatIsListed) {
  EXPECT_EQ(try_rules(Backend::simulator, Target::simulator()), "626 tried\n");
}

using RealRuntime = OnGpu;

TEST_F(RealRuntime, RefusesWhatIsListed) {
  EXPECT_EQ(try_rules(Backend::gpu, machine.target), "626 tried\n");
}

}  // namespace
}  // namespace histeq
