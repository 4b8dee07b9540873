#include "common/kind/trips.hpp"

#include <map>

#include "common/base/kit.hpp"
#include "common/kind/jobs.hpp"

namespace histeq {
namespace {

using kinds::buffer;
using kinds::number;

class Trip {
 public:
  explicit Trip(Memory memory)
      : up_{{number(0), number(memory == Memory::pinned ? 1 : 0), number(0)}}, down_(up_) {
    down_.arguments[0] = number(1);
  }

  // These two return the index of a buffer, which for an upload is the one on the device.
  std::size_t add(Buffer added, Role role, bool on_host = false) {
    added.role = role;
    added.on_host = on_host;
    job_.buffers.push_back(std::move(added));
    return job_.buffers.size() - 1;
  }

  std::size_t upload(const Buffer& original) {
    const std::size_t host = add(original, Role::input, true);
    const std::size_t device = add(original, Role::temporary);
    copy(up_, host, device);
    return device;
  }

  void download(std::size_t device) {
    copy(down_, add(job_.buffers[device], Role::output, true), device);
  }

  Job finish(std::vector<Step> between, unsigned download_stream) {
    down_.stream = download_stream;
    job_.steps = std::move(between);
    job_.steps.insert(job_.steps.begin(), up_);
    job_.steps.push_back(down_);
    return std::move(job_);
  }

 private:
  void copy(Step& step, std::size_t host, std::size_t device) const {
    ++step.arguments[2].value;
    step.arguments.insert(step.arguments.end(),
                          {buffer(host), buffer(device), number(job_.buffers[host].data->size())});
  }

  Job job_;
  Step up_, down_;
};

}  // namespace

Program transfer_program() { return {"", kit::home() / "benchmarks/floors/transfer.cu"}; }

Job round_trip(std::span<const Job> links, std::size_t results, Memory memory) {
  Trip trip(memory);
  std::map<SharedBytes, std::size_t> on_device;
  std::vector<Step> steps;
  for (const Job& link : links) {
    for (const Buffer& own : link.buffers) {
      if (on_device.contains(own.data)) continue;
      on_device[own.data] =
          own.role == Role::input ? trip.upload(own) : trip.add(own, Role::temporary);
    }
    for (Argument& argument : steps.emplace_back(link.steps.front()).arguments) {
      if (argument.type == Argument::Type::buffer)
        argument.value = on_device.at(link.buffers[argument.value].data);
    }
  }
  for (const Job& link : links.last(results)) trip.download(on_device.at(link.buffers.back().data));
  return trip.finish(std::move(steps), 0);
}

Job transfers_alone(const Job& job, bool at_once) {
  Trip trip(Memory::pinned);
  trip.upload(job.buffers.front());
  trip.download(trip.add(job.buffers.back(), Role::input));
  return trip.finish({}, at_once ? 1 : 0);
}

}  // namespace histeq
