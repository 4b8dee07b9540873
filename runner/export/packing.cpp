#include "runner/export/packing.hpp"

#include "common/base/errors.hpp"
#include "common/stage/compiler.hpp"
#include "runner/grade/choice.hpp"

namespace histeq {
namespace {

// By the names that the includes give, so that a link is packed as the file that it stands for.
void pack_with_includes(const fs::path& labs, const fs::path& path, Edition& files) {
  if (files.contains(path)) return;
  const std::string text = read_file(labs / path, kMostSourceBytes + 1);
  std::string problem = grade::problem_with_source(text);
  if (grade::is_litter(path) || grade::is_archive(path) ||
      path.native().size() > grade::kMostIncludeBytes)
    problem = "has a name that the grader passes over: rename it";
  if (files.size() == grade::kMostFilesInSubmission)
    problem =
        fmt::format("is past the limit of {} files for a stage", grade::kMostFilesInSubmission);
  if (!problem.empty()) throw InputError("{} {}", display(labs / path), problem);
  files[path] = text;
  for (const fs::path name : quoted_includes(text)) {
    if (!fs::is_regular_file((labs / path).parent_path() / name)) continue;
    const fs::path header = (path.parent_path() / name).lexically_normal();
    if (*header.begin() != *path.begin()) {
      throw InputError(
          "{} includes {}, which is not a relative path within the lab's folder: move the file "
          "there",
          display(labs / path), name.string());
    }
    pack_with_includes(labs, header, files);
  }
}

}  // namespace

Edition pack_stage(const fs::path& source) {
  const fs::path labs = source.parent_path().parent_path();
  Edition files;
  if (fs::exists(source)) pack_with_includes(labs, source.lexically_relative(labs), files);
  return files;
}

}  // namespace histeq
