// Runs the cases of instruction_set.cu, which is compiled once for all of them.
#include "tests/support.hpp"

namespace histeq {
namespace {

Ran run_case(const std::string& name) {
  return run_histeq(test_folder(),
                    {"run", kit::root() / "tests/run/instruction_set.cu", "--", name});
}

void expect_output(const std::string& name, const std::string& output) {
  const Ran ran = run_case(name);
  EXPECT_EQ(ran.output, output) << name;
  EXPECT_EQ(ran.status, 0) << name << ": " << ran.errors;
}

void expect_finding(const std::string& name, const std::string& type, const std::string& words) {
  const Ran ran = run_case(name);
  EXPECT_EQ(ran.status, 1) << name;
  EXPECT_THAT(ran.errors, testing::AllOf(HasSubstr(": " + type + "\n"), HasSubstr(words))) << name;
}

// 2049 is no half, and 257 no bfloat16.
TEST(InstructionSet, RoundsHalvesAndBfloats) {
  expect_output("halves", "0.333252 2 2048 256 10 20\n1 1 1 2.719 0.841 0\n");
}

TEST(InstructionSet, FiltersVolumesLayersAndCubesAndGathers) {
  expect_output("textures", "5 20.5 13.5 5 6 2 1\n");
}

TEST(InstructionSet, CopiesPartsOfArrays) {
  expect_output("copies",
                "0 6 3 10 \n3 4 5 6 7 8 9 10 \n25 26 29 30 41 42 45 46 \ncudaErrorInvalidValue\n");
}

TEST(InstructionSet, ChecksSurfaces) {
  expect_output("surface", "0 3 6 9 \n");
  expect_finding("surface_by_columns", "out of bounds", "x is no multiple of 4");
  expect_finding("surface_overrun", "out of bounds", "(16, 1, 0) of a surface");
  expect_finding("surface_race", "global race", "surf2Dwrite");
}

TEST(InstructionSet, ChecksTheHeap) {
  expect_output("heap", "7\ngiven\ngiven\nrefused\n");
  expect_output("larger_heap", "given\ngiven\ngiven\n");
  expect_finding("heap_overrun", "out of bounds", "allocated, which holds 8 bytes");
  expect_finding("heap_garbage", "uninitialised global", "reads byte 12");
  expect_finding("heap_use_after_free", "out of bounds", "has freed already");
  expect_finding("heap_double_free", "bad free", "has freed already");
}

// Fibonacci's 18th and 20th numbers, and the sum from 1 to 181.
TEST(InstructionSet, RecursAndCallsThroughPointers) {
  expect_output("calls", "  4 2584\n 13 16471\n 22 6765\n3\n");
  expect_finding("null_call", "bad call", "a pointer that is null");
  expect_finding("endless_recursion", "stack overflow", "sum_down(n - 1, own)");
}

TEST(InstructionSet, OrdersByBarriersThatCountArrivals) {
  expect_output("pairs", "6112 11\n");
  expect_finding("pairs_race", "shared race", "values[threadIdx.x ^ 32]");
  expect_output("phases", "364\n");
  expect_finding("phases_race", "shared race", "if (!waits)");
}

TEST(InstructionSet, NamesLaunchesFromKernelsAsLacking) {
  const fs::path folder = test_folder();
  write_file(folder / "nested.cu", "__global__ void nest() { nest<<<1, 1>>>(); }\nint main() {}\n");
  const Ran ran = run_histeq(folder, {"run", "nested.cu"});
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.errors, HasSubstr("the simulator lacks launches from inside a kernel"));
}

TEST(InstructionSet, MultipliesOnTensorCores) { expect_output("matrices", "256\n"); }

}  // namespace
}  // namespace histeq
