#include "common/base/kit.hpp"

#include <cstdlib>

namespace histeq::kit {

fs::path root() {
  const char* chosen = std::getenv("HISTEQ_ROOT");
  return fs::weakly_canonical(chosen != nullptr ? chosen : HISTEQ_SOURCE_DIR);
}

fs::path programs() { return fs::read_symlink("/proc/self/exe").parent_path(); }

fs::path nvcc() { return HISTEQ_NVCC; }

fs::path host_compiler() { return HISTEQ_HOST_COMPILER; }

std::string command() {
  const std::string launcher = display(root() / "histeq");
  return shell_word(launcher == "histeq" ? "./histeq" : launcher);
}

}  // namespace histeq::kit
