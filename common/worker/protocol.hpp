/// @file
/// What the runner and a worker say to each other. Messages are lines of JSON on a socket, and the
/// buffers' bytes lie in a shared *arena*. A worker never sees the expected answer.
#pragma once

#include <functional>
#include <optional>

#include "common/simulator/observations.hpp"
#include "common/simulator/settings.hpp"
#include "common/stage/job.hpp"

namespace histeq {

inline constexpr int kSocketDescriptor = 3;   ///< In the worker.
inline constexpr int kArenaDescriptor = 4;    ///< In the worker.
inline constexpr int kLogbookDescriptor = 5;  ///< In the worker.

/// A worker's one argument.
struct WorkerMode {
  bool is_confined = false;  ///< It can start no process and open no network socket.
  bool records = false;      ///< The simulator writes a journal of each call to the logbook.
  std::string device = {};   ///< The one that is simulated, if not the usual one.
};

/// A worker's first message.
struct Device {
  std::string problem;           ///< Why there is no device to use; empty if there is one.
  std::string name;              ///< As CUDA gives it.
  int architecture = 0;          ///< 90 for compute capability 9.0.
  unsigned multiprocessors = 0;  ///< How many it has.
  std::size_t memory_bytes = 0;  ///< Its global memory.
  int driver = 0;                ///< The newest CUDA that the driver runs, as in 13000.
  int runtime = 0;               ///< The toolkit's version, in the same form.
  std::string uuid;              ///< Tells it from the machine's other GPUs.
  bool is_exclusive = false;     ///< Its compute mode allows one process at a time.
};

/// "12.9" for a Device's 12090.
inline std::string cuda_version(int version) {
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

/// A buffer with its guard bytes, which is one allocation and one stretch of the arena.
struct Region {
  std::string name;         ///< The buffer's.
  Role role = Role::input;  ///< The buffer's.
  bool on_host = false;     ///< The buffer's.
  std::size_t start = 0;    ///< In the arena.
  std::size_t before = 0;   ///< Guard bytes ahead of the buffer.
  std::size_t bytes = 0;    ///< The buffer itself.
  std::size_t after = 0;    ///< Guard bytes behind it.

  /// With both guards.
  [[nodiscard]] std::size_t total() const { return before + bytes + after; }
  /// Equal regions can keep their allocation.
  bool operator==(const Region&) const = default;
};

/// How to make a job's calls.
struct CallOptions {
  bool new_session = true;     ///< Zero the scratch memory and drop what the stages kept.
  bool verify_inputs = true;   ///< Read the inputs back. If not, unchanged ones are not sent again.
  std::uint8_t poison = 0xcd;  ///< Fills the outputs and the guards.
  std::string stopwatch = {};  ///< The compiled stopwatch, if the calls are to be timed.
  bool count_by_line = false;  ///< Ask the simulator for Observations::lines.
  unsigned runs = 0;           ///< How many calls to time, or 0 to let their length decide.
  /// Make one call in all, and time it, with whatever it puts on any stream.
  bool for_marks = false;
  bool verify_outputs = true;  ///< Compare them. Off where nobody has worked out the answer.
  /// Time the last request's job once more, and nothing else. Its outputs come back only if they
  /// are to be verified.
  bool is_repetition = false;
  Simulation simulation = {};  ///< How the simulator runs them.
};

/// From the runner.
struct Request {
  std::vector<Region> regions;    ///< One for each buffer.
  std::vector<Step> steps;        ///< The calls.
  CallOptions options;            ///< How to make them.
  bool upload = true;             ///< The arena holds new inputs.
  std::uint64_t ticket = 0;       ///< Repeated in the reply, so that a stage cannot print one.
  std::size_t journal_bytes = 0;  ///< If not 0, no stage is loaded, and the journal is replayed.
};

/// How a job's calls ended.
enum class Ending : std::uint8_t {
  returned,       ///< The outputs are in the arena.
  not_started,    ///< A stage called not_started().
  cuda_error,     ///< A call or a kernel failed.
  crashed,        ///< The process died, or a stage threw.
  timed_out,      ///< The time limit passed.
  unloadable,     ///< The compiled stage needs a symbol that nothing defines.
  out_of_memory,  ///< The job's buffers do not fit, through no fault of the stage.
};

/// From the worker.
struct Reply {
  Ending ending = Ending::returned;    ///< How the calls ended.
  std::string message;                 ///< The details, unless it is `returned`.
  std::vector<double> microseconds;    ///< One for each timed sample.
  Observations observations;           ///< The simulator's.
  double first_call_microseconds = 0;  ///< By the wall clock, the call before the timed ones.
  double context_microseconds = 0;  ///< In the first reply: starting CUDA and making its context.
  std::uint64_t ticket = 0;         ///< The request's.
  bool left_threads = false;      ///< A call for marks ended with more threads than it began with.
  std::size_t journal_bytes = 0;  ///< What a worker that records has left in the logbook.
};

/// A WorkerMode or Observations, or a message, as one line of JSON.
template <class Value>
std::string encode(const Value& value);

/// The reverse, or nothing if the text makes no sense.
template <class Value>
std::optional<Value> decode(const std::string& text);

/// One end of the socket. It sends and receives Device, Request and Reply.
class Channel {
 public:
  /// Borrows the descriptor.
  explicit Channel(int socket) : socket_(socket) {}

  /// A closed socket is left for receive() to notice.
  template <class Message>
  void send(const Message& message);

  /// Waits for a message. Gives nothing if the other end has closed or makes no sense.
  /// @param await_more called before each read; false gives up.
  template <class Message>
  std::optional<Message> receive(const std::function<bool()>& await_more = [] { return true; });

 private:
  int socket_;
};

}  // namespace histeq
