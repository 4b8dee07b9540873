#include "common/worker/protocol.hpp"

#include <sys/socket.h>

#include <array>

#include "common/simulator/place_json.hpp"

namespace histeq {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Device, problem, name, architecture, multiprocessors,
                                   memory_bytes, driver, runtime, uuid, is_exclusive)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Region, name, role, on_host, start, before, bytes, after)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Argument, type, value)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Step, arguments, module, helper, block_size, stream)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(WorkerMode, is_confined, records, device)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Simulation, order, depth, is_eager, repeats_last_call,
                                   is_whole_program, is_strict, cores)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CallOptions, new_session, verify_inputs, poison, stopwatch,
                                   count_by_line, runs, for_marks, verify_outputs, is_repetition,
                                   simulation)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Request, regions, steps, options, upload, ticket, journal_bytes)

// By its number. A stage can send any, so it is checked.
static void from_json(const nlohmann::json& json, FindingType& type) {
  type = static_cast<FindingType>(std::min(json.get<std::size_t>(), kFindingTypes.size() - 1));
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Finding, type, place, other, message, advice)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Launches, block_sizes, most_blocks, needs_sm_80, seem_too_small)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LineTally, place, tally)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Observations, findings, clues, unsupported, total, lines,
                                   kernels, launches, holds_memory)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Reply, ending, message, microseconds, observations,
                                   first_call_microseconds, context_microseconds, ticket,
                                   left_threads, journal_bytes)

template <class Value>
std::string encode(const Value& value) {
  return nlohmann::json(value).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

template <class Value>
std::optional<Value> decode(const std::string& text) {
  try {
    return nlohmann::json::parse(text).get<Value>();
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;
  }
}

template <class Message>
void Channel::send(const Message& message) {
  const std::string line = encode(message) + '\n';
  for (std::string_view rest = line; !rest.empty();) {
    const ssize_t sent = ::send(socket_, rest.data(), rest.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return;
    rest.remove_prefix(std::max<ssize_t>(sent, 0));
  }
}

// The two ends take turns, so nothing ever follows the newline.
template <class Message>
std::optional<Message> Channel::receive(const std::function<bool()>& await_more) {
  constexpr int kMostReads = 64;
  std::string line;
  for (int reads = 0; !line.ends_with('\n'); ++reads) {
    if (reads == kMostReads || !await_more()) return std::nullopt;
    std::array<char, 1 << 16> chunk;
    const ssize_t got = recv(socket_, chunk.data(), chunk.size(), 0);
    if (got == 0 || (got < 0 && errno != EINTR)) return std::nullopt;
    line.append(chunk.data(), std::max<ssize_t>(got, 0));
  }
  return decode<Message>(line);
}

template std::string encode(const WorkerMode&);
template std::string encode(const Observations&);
template std::string encode(const CallOptions&);
template std::optional<CallOptions> decode(const std::string&);
template std::optional<WorkerMode> decode(const std::string&);
template std::optional<Observations> decode(const std::string&);
template void Channel::send(const Device&);
template void Channel::send(const Request&);
template void Channel::send(const Reply&);
template std::optional<Device> Channel::receive(const std::function<bool()>&);
template std::optional<Request> Channel::receive(const std::function<bool()>&);
template std::optional<Reply> Channel::receive(const std::function<bool()>&);

}  // namespace histeq
