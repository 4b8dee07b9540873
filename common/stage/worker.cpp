#include "common/stage/worker.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <random>

#include "common/base/errors.hpp"
#include "common/base/kit.hpp"

namespace histeq {
namespace {

// Large enough for a block that overruns by a vector a thread; a multiple of every alignment.
constexpr std::size_t kGuardBytes = std::size_t{16} << 10;
constexpr std::size_t kMostWrapperOutput = std::size_t{16} << 10;
constexpr Seconds kStartLimit{120};
constexpr Seconds kLimitWithinReply{2};
constexpr int kOldestArchitecture = 75;

std::pair<Descriptor, Descriptor> socket_pair() {
  std::array<int, 2> ends{-1, -1};
  socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
  // A worker that stops reading must not hang the runner.
  const timeval patience{10, 0};
  setsockopt(ends[0], SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof(patience));
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

// A stage that shrank it would crash the runner.
Descriptor file_that_only_grows() {
  Descriptor file(memfd_create("histeq", MFD_CLOEXEC | MFD_ALLOW_SEALING));
  fcntl(file.get(), F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_SEAL);
  return file;
}

bool is_replayed(const WorkerOptions& options) {
  return options.quota && options.backend == Backend::simulator;
}

Command command_for(const WorkerOptions& options, bool is_replayer) {
  Command command = options.wrapper;
  command.push_back(worker_program(options.backend));
  command.push_back(encode(WorkerMode{
      options.quota.has_value(), is_replayed(options) && !is_replayer, options.simulated_device}));
  return command;
}

std::vector<Region> lay_out(const Job& job, std::size_t guard) {
  std::vector<Region> regions;
  std::size_t start = 0;
  for (const Buffer& buffer : job.buffers) {
    regions.push_back({buffer.name, buffer.role, buffer.on_host, start, guard + buffer.misalignment,
                       buffer.data->size(), guard});
    start += regions.back().total();
  }
  return regions;
}

}  // namespace

fs::path worker_program(Backend backend) {
  return kit::programs() / (backend == Backend::gpu ? "histeq-gpu-worker" : "histeq-sim-worker");
}

std::string Outcome::describe() const {
  const Observations& seen = reply.observations;
  if (!seen.findings.empty()) return seen.findings.front().message;
  if (!seen.unsupported.empty()) return "the simulator lacks " + seen.unsupported;
  if (mismatch) return "wrong output";
  return reply.ending == Ending::out_of_memory ? "too large for this GPU's memory" : reply.message;
}

Worker::Worker(WorkerOptions options) : Worker(std::move(options), socket_pair(), false) {}

Worker::Worker(WorkerOptions options, std::pair<Descriptor, Descriptor> sockets, bool is_replayer)
    : options_(std::move(options)),
      socket_(std::move(sockets.first)),
      arena_file_(file_that_only_grows()),
      logbook_file_(file_that_only_grows()),
      arena_(arena_file_.get()),
      logbook_(logbook_file_.get()),
      channel_(socket_.get()),
      child_(command_for(options_, is_replayer),
             {sockets.second.get(), arena_file_.get(), logbook_file_.get()}, options_.quota) {
  sockets.second = {};
  const std::optional<Device> device =
      child_.await(socket_.get(), kStartLimit) ? channel_.receive<Device>() : std::nullopt;
  if (!device) {
    const std::string ending = describe_exit(child_.finish(Seconds(1)));
    throw KitError("the worker did not start ({}): {}", ending, child_.take_output());
  }
  device_ = *device;
}

// Returns whether the worker has to upload them.
bool Worker::stage_inputs(const Job& job, const std::vector<Region>& regions,
                          const CallOptions& options) {
  std::vector<SharedBytes> inputs;
  for (const Buffer& buffer : job.buffers) {
    if (buffer.role == Role::input) inputs.push_back(buffer.data);
  }
  if (!options.verify_inputs && inputs == uploaded_ && regions == regions_) return false;
  arena_.cover(regions);
  for (std::size_t i = 0; i < regions.size(); ++i) {
    if (regions[i].role != Role::input) continue;
    const std::span<std::uint8_t> bytes = arena_.of(regions[i]);
    std::ranges::fill(bytes.first(regions[i].before), options.poison);
    std::ranges::copy(*job.buffers[i].data, bytes.subspan(regions[i].before).begin());
    std::ranges::fill(bytes.last(regions[i].after), options.poison);
  }
  uploaded_ = std::move(inputs);
  regions_ = regions;
  return true;
}

Reply Worker::await_reply(std::uint64_t ticket) {
  Seconds patience = options_.limit;
  // The worker sends a reply in one piece, so a long wait for the rest is a stage's doing.
  std::optional<Reply> reply = channel_.receive<Reply>(
      [&] { return child_.await(socket_.get(), std::exchange(patience, kLimitWithinReply)); });
  if (reply && reply->ticket == ticket && reply->ending <= Ending::out_of_memory)
    return std::move(*reply);
  if (!child_.broken_limit().empty()) {
    const bool was_simulating = logbook_.was_running_kernels();
    child_.stop();
    Reply stopped{
        Ending::timed_out, "it was stopped " + child_.broken_limit(), {}, logbook_.read()};
    if (was_simulating) {
      stopped.observations.unsupported = fmt::format(
          "the means to finish: {}, while it was still running kernels", stopped.message);
    }
    return stopped;
  }
  const int status = reply ? child_.stop() : child_.finish(Seconds(5));
  return {Ending::crashed,
          child_.broken_limit().empty() && !reply
              ? describe_exit(status)
              : "it used the runner's socket, which no stage may",
          {},
          logbook_.read()};
}

Outcome Worker::call(const Job& job, const CallOptions& options) {
  Outcome outcome = call(job, options, 0);
  if (is_replayed(options_) && outcome.reply.ending == Ending::returned)
    replay(job, options, outcome);
  return outcome;
}

// A stage can only harm itself by what it reports, so its own findings stand if it has any.
void Worker::replay(const Job& job, const CallOptions& options, Outcome& outcome) {
  if (!replayer_) replayer_.reset(new Worker(options_, socket_pair(), true));
  const std::string journal = logbook_.read_journal(outcome.reply.journal_bytes);
  replayer_->logbook_.write_journal(journal);
  // Host code may move the results of such a job, so the replay cannot have them.
  CallOptions on_device = options;
  on_device.verify_outputs = options.verify_outputs && !job.buffers.back().on_host;
  Outcome again = replayer_->call(job, on_device, std::max<std::size_t>(journal.size(), 1));
  Observations& trusted = again.reply.observations;
  Observations& seen = outcome.reply.observations;
  seen.total = std::move(trusted.total);
  seen.lines = std::move(trusted.lines);
  seen.launches = std::move(trusted.launches);
  if (seen.findings.empty()) seen.findings = std::move(trusted.findings);
  if (!outcome.mismatch && (again.reply.ending != Ending::returned || again.mismatch))
    seen.unsupported = "proof of this answer: a replay of the stage's CUDA calls does not give it";
}

Outcome Worker::call(const Job& job, const CallOptions& options, std::size_t journal_bytes) {
  const std::vector<Region> regions = lay_out(job, options_.guards ? kGuardBytes : 0);
  const bool upload = stage_inputs(job, regions, options);
  const std::uint64_t ticket = std::random_device()();
  if (std::exchange(is_paused_, false)) child_.signal(SIGCONT);
  logbook_.clear();
  const auto start = std::chrono::steady_clock::now();
  channel_.send(Request{regions, job.steps, options, upload, ticket, journal_bytes});
  Outcome outcome{await_reply(ticket), std::nullopt, child_.take_output(),
                  std::chrono::steady_clock::now() - start};
  if (!options_.wrapper.empty() && wrapper_output_.size() < kMostWrapperOutput)
    wrapper_output_ += outcome.output;
  if (outcome.reply.ending != Ending::returned) return outcome;
  for (std::size_t i = 0; i < regions.size() && !outcome.mismatch; ++i) {
    const Role role = regions[i].role;
    if ((role == Role::output && options.verify_outputs) ||
        (role == Role::input && options.verify_inputs)) {
      outcome.mismatch =
          verify(job.buffers[i], arena_.of(regions[i]), regions[i].before, options.poison);
      if (outcome.mismatch) outcome.mismatch->buffer = i;
    }
  }
  return outcome;
}

std::span<const std::uint8_t> Worker::contents(std::size_t index) const {
  const Region& region = regions_.at(index);
  return arena_.of(region).subspan(region.before, region.bytes);
}

void Worker::pause() {
  child_.signal(SIGSTOP);
  is_paused_ = true;
}

Finished Worker::close() {
  socket_ = {};
  const bool succeeded = child_.finish(options_.limit) == 0;
  return {succeeded, wrapper_output_ + child_.take_output()};
}

Device find_gpu() {
  Device device = Worker({}).device();
  if (device.problem.empty() && device.architecture < kOldestArchitecture) {
    device.problem = fmt::format("the {} is sm_{}, and the labs need sm_{} or later", device.name,
                                 device.architecture, kOldestArchitecture);
  }
  return device;
}

}  // namespace histeq
