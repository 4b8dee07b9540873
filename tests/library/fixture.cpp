#include "tests/library/fixture.hpp"

#include "reference/clahe.hpp"
#include "reference/kinds/parts.hpp"

namespace histeq {
namespace {

unsigned pixel_bytes(const Call& call) {
  return call.operation == Operation::colour ? 3 : call.operation == Operation::deep ? 2 : 1;
}

std::size_t end_of(const Call& call, const Placement& view) {
  return view.offset + (call.frames - 1) * view.stride + (call.height - 1) * view.pitch +
         call.width * pixel_bytes(call);
}

void paint(Bytes& canvas, const Call& call, const Placement& view, const Bytes& pixels) {
  const std::size_t row_bytes = call.width * pixel_bytes(call);
  for (std::size_t row = 0; row < call.frames * call.height; ++row) {
    const std::size_t at =
        view.offset + row / call.height * view.stride + row % call.height * view.pitch;
    std::copy_n(&pixels.at(row * row_bytes), row_bytes, &canvas.at(at));
  }
}

Bytes backdrop(std::size_t bytes, std::uint32_t seed) {
  return make_scene("noise", {static_cast<unsigned>(bytes), 1}, seed);
}

}  // namespace

Call placed(Call call, unsigned in_x, unsigned out_x, unsigned spare) {
  const std::size_t bytes = pixel_bytes(call);
  const std::size_t pitch = (call.width + spare) * bytes;
  call.in = {in_x * bytes, pitch, pitch * call.height};
  call.out = {out_x * bytes, pitch, pitch * call.height};
  return call;
}

Bytes content_for(const Call& call, const std::string& scene, std::uint32_t seed) {
  const Case input{.size = {static_cast<unsigned>(call.width), static_cast<unsigned>(call.height)},
                   .scene = scene,
                   .repeat = static_cast<unsigned>(call.frames),
                   .seed = seed};
  return *(call.operation == Operation::colour ? kinds::colours_of
           : call.operation == Operation::deep ? kinds::deep_pixels_of
                                               : kinds::frames_of)(input);
}

Bytes answer_for(const Call& call, const Bytes& pixels) {
  if (call.operation == Operation::clahe)
    return reference::clahe(pixels, call.width, call.height, {call.clip, call.columns, call.rows});
  const Kind& kind = find_kind(call.operation == Operation::colour ? "equalize_colour"
                               : call.operation == Operation::deep ? "equalize_deep"
                                                                   : "equalize_batch");
  Bytes answer;
  kind.run_reference(
      {{{.data = share(pixels)}}, {{{kinds::buffer(0), kinds::number(call.width * call.height)}}}},
      answer);
  return answer;
}

void Library::SetUp() {
  const Machine machine = GetParam() == Backend::gpu ? Machine::best() : Machine{};
  if (machine.backend != GetParam()) GTEST_SKIP() << "no GPU: " << machine.gpu.problem;
  module_ = compile_own(kit::root() / "tests/library/caller.cu", "", machine.target);
  worker_ = std::make_unique<Worker>(WorkerOptions{machine.backend, Seconds(120)});
}

Outcome Library::run(const Call& call, Bytes source, Bytes before, Bytes after) {
  using kinds::buffer;
  Step step{{buffer(0), buffer(1), buffer(2), kinds::number(before.size())}, module_};
  for (const std::uint64_t word : from_bytes<std::uint64_t>(to_bytes(std::array{call})))
    step.arguments.push_back(kinds::number(word));
  const Job job{{{"source", Role::input, share(std::move(source))},
                 {"before", Role::input, share(std::move(before))},
                 {"canvas", Role::output, share(std::move(after))}},
                {step}};
  return worker_->call(job, {.new_session = !std::exchange(has_workspace_, true)});
}

// Each buffer ends where its view does, so that the simulator sees a read past that.
std::string Library::gives(const Call& call, const Bytes& pixels, const Bytes& answer) {
  Bytes source = backdrop(end_of(call, call.in), 1);
  Bytes before = backdrop(std::max(end_of(call, call.out), call.one_canvas ? source.size() : 0), 2);
  paint(call.one_canvas ? before : source, call, call.in, pixels);
  Bytes after = before;
  paint(after, call, call.out, answer);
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
  return run(call, small, small, small).reply.message;
}

INSTANTIATE_TEST_SUITE_P(, Library, testing::Values(Backend::simulator, Backend::gpu),
                         [](const auto& test) {
                           return test.param == Backend::gpu ? "gpu" : "simulator";
                         });

}  // namespace histeq
