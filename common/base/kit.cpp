#include "common/base/kit.hpp"

#include <unistd.h>

#include "common/base/errors.hpp"
#include "common/base/process.hpp"
#include "common/base/text.hpp"

namespace histeq::kit {
namespace {

fs::path installed_root() { return programs().parent_path().parent_path() / "share/histeq"; }

// A package may be unpacked on a machine that keeps its compilers elsewhere.
fs::path find_compiler(const fs::path& configured, const char* name) {
  for (const fs::path& program : {configured, fs::path(find_program(name).value_or("")),
                                  fs::path("/usr/local/cuda/bin") / name}) {
    if (access(program.c_str(), X_OK) == 0) return program;
  }
  throw KitError("{} is needed to compile kernels, and is not on the PATH", name);
}

fs::path own_root() {
  return fs::weakly_canonical(is_installed() ? installed_root() : HISTEQ_SOURCE_DIR);
}

}  // namespace

bool is_installed() {
  return programs().filename() == "histeq" && fs::exists(installed_root() / "labs");
}

fs::path root() {
  if (const std::string chosen = environment("HISTEQ_ROOT"); !chosen.empty())
    return fs::weakly_canonical(chosen);
  return own_root();
}

fs::path home() { return fs::exists(root() / "common/include") ? root() : own_root(); }

bool root_is_installed() {
  return is_installed() && root() == fs::weakly_canonical(installed_root());
}

fs::path programs() { return fs::read_symlink("/proc/self/exe").parent_path(); }

fs::path cache() {
  if (!is_installed()) return programs();
  if (const fs::path chosen = environment("XDG_CACHE_HOME"); chosen.is_absolute())
    return chosen / "histeq";
  if (const fs::path home = environment("HOME"); home.is_absolute()) return home / ".cache/histeq";
  throw KitError("set HOME or XDG_CACHE_HOME, so that compiled kernels can be kept");
}

fs::path nvcc() { return find_compiler(HISTEQ_NVCC, "nvcc"); }

fs::path host_compiler() { return find_compiler(HISTEQ_HOST_COMPILER, "g++"); }

std::string command() {
  if (is_installed()) return "histeq";
  const std::string launcher = display(root() / "histeq");
  return shell_word(launcher == "histeq" ? "./histeq" : launcher);
}

}  // namespace histeq::kit
