#include "common/base/temporary_folder.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>

#include "common/base/errors.hpp"

namespace histeq {
namespace {

// The read ends when the owner does. A compiler may write for a moment longer, hence two tries.
constexpr const char* kJanitor = R"sh(trap '' HUP INT TERM; exec >/dev/null 2>&1
read -r _ <&3; rm -rf "$0" || { sleep 1; rm -rf "$0"; })sh";

}  // namespace

TemporaryFolder::TemporaryFolder() {
  std::array<int, 2> ends{-1, -1};
  const Descriptor read_end(pipe2(ends.data(), O_CLOEXEC) == 0 ? ends[0] : -1);
  lifeline_ = Descriptor(ends[1]);
  std::string name = fs::canonical(fs::temp_directory_path()) / "histeq-XXXXXX";
  if (mkdtemp(name.data()) == nullptr)
    throw KitError("cannot make {}: {}", name, std::strerror(errno));
  path_ = name;
  janitor_.emplace(Command{"/bin/sh", "-c", kJanitor, name}, std::vector{read_end.get()});
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace histeq
