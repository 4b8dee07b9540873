#include "tests/support.hpp"

#include <sys/wait.h>

#include <regex>

namespace histeq {

Stage stage_named(const std::string& selector) { return select_stage(read_course(), selector); }

std::vector<Stage> all_stages() { return select_stages(read_course(), ""); }

fs::path test_folder() {
  const testing::TestInfo& test = *testing::UnitTest::GetInstance()->current_test_info();
  fs::path folder =
      kit::programs().parent_path() / "test-files" / test.test_suite_name() / test.name();
  fs::remove_all(folder);
  fs::create_directories(folder);
  return folder;
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  const std::string literal = std::regex_replace(from, std::regex(R"([^\w\s])"), R"(\$&)");
  const std::regex pattern(std::regex_replace(literal, std::regex(R"(\s+)"), R"(\s+)"));
  const std::vector<std::smatch> matches(std::sregex_iterator(text.begin(), text.end(), pattern),
                                         {});
  if (matches.size() != 1) throw KitError("'{}' stands in {} places", from, matches.size());
  return text.replace(matches[0].position(), matches[0].length(), to);
}

fs::path changed_solution(const Stage& stage, const std::string& from, const std::string& to) {
  const fs::path folder = test_folder();
  for (const fs::path& file : source_files(stage.file(true))) fs::copy(file, folder);
  fs::path changed = folder / stage.file(true).filename();
  write_file(changed, replaced(read_file(changed), from, to));
  return changed;
}

fs::path histogram_with_body(const std::string& kernels, const std::string& body) {
  fs::path file = test_folder() / "histogram.cu";
  write_file(file, fmt::format("#include <histeq/lab.cuh>\n{}\nvoid histogram(const std::uint8_t* "
                               "pixels, std::size_t count, "
                               "std::uint32_t* bins, histeq::Launch launch) {{\n{}\n}}\n",
                               kernels, body));
  return file;
}

Ran run_histeq(const fs::path& folder, const Command& arguments, const fs::path& root) {
  Command command{"env",
                  "-C",
                  folder,
                  "CUDA_VISIBLE_DEVICES=",
                  "HISTEQ_ROOT=" + root.string(),
                  "sh",
                  "-c",
                  R"("$@" 2>.errors)",
                  "sh",
                  kit::programs() / "histeq"};
  command.insert(command.end(), arguments.begin(), arguments.end());
  Child child(command);
  const int status = child.finish(Seconds(900));
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, child.take_output(),
          read_file(folder / ".errors")};
}

}  // namespace histeq
