#include "common/worker/protocol.hpp"

#include <sys/socket.h>

#include <array>
#include <nlohmann/json.hpp>

namespace histeq {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Device, problem, name, architecture, multiprocessors,
                                   memory_bytes, driver, runtime, uuid, is_exclusive)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Region, name, role, on_host, start, before, bytes, after)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Argument, type, value)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Step, arguments, module, helper, block_size, stream)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CallOptions, new_session, verify_inputs, poison, stopwatch,
                                   count_by_line, runs, for_marks, verify_outputs, is_repetition)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Request, regions, steps, options, upload, ticket)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Place, file, line)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Finding, kind, place, other, message)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LineTally, place, tally)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Observations, findings, unsupported, remark, total, lines)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Reply, ending, message, microseconds, observations,
                                   first_call_microseconds, context_microseconds, ticket,
                                   left_threads)

template <class Message>
void Channel::send(const Message& message) {
  const std::string line =
      nlohmann::json(message).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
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
  try {
    return nlohmann::json::parse(line).get<Message>();
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;
  }
}

template void Channel::send(const Device&);
template void Channel::send(const Request&);
template void Channel::send(const Reply&);
template std::optional<Device> Channel::receive(const std::function<bool()>&);
template std::optional<Request> Channel::receive(const std::function<bool()>&);
template std::optional<Reply> Channel::receive(const std::function<bool()>&);

}  // namespace histeq
