// The engine serves any course, so its code may name none of this one's labs or stages.
#include <gtest/gtest.h>

#include <regex>

#include "common/base/kit.hpp"
#include "common/base/text.hpp"
#include "common/stage/course.hpp"

namespace histeq {
namespace {

TEST(Engine, NamesNoLabOrStage) {
  std::vector<std::string> names;
  for (const Stage& stage : select_stages(read_course(), ""))
    names.insert(names.end(), {stage.lab, stage.short_id()});
  const std::regex numbered(R"(\b[Ll]abs? ?\d)");
  const std::regex cpp(R"(\.(cpp|hpp|cu|cuh))");
  for (const char* folder : {"benchmarks", "common", "runner"}) {
    for (const fs::path& file : fs::recursive_directory_iterator(kit::home() / folder)) {
      if (!std::regex_match(file.extension().string(), cpp)) continue;
      const std::string text = read_file(file);
      for (const std::string& name : names)
        EXPECT_EQ(text.find(name), std::string::npos) << file << " names " << name;
      for (const std::string& line : split_lines(text)) {
        EXPECT_FALSE(line.find("ab") != line.npos && std::regex_search(line, numbered))
            << file << ": " << line;
      }
    }
  }
}

}  // namespace
}  // namespace histeq
