#include "common/base/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <sstream>
#include <thread>

#include "common/base/errors.hpp"

namespace histeq {
namespace {

using Clock = std::chrono::steady_clock;
constexpr std::size_t kMostOutput = std::size_t{256} << 10;
constexpr int kFirstShared = 3;

}  // namespace

Descriptor::Descriptor(int descriptor) : descriptor_(descriptor) {
  if (descriptor < 0) throw KitError("cannot open a descriptor: {}", std::strerror(errno));
}

Descriptor& Descriptor::operator=(Descriptor&& other) noexcept {
  std::swap(descriptor_, other.descriptor_);
  return *this;
}

Descriptor::~Descriptor() {
  if (descriptor_ >= 0) close(descriptor_);
}

Child::Child(const Command& command, const std::vector<int>& shared) {
  std::array<int, 2> ends{-1, -1};
  pipe_ = Descriptor(pipe2(ends.data(), O_CLOEXEC) == 0 ? ends[0] : -1);
  const Descriptor write_end(ends[1]);

  // Copied out of the way first, or placing one could overwrite the next.
  std::vector<Descriptor> copies;
  const int first_free = kFirstShared + static_cast<int>(shared.size());
  for (const int descriptor : shared) {
    copies.emplace_back(fcntl(descriptor, F_DUPFD_CLOEXEC, first_free));
  }

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, write_end.get(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, write_end.get(), STDERR_FILENO);
  int target = kFirstShared;
  for (const Descriptor& copy : copies) {
    posix_spawn_file_actions_adddup2(&actions, copy.get(), target++);
  }
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

  std::vector<char*> words;
  for (const std::string& word : command) words.push_back(const_cast<char*>(word.c_str()));
  words.push_back(nullptr);
  const int error = posix_spawnp(&pid_, words[0], &actions, &attributes, words.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw KitError("cannot start {}: {}", command[0], std::strerror(error));
}

Child::~Child() { finish(Seconds(0)); }

bool Child::read_output() {
  std::array<char, 1 << 16> chunk;
  const ssize_t got = read(pipe_.get(), chunk.data(), chunk.size());
  if (got <= 0) return false;
  output_.append(chunk.data(), std::min<std::size_t>(got, kMostOutput - output_.size()));
  return true;
}

bool Child::await(int descriptor, Seconds limit) {
  const auto deadline = Clock::now() + limit;
  while (descriptor >= 0 || pipe_.get() >= 0) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
    if (left.count() <= 0) return false;
    std::array<pollfd, 2> watched{{{pipe_.get(), POLLIN, 0}, {descriptor, POLLIN, 0}}};
    poll(watched.data(), watched.size(), static_cast<int>(left.count()));
    // Output first, so that all of it is in hand when the answer is.
    if (watched[0].revents != 0) {
      if (!read_output()) pipe_ = {};
    } else if (watched[1].revents != 0) {
      break;
    }
  }
  return true;
}

int Child::finish(Seconds limit) {
  if (status_) return *status_;
  const auto deadline = Clock::now() + limit;
  await(-1, limit);
  // The output closes a moment before the process ends. WNOWAIT keeps its number ours to kill.
  siginfo_t ended{};
  while (waitid(P_PID, pid_, &ended, WEXITED | WNOHANG | WNOWAIT) == 0 && ended.si_pid == 0 &&
         Clock::now() < deadline) {
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
  kill(-pid_, SIGKILL);
  int status = 0;
  waitpid(pid_, &status, 0);
  status_ = status;
  return status;
}

Finished run(const Command& command, Seconds limit) {
  Child child(command);
  const int status = child.finish(limit);
  Finished finished{status == 0, child.take_output()};
  if (WIFSIGNALED(status)) {
    finished.output += fmt::format("{} was stopped: {}\n", command[0], describe_exit(status));
  }
  return finished;
}

std::string describe_exit(int status) {
  return WIFSIGNALED(status) ? strsignal(WTERMSIG(status))
                             : fmt::format("exit status {}", WEXITSTATUS(status));
}

std::optional<std::string> find_program(const std::string& name) {
  const char* path = std::getenv("PATH");
  std::istringstream folders(path != nullptr ? path : "");
  for (std::string folder; std::getline(folders, folder, ':');) {
    std::string candidate = fmt::format("{}/{}", folder, name);
    if (access(candidate.c_str(), X_OK) == 0) return candidate;
  }
  return std::nullopt;
}

}  // namespace histeq
