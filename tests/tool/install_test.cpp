#include <map>

#include "common/stage/compiler.hpp"
#include "tests/support.hpp"

namespace histeq {
namespace {

std::map<fs::path, fs::file_time_type> contents_of(const fs::path& folder) {
  std::map<fs::path, fs::file_time_type> times;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder))
    times[entry] = entry.last_write_time();
  return times;
}

TEST(Installed, TheRunnerMayBeMovedAndUsesItsOwnKitWithoutWritingToIt) {
  const fs::path folder = test_folder();
  const Finished installed = run({HISTEQ_CMAKE, "--install", kit::programs().parent_path(),
                                  "--component", "runner", "--prefix", folder / "first"},
                                 Seconds(120));
  ASSERT_TRUE(installed.succeeded) << installed.output;
  const fs::path prefix = folder / "moved here";
  const fs::path share = prefix / "share/histeq";
  fs::rename(folder / "first", prefix);
  const auto histeq = [&](const Command& arguments) {
    Command command{"env",
                    "-C",
                    folder,
                    "-u",
                    "HISTEQ_ROOT",
                    "CUDA_VISIBLE_DEVICES=",
                    "XDG_CACHE_HOME=" + (folder / "cache").string(),
                    prefix / "bin/histeq"};
    command.insert(command.end(), arguments.begin(), arguments.end());
    return run(command, Seconds(300));
  };

  const auto before = contents_of(prefix);
  for (const auto& [file, time] : before) {
    if (file.extension() != ".cu") continue;
    EXPECT_EQ(source_files(file).size(),
              source_files(kit::root() / file.lexically_relative(share)).size())
        << file << " lacks a header";
  }
  EXPECT_TRUE(
      histeq({"equalize", kit::root() / "tests/images/halves.jpg", "-o", "out.jpg"}).succeeded);
  const Finished checked = histeq({"check", "01/table", "--solutions"});
  EXPECT_TRUE(checked.succeeded) << checked.output;
  EXPECT_TRUE(fs::exists(folder / "cache/histeq/stages"));
  write_file(folder / "five.cu", R"(#include <cstdio>
    __global__ void show() { printf("%d", 5); }
    int main() { show<<<1, 1>>>(); })");
  EXPECT_EQ(histeq({"run", "five.cu"}).output, "5");
  write_file(folder / "class/ann/table.cu", read_file(stage_named("01/table").file(true)));
  EXPECT_TRUE(histeq({"grade", "class", "--lab", "01", "-o", "grades"}).succeeded);
  EXPECT_THAT(read_file(folder / "grades/grades.csv"), HasSubstr(",passed,"));
  EXPECT_TRUE(before == contents_of(prefix));

  fs::remove(share / "solutions/01_global_atomics/table.cu");
  EXPECT_FALSE(histeq({"check", "01/table", "--solutions"}).succeeded) << "it read the checkout";
}

}  // namespace
}  // namespace histeq
