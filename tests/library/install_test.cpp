// The commands of docs/library.md: build, install, move, and link from an outside project.
#include "tests/support.hpp"

namespace histeq {
namespace {

TEST(Install, GivesAPackageThatAnOutsideProjectLinks) {
  const fs::path folder = test_folder();
  const Device gpu = find_gpu();
  // Without a GPU, PTX alone is the quickest to build.
  const std::string architecture = gpu.problem.empty() ? "native" : "75-virtual";
  const auto cmake = [&](Command arguments) {
    arguments.insert(
        arguments.begin(),
        {"env", "-C", folder, "CUDAARCHS=" + architecture,
         "CXX=" + std::string(kit::host_compiler()),
         "CUDAToolkit_ROOT=" + kit::nvcc().parent_path().parent_path().string(), "cmake"});
    const Finished finished = run(arguments, Seconds(600));
    EXPECT_TRUE(finished.succeeded) << finished.output;
    return finished.output;
  };
  cmake({"-S", kit::root() / "library", "-B", "library", "-G", "Ninja"});
  const std::string built = cmake({"--build", "library", "--verbose"});
  if (!gpu.problem.empty()) {
    EXPECT_THAT(built, testing::AllOf(HasSubstr("compute_75"), Not(HasSubstr("compute_90"))));
  }
  cmake({"--install", "library", "--prefix", folder / "installed"});
  fs::rename(folder / "installed", folder / "moved");
  fs::remove_all(folder / "library");

  fs::copy(kit::root() / "library/example", folder / "outside");
  cmake({"-S", "outside", "-B", "example", "-G", "Ninja",
         "-DCMAKE_PREFIX_PATH=" + (folder / "moved").string()});
  cmake({"--build", "example"});
  const Finished ran = run({folder / "example/stretch"}, Seconds(60));
  EXPECT_THAT(ran.output, HasSubstr(gpu.problem.empty() ? "0 85 170 255" : "(cudaError"));
}

}  // namespace
}  // namespace histeq
