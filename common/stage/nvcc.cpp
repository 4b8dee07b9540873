#include "common/stage/nvcc.hpp"

#include <algorithm>

#include "common/base/errors.hpp"
#include "common/base/kit.hpp"

namespace histeq {

Command nvcc_command(const Target& target) {
  Command command{kit::nvcc(), "-ccbin", kit::host_compiler(), "-std=c++20", "-O2", "-lineinfo",
                  "-cudart=none", "--cudadevrt=none", "--expt-relaxed-constexpr",
                  "-Xcompiler=-fPIC",
                  // So that the return address of a call to the runtime leads to the caller's line.
                  "-Xcompiler=-g1,-fno-optimize-sibling-calls", "-Wno-deprecated-gpu-targets"};
  command.insert(command.end(), target.flags.begin(), target.flags.end());
  return command;
}

std::string inclusion_of(const fs::path& source) {
  if (source.string().find_first_of("\"\\\n") != std::string::npos) {
    throw InputError("{} cannot be compiled: its path holds a quote or a backslash",
                     display(source));
  }
  return fmt::format("#include \"{}\"\n", source.string());
}

// Extended lambdas nearly double nvcc's time on a stage, because they bring in <functional>. So a
// file gets them only if it uses a library, or if nvcc's errors show that it misses them or a
// standard header that comes with them.
Finished run_nvcc(Command command, const fs::path& source,
                  const std::function<Finished(const Command&)>& run) {
  const auto attempt = [&] { return run ? run(command) : histeq::run(command, kCompileLimit); };
  const auto has_any = [](const std::string& text, std::initializer_list<const char*> marks) {
    return std::ranges::any_of(marks,
                               [&](const char* mark) { return text.find(mark) != text.npos; });
  };
  if (!has_any(read_file(source), {"<thrust/", "<cub/"})) {
    Finished lean = attempt();
    if (lean.succeeded || lean.was_stopped ||
        !has_any(lean.output, {"extended-lambda", "namespace \"std\"", "incomplete type"}))
      return lean;
  }
  command.emplace_back("--extended-lambda");
  return attempt();
}

}  // namespace histeq
