#include "common/base/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <thread>

#include "common/base/errors.hpp"
#include "common/base/text.hpp"
#include "common/base/usage.hpp"

namespace histeq {
namespace {

using Clock = std::chrono::steady_clock;
constexpr std::size_t kMostOutput = std::size_t{256} << 10;
constexpr int kFirstShared = 3;
constexpr Seconds kTick{0.05};
constexpr int kMostStarvation = 30;

std::vector<char*> words_of(const Command& command) {
  std::vector<char*> words;
  for (const std::string& word : command) words.push_back(const_cast<char*>(word.c_str()));
  words.push_back(nullptr);
  return words;
}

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

Child::Child(const Command& command, const std::vector<int>& shared, std::optional<Quota> quota)
    : quota_(quota) {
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
  // A session of its own is a group to kill, and has no terminal to type into.
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);

  const int error = posix_spawnp(&pid_, command[0].c_str(), &actions, &attributes,
                                 words_of(command).data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw KitError("cannot start {}: {}", command[0], std::strerror(error));
}

Child::~Child() { stop(); }

bool Child::read_output() {
  std::array<char, 1 << 16> chunk;
  const ssize_t got = read(pipe_.get(), chunk.data(), chunk.size());
  if (got <= 0) return false;
  output_.append(chunk.data(), std::min<std::size_t>(got, kMostOutput - output_.size()));
  return true;
}

// How much of a wait counts against the child.
Seconds Child::account_for(Seconds waited) {
  if (!quota_) return waited;
  const Usage usage = usage_of(pid_);
  const Seconds worked =
      Seconds(usage.cpu_seconds) - std::exchange(cpu_time_, Seconds(usage.cpu_seconds));
  // A far longer wait than was asked for means that the runner itself was held up.
  const Seconds charge = std::clamp(usage.is_working ? worked : waited, Seconds(0), 2 * kTick);
  charged_ += charge;
  if (usage.resident_bytes > quota_->memory_bytes)
    broken_limit_ = fmt::format("for using more than {} GiB of memory", quota_->memory_bytes >> 30);
  if (usage.threads > quota_->threads)
    broken_limit_ = fmt::format("for starting more than {} threads", quota_->threads);
  if (charged_ > quota_->time)
    broken_limit_ = fmt::format("after {:g} s in all", quota_->time.count());
  return charge;
}

bool Child::await(int descriptor, Seconds limit) {
  broken_limit_.clear();
  Seconds spent{0};
  unsigned ticks = 0;
  auto last_tick = Clock::now();
  while (descriptor >= 0 || pipe_.get() >= 0) {
    if (broken_limit_.empty() && spent >= limit)
      broken_limit_ = fmt::format("after {:g} s", limit.count());
    if (!broken_limit_.empty()) return false;
    std::array<pollfd, 2> watched{{{pipe_.get(), POLLIN, 0}, {descriptor, POLLIN, 0}}};
    poll(watched.data(), watched.size(), static_cast<int>(1000 * kTick.count()));
    if (const auto now = Clock::now(); now - last_tick >= kTick) {
      spent += account_for(now - std::exchange(last_tick, now));
      if (++ticks * kTick > kMostStarvation * limit && spent < limit)
        throw KitError("the machine is too busy: a program hardly ran in {:g} s",
                       (ticks * kTick).count());
    }
    // Output first, so that all of it is in hand when the answer is.
    if (watched[0].revents != 0) {
      if (!read_output()) pipe_ = {};
    } else if (watched[1].revents != 0) {
      break;
    }
  }
  return true;
}

void Child::signal(int number) const {
  if (!status_) kill(-pid_, number);
}

int Child::finish(Seconds limit) {
  if (status_) return *status_;
  if (!await(-1, limit)) return stop();
  const auto deadline = Clock::now() + limit;
  // The output closes a moment before the process ends. WNOWAIT keeps its number ours to kill.
  siginfo_t ended{};
  while (waitid(P_PID, pid_, &ended, WEXITED | WNOHANG | WNOWAIT) == 0 && ended.si_pid == 0 &&
         Clock::now() < deadline) {
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
  return stop();
}

int Child::stop() {
  if (status_) return *status_;
  signal(SIGKILL);
  int status = 0;
  waitpid(pid_, &status, 0);
  status_ = status;
  return status;
}

Finished run(const Command& command, Seconds limit, std::optional<Quota> quota) {
  Child child(command, {}, quota);
  const int status = child.finish(limit);
  Finished finished{status == 0, child.take_output(), !child.broken_limit().empty()};
  if (finished.was_stopped) {
    finished.output += fmt::format("It was stopped {}.\n", child.broken_limit());
  } else if (WIFSIGNALED(status)) {
    finished.output += fmt::format("{} was stopped: {}\n", command[0], describe_exit(status));
  }
  return finished;
}

int run_in_foreground(const Command& command, const Descriptor& own, int as) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, own.get(), as);
  pid_t child = 0;
  const int error =
      posix_spawn(&child, command[0].c_str(), &actions, nullptr, words_of(command).data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw KitError("cannot start {}: {}", command[0], std::strerror(error));
  const auto handler = std::signal(SIGINT, SIG_IGN);
  int status = 0;
  waitpid(child, &status, 0);
  std::signal(SIGINT, handler);
  return status;
}

std::string describe_exit(int status) {
  if (WIFSIGNALED(status)) return strsignal(WTERMSIG(status));
  // A wrapper reports its child's signal as a shell does.
  const int relayed = WEXITSTATUS(status) - 128;
  return relayed > 0 && relayed < SIGRTMIN ? strsignal(relayed)
                                           : fmt::format("exit status {}", WEXITSTATUS(status));
}

std::string environment(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr ? value : "";
}

std::vector<std::string> listed_in(const char* variable, char separator) {
  return split(environment(variable), separator);
}

std::optional<std::string> find_program(const std::string& name) {
  for (const std::string& folder : listed_in("PATH")) {
    std::string candidate = fmt::format("{}/{}", folder, name);
    if (folder.starts_with('/') && access(candidate.c_str(), X_OK) == 0) return candidate;
  }
  return std::nullopt;
}

}  // namespace histeq
