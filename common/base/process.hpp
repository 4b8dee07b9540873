/// @file
/// Child processes that cannot outlive their owner, hang it or flood it.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace histeq {

class Descriptor {
 public:
  Descriptor() = default;
  /// Takes what a system call returned. @throws KitError if that is a failure.
  explicit Descriptor(int descriptor);
  Descriptor(Descriptor&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept;
  ~Descriptor();

  /// The number, or -1.
  [[nodiscard]] int get() const { return descriptor_; }

 private:
  int descriptor_ = -1;
};

/// A program and its arguments. No shell reads them.
using Command = std::vector<std::string>;
using Seconds = std::chrono::duration<double>;  ///< A time limit.

/// Bounds on a program with all that it starts. Under a quota, no time limit counts the time that
/// the program spends waiting for a busy machine.
struct Quota {
  std::size_t memory_bytes = 0;  ///< Resident at once.
  unsigned threads = 0;          ///< At once, in all of its processes.
  Seconds time{0};               ///< Over its life.
};

/// A running program, killed with all that it started when this is destroyed.
class Child {
 public:
  /// The child gets `shared[i]` as descriptor 3 + i. @throws KitError if it cannot start.
  explicit Child(const Command& command, const std::vector<int>& shared = {},
                 std::optional<Quota> quota = {});
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  /// Collects output until `descriptor` can be read, or with -1 until the output ends.
  /// @returns false if `limit` passes first, or the quota is broken.
  /// @throws KitError if the machine is so busy that a child with a quota hardly runs.
  bool await(int descriptor, Seconds limit);

  /// Lets the child end for up to `limit`, then kills it. @returns its `waitpid` status.
  int finish(Seconds limit);

  /// Kills it now. @returns its `waitpid` status.
  int stop();

  /// Which bound made the last await() give up, as in "after 20 s"; empty if none did.
  [[nodiscard]] const std::string& broken_limit() const { return broken_limit_; }

  /// Sends a signal to the child and all that it started.
  void signal(int number) const;

  /// Standard output and error since the last call: the first 256 KiB.
  std::string take_output() { return std::exchange(output_, {}); }

 private:
  bool read_output();
  Seconds account_for(Seconds waited);

  std::optional<Quota> quota_;
  Seconds charged_{0};
  Seconds cpu_time_{0};
  std::string broken_limit_;
  pid_t pid_ = 0;
  std::optional<int> status_;
  Descriptor pipe_;
  std::string output_;
};

struct Finished {
  bool succeeded = false;    ///< It exited with 0.
  std::string output;        ///< Standard output and error together.
  bool was_stopped = false;  ///< It broke a limit.
};

/// Runs a program to its end, or kills it after `limit`.
Finished run(const Command& command, Seconds limit, std::optional<Quota> quota = {});

/// Runs a program with this one's input and output, and leaves Ctrl-C to it. It gets `own` as
/// descriptor `as`. @returns its `waitpid` status. @throws KitError if it cannot start.
int run_in_foreground(const Command& command, const Descriptor& own, int as);

/// "Segmentation fault" or "exit status 3", from a `waitpid` status.
std::string describe_exit(int status);

/// The value of a variable, or an empty text if it is not set.
std::string environment(const char* variable);

/// The entries of an environment variable such as `PATH`; none if it is not set.
std::vector<std::string> listed_in(const char* variable, char separator = ':');

/// Where `name` is among the PATH's absolute folders, if anywhere.
std::optional<std::string> find_program(const std::string& name);

}  // namespace histeq
