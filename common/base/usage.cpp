#include "common/base/usage.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <fstream>
#include <iterator>
#include <sstream>
#include <vector>

namespace histeq {
namespace {

// proc(5)'s fields of `stat`, counted from the one after the program's name.
constexpr std::size_t kState = 0;
constexpr std::size_t kFirstOfFourTimes = 11;
constexpr std::size_t kThreads = 17;
constexpr std::size_t kResidentPages = 21;

void add_tree(pid_t process, Usage& usage) {
  std::string line;
  std::getline(std::ifstream(fmt::format("/proc/{}/stat", process)), line, '\0');
  std::istringstream words(line.substr(line.rfind(')') + 1));
  const std::vector<std::string> fields(std::istream_iterator<std::string>(words), {});
  if (fields.size() <= kResidentPages) return;
  for (std::size_t i = kFirstOfFourTimes; i < kFirstOfFourTimes + 4; ++i)
    usage.cpu_seconds += std::stod(fields[i]) / static_cast<double>(sysconf(_SC_CLK_TCK));
  usage.resident_bytes += std::stoull(fields[kResidentPages]) * sysconf(_SC_PAGESIZE);
  usage.threads += std::stoul(fields[kThreads]);
  usage.is_working |= fields[kState] == "R" || fields[kState] == "D";

  std::ifstream children(fmt::format("/proc/{0}/task/{0}/children", process));
  for (pid_t child = 0; children >> child;) add_tree(child, usage);
}

}  // namespace

Usage usage_of(pid_t process) {
  Usage usage;
  add_tree(process, usage);
  return usage;
}

}  // namespace histeq
