#include "tests/library/fixture.hpp"

namespace histeq {
namespace {

Bytes backdrop(std::size_t bytes, std::uint32_t seed) {
  return make_scene("noise", {static_cast<unsigned>(bytes), 1}, seed);
}

}  // namespace

void Library::SetUp() {
  const Machine machine = GetParam() == Backend::gpu ? Machine::best() : Machine{};
  if (machine.backend != GetParam()) GTEST_SKIP() << "no GPU: " << machine.gpu.problem;
  module_ = compile_own(kit::root() / "tests/library/caller.cu", "", machine.target);
  worker_ = std::make_unique<Worker>(WorkerOptions{machine.backend, Seconds(120)});
}

Outcome Library::run(const Call& call, Bytes source, Bytes before, Bytes after) {
  const Job job = job_for(call, module_, std::move(source), std::move(before), std::move(after));
  return worker_->call(job, {.new_session = !std::exchange(has_workspace_, true)});
}

// Each buffer ends where its view does, so that the simulator sees a read past that.
std::string Library::gives(const Call& call, const Bytes& pixels, const Bytes& answer) {
  Bytes source = backdrop(end_of(call, call.in), 1);
  Bytes before = backdrop(std::max(end_of(call, call.out), call.one_canvas ? source.size() : 0), 2);
  Bytes& holder = call.one_canvas ? before : source;
  holder = painted(std::move(holder), call, call.in, pixels);
  Bytes after = painted(before, call, call.out, answer);
  const Outcome outcome = run(call, std::move(source), std::move(before), std::move(after));
  counts = outcome.reply.observations.total;
  if (outcome.clean()) return "right";
  return fmt::format("operation {}, {} of {}x{}, from {} by {} to {} by {}: {} {}",
                     static_cast<int>(call.operation), call.frames, call.width, call.height,
                     call.in.offset, call.in.pitch, call.out.offset, call.out.pitch,
                     outcome.describe(), outcome.mismatch ? outcome.mismatch->description : "");
}

std::string Library::matches_the_cpu(const Call& call, const std::string& scene) {
  const Bytes pixels = content_for(call, scene);
  return gives(call, pixels, answer_for(call, pixels));
}

std::string Library::refusal_of(const Call& call) {
  const Bytes small(4096);
  return run(call, small, small, small).describe();
}

INSTANTIATE_TEST_SUITE_P(, Library, testing::Values(Backend::simulator, Backend::gpu),
                         [](const auto& test) {
                           return test.param == Backend::gpu ? "gpu" : "simulator";
                         });

}  // namespace histeq
