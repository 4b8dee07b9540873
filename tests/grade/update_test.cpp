#include "runner/export/update.hpp"

#include "common/base/archive.hpp"
#include "tests/support.hpp"

namespace histeq {
namespace {

class Updating : public testing::Test {
 protected:
  Updating() {
    for (const auto& [path, contents] : edition_of({{"labs/1/a.cu", "a"},
                                                    {"labs/1/b.cu", "b"},
                                                    {"labs/1/c.cu", "c"},
                                                    {"gone.cpp", "gone"},
                                                    {"mine.cpp", "old"},
                                                    {"histeq", "#!old"}}))
      write_kit_file(own_ / path, contents);
  }

  // Each is made after the last, whatever the clock says.
  Edition edition_of(Edition files) {
    add_packing_list(files);
    std::string& list = files.at("handout.json");
    list.replace(list.find("\"made\""), std::string::npos, fmt::format("\"made\": {}}}", ++made_));
    return files;
  }

  fs::path zip_of(const Edition& files) {
    Edition inside;
    for (const auto& [path, contents] : files) inside["histeq/" + path] = contents;
    fs::path zip = folder_ / fmt::format("{}.zip", made_);
    write_zip(zip, inside);
    return zip;
  }

  Edition own_files() {
    Edition files;
    for (const fs::path& file : fs::recursive_directory_iterator(own_)) {
      if (fs::is_regular_file(file)) files[file.lexically_relative(own_)] = read_file(file);
    }
    files.erase("handout.json");
    return files;
  }

  fs::path folder_ = test_folder();
  fs::path own_ = folder_ / "own";
  int made_ = 0;
};

TEST_F(Updating, BringsInAllButWhatTheStudentChangedOrMade) {
  for (const char* path : {"labs/1/a.cu", "labs/1/c.cu", "mine.cpp", "labs/2/e.cu"})
    write_file(own_ / path, "work");
  const fs::path handout = zip_of(edition_of({{"labs/1/a.cu", "a2"},
                                              {"labs/1/b.cu", "b2"},
                                              {"labs/1/c.cu", "c"},
                                              {"labs/2/d.cu", "d"},
                                              {"labs/2/e.cu", "e"},
                                              {"histeq", "#!new"}}));
  for (int run = 0; run < 2; ++run) {
    EXPECT_EQ(update_from(handout, own_).kept.size(), run == 0 ? 2U : 0U);
    EXPECT_EQ(own_files(), (Edition{{"labs/1/a.cu", "work"},
                                    {"labs/1/a.cu.new", "a2"},
                                    {"labs/1/b.cu", "b2"},
                                    {"labs/1/c.cu", "work"},
                                    {"labs/2/d.cu", "d"},
                                    {"labs/2/e.cu", "work"},
                                    {"labs/2/e.cu.new", "e"},
                                    {"mine.cpp", "work"},
                                    {"histeq", "#!new"}}));
  }
  EXPECT_NE(fs::status(own_ / "histeq").permissions() & fs::perms::owner_exec, fs::perms::none);
}

TEST_F(Updating, AnOlderHandoutUndoesNoFix) {
  const fs::path older = zip_of(edition_of({{"labs/1/a.cu", "a"}, {"labs/2/d.cu", "d"}}));
  update_from(zip_of(edition_of({{"labs/1/a.cu", "fixed"}, {"new.cpp", "new"}})), own_);
  EXPECT_TRUE(update_from(older, own_).is_older);
  EXPECT_EQ(own_files(), (Edition{{"labs/1/a.cu", "fixed"},
                                  {"labs/1/b.cu", "b"},
                                  {"labs/1/c.cu", "c"},
                                  {"labs/2/d.cu", "d"},
                                  {"new.cpp", "new"}}));
}

TEST_F(Updating, WhatIsNoWholeHandoutChangesNothing) {
  const Edition before = own_files();
  const auto error = [&](const Edition& files) {
    return input_error_of([&] { update_from(zip_of(files), own_); });
  };
  Edition edited = edition_of({{"labs/1/a.cu", "a2"}, {"labs/1/b.cu", "b2"}});
  edited["labs/1/b.cu"] = "a classmate's";
  EXPECT_THAT(error(edited), HasSubstr("was changed after"));
  EXPECT_THAT(error({{"a.cu", ""}}), HasSubstr("no handout.json"));
  EXPECT_THAT(error(edition_of({{"../outside", ""}})), HasSubstr("leaves its folder"));
  EXPECT_EQ(own_files(), before);
}

}  // namespace
}  // namespace histeq
