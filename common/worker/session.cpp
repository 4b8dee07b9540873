#include "common/worker/session.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>

#include "common/base/usage.hpp"
#include "common/worker/backend.hpp"
#include "common/worker/wall_clock.hpp"

namespace histeq {
namespace {

constexpr unsigned kStreams = 2;
constexpr std::size_t kSamples = 21;
// Runs this long hardly vary, and 21 of each would take most of a sweep's time.
constexpr double kLongMicroseconds = 2000;
constexpr std::size_t kLongSamples = 5;

// While this lives, the code that runs is a stage's.
struct StagesTurn {
  StagesTurn() { backend::set_stages_turn(true); }
  StagesTurn(const StagesTurn&) = delete;
  StagesTurn& operator=(const StagesTurn&) = delete;
  ~StagesTurn() { backend::set_stages_turn(false); }
};

// Modules stay loaded, so asking again costs a lookup.
template <class Function>
Function load(const std::string& module, const char* symbol) {
  const StagesTurn turn;
  void* handle = dlopen(module.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* address = handle != nullptr ? dlsym(handle, symbol) : nullptr;
  if (address == nullptr) throw Unloadable{dlerror()};
  return reinterpret_cast<Function>(address);
}

Entry load_entry(const std::string& module) { return load<Entry>(module, "histeq_entry"); }

void copy(void* to, const void* from, const Region& region) {
  if (region.on_host) {
    std::memcpy(to, from, region.total());
  } else {
    HISTEQ_CHECK(cudaMemcpy(to, from, region.total(), cudaMemcpyDefault));
  }
}

}  // namespace

Session::Session(unsigned multiprocessors, const Arena& arena)
    : multiprocessors_(multiprocessors), arena_(arena) {
  for (unsigned i = 0; i < kStreams; ++i) streams_.push_back(new_stream());
  own_threads_ = usage_of(getpid()).threads;
}

void Session::set_up(Request request) {
  if (request.options.new_session) forget_kept();
  if (request.regions != request_.regions) allocate(request.regions);
  request_ = std::move(request);
  if (request_.options.new_session) begin_session();
  bind_steps();
  prepare();
  for (std::size_t i = 0; i < allocations_.size(); ++i) {
    const Region& region = request_.regions[i];
    std::uint8_t* data = allocations_[i].data();
    if (region.role == Role::input && request_.upload) copy(data, arena_.of(region).data(), region);
    backend::describe(data + region.before, region.bytes, region.name, region.role);
  }
  HISTEQ_CHECK(cudaDeviceSynchronize());
}

void Session::allocate(const std::vector<Region>& regions) {
  request_.regions.clear();
  allocations_.clear();
  for (const Region& region : regions) {
    allocations_.push_back(region.on_host ? Allocation{{}, Bytes(region.total())}
                                          : Allocation{device_bytes(region.total()), {}});
  }
}

void Session::forget_kept() {
  const StagesTurn turn;
  for (StepState& state : states_) {
    if (state.kept.object != nullptr) state.kept.destroy(state.kept.object);
    state.kept = {};
  }
  cudaGetLastError();
}

void Session::begin_session() {
  std::size_t largest = 0;
  for (const Region& region : request_.regions) largest = std::max(largest, region.bytes);
  const std::size_t bytes =
      (std::size_t{4} << 20) + (std::size_t{multiprocessors_} << 16) + largest;
  states_.resize(request_.steps.size());
  for (StepState& state : states_) {
    if (state.scratch_bytes != bytes) {
      state = {};
      state = {device_bytes(bytes), bytes, {}};
    }
    HISTEQ_CHECK(cudaMemset(state.scratch.get(), 0, bytes));
    backend::describe_scratch(state.scratch.get());
  }
}

void Session::bind_steps() {
  calls_.clear();
  if (request_.journal_bytes != 0) return;
  for (const Step& step : request_.steps) {
    StepState& state = states_.at(calls_.size());
    Call call{load_entry(step.module),
              {},
              {step.block_size, streams_.at(step.stream).get(), state.scratch.get(),
               state.scratch_bytes, multiprocessors_, &state.kept}};
    for (const auto [type, value] : step.arguments) {
      std::uintptr_t word = value;
      if (type == Argument::Type::helper) {
        word = reinterpret_cast<std::uintptr_t>(load_entry(step.helper));
      } else if (type == Argument::Type::buffer) {
        word = reinterpret_cast<std::uintptr_t>(allocations_.at(value).data() +
                                                request_.regions[value].before);
      }
      call.words.push_back(word);
    }
    calls_.push_back(std::move(call));
  }
}

void Session::prepare() {
  for (std::size_t i = 0; i < allocations_.size(); ++i) {
    const Region& region = request_.regions[i];
    if (region.role == Role::input) continue;
    if (region.on_host) {
      std::ranges::fill(allocations_[i].host, request_.options.poison);
    } else {
      HISTEQ_CHECK(cudaMemsetAsync(allocations_[i].data(), request_.options.poison, region.total(),
                                   streams_[0].get()));
    }
  }
}

void Session::run() {
  const StagesTurn turn;
  if (request_.journal_bytes != 0) backend::replay(request_.journal_bytes);
  for (const Call& call : calls_) call.entry(call.words.data(), call.launch);
}

// Host outputs are taken the moment the stage returns, so that a missing wait shows.
void Session::finish() {
  for (std::size_t i = 0; i < allocations_.size(); ++i) {
    const Region& region = request_.regions[i];
    if (region.on_host && region.role == Role::output) {
      copy(arena_.of(region).data(), allocations_[i].data(), region);
    }
  }
  detail::check(cudaGetLastError(), "a launch or a call that was not checked", "", 0);
  detail::check(cudaDeviceSynchronize(), "a kernel", "", 0);
}

void Session::call() {
  run();
  if (!request_.regions.front().on_host) {
    std::vector<cudaStream_t> streams;
    for (const Call& call : calls_) streams.push_back(call.launch.stream);
    backend::expect_work_on(streams);
  }
  finish();
}

double Session::time_once() {
  if (!request_.regions.front().on_host) {
    return load<Stopwatch>(request_.options.stopwatch, "histeq_time")(*this, streams_[0].get(),
                                                                      request_.options.for_marks);
  }
  prepare();
  HISTEQ_CHECK(cudaDeviceSynchronize());
  return wall_microseconds("frames", [&] { run(); });
}

std::vector<double> Session::time() {
  std::vector<double> samples{time_once()};
  samples.reserve(kSamples);
  const auto wanted = [&]() -> std::size_t {
    if (request_.options.runs != 0) return request_.options.runs;
    return std::ranges::min(samples) > kLongMicroseconds ? kLongSamples : kSamples;
  };
  while (samples.size() < wanted()) samples.push_back(time_once());
  finish();
  return samples;
}

double Session::time_for_marks() {
  const double microseconds = time_once();
  finish();
  return microseconds;
}

double Session::repeat(bool is_last) {
  const double microseconds = time_once();
  if (is_last) {
    finish();
    read_back();
  }
  return microseconds;
}

bool Session::has_left_threads() const {
  return !request_.regions.front().on_host && usage_of(getpid()).threads > own_threads_;
}

void Session::read_back() {
  for (std::size_t i = 0; i < allocations_.size(); ++i) {
    const Region& region = request_.regions[i];
    const bool wanted = region.role == Role::input ? request_.options.verify_inputs
                                                   : region.role == Role::output && !region.on_host;
    if (wanted) copy(arena_.of(region).data(), allocations_[i].data(), region);
  }
}

}  // namespace histeq
