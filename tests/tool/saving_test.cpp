// No write replaces what it was not asked to, or leaves a part behind.
#include <sys/stat.h>

#include <csignal>
#include <set>

#include "common/base/interrupts.hpp"
#include "tests/support.hpp"

namespace histeq {
namespace {

TEST(Saving, GoesThroughLinksAndKeepsThem) {
  const fs::path folder = test_folder();
  fs::create_symlink("elsewhere/target", folder / "second");
  fs::create_symlink("second", folder / "first");
  for (const char* contents : {"where there was none", "again"}) {
    save_file(folder / "first", contents);
    EXPECT_EQ(read_file(folder / "elsewhere/target"), contents);
  }
  EXPECT_TRUE(fs::is_symlink(folder / "first") && fs::is_symlink(folder / "second"));
}

TEST(Saving, RefusesWhatIsReadOnlyOrNoFile) {
  const fs::path folder = test_folder();
  write_file(folder / "kept", "kept");
  fs::permissions(folder / "kept", fs::perms::owner_read);
  fs::create_symlink("loop", folder / "loop");
  mkfifo((folder / "pipe").c_str(), 0600);
  for (const auto& refusal :
       {std::pair{"kept", "read-only"}, {"loop", "symbolic links"}, {"pipe", "not a regular file"}})
    EXPECT_THAT(input_error_of([&] { save_file(folder / refusal.first, "new"); }),
                HasSubstr(refusal.second));
  EXPECT_FALSE(create_file(folder / "kept", "new"));
  EXPECT_FALSE(create_file(folder / "loop", "new"));
  EXPECT_EQ(read_file(folder / "kept"), "kept");
  EXPECT_EQ(std::distance(fs::directory_iterator(folder), {}), 3);
}

TEST(Saving, WritersAtOnceTakeDifferentNames) {
  const fs::path folder = test_folder();
  write_file(folder / "a-2.csv", "someone's");
  std::set<std::string> names;
  const auto take = [&](const std::function<void()>& meanwhile) {
    names.insert(write_under_new_name(folder / "a", {".json", ".csv"}, [&](const fs::path&) {
                   meanwhile();
                 }).filename());
  };
  take([&] { take([] {}); });
  EXPECT_THAT(names, testing::ElementsAre("a-3.json", "a.json"));
  EXPECT_EQ(input_error_of([&] { take([] { throw InputError("full"); }); }), "full");
  EXPECT_EQ(std::distance(fs::directory_iterator(folder), {}), 5);
}

TEST(Saving, AnInterruptWaitsForTheFileThatIsBeingWritten) {
  testing::GTEST_FLAG(death_test_style) = "threadsafe";
  const fs::path folder = test_folder();
  const auto interrupted = [&] {
    std::signal(SIGTERM, SIG_DFL);
    finish_writes_when_interrupted();
    write_under_new_name(folder / "a", {".txt"}, [](const fs::path& path) {
      std::raise(SIGTERM);
      write_file(path, "whole");
    });
  };
  EXPECT_EXIT(interrupted(), testing::KilledBySignal(SIGTERM), "");
  EXPECT_EQ(read_file(folder / "a.txt"), "whole");
}

}  // namespace
}  // namespace histeq
