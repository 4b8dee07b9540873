// One frame's trip through a new process, a phase at a time. Each phase is an NVTX range, and is
// printed as a line of its name and its wall-clock microseconds.
#include <cstdio>
#include <cstring>
#include <histeq/lab.cuh>

#include "../common/worker/wall_clock.hpp"

template <class Work>
static void phase(const char* name, int repeats, Work work) {
  for (int i = 0; i < repeats; ++i) {
    std::printf("%s %f\n", name, histeq::wall_microseconds(name, [&] {
                  work();
                  HISTEQ_CHECK(cudaDeviceSynchronize());
                }));
  }
}

void equalize_frames(const std::uint8_t* frames, std::size_t frame_pixels, unsigned /*frame_count*/,
                     std::uint8_t* out, histeq::Equalizer equalizer, histeq::Launch launch) {
  constexpr int kRepeats = 7;
  const std::size_t bytes = frame_pixels;
  const auto allocate = [&] { return histeq::device_bytes(bytes); };
  const auto allocate_workspace = [] {
    return histeq::device_bytes(histeq::Equalizer::kWorkspaceBytes);
  };
  const histeq::DeviceBytes before = allocate();
  const histeq::DeviceBytes after = allocate();
  const histeq::DeviceBytes workspace = allocate_workspace();
  const histeq::PinnedBytes staging = histeq::pinned_bytes(bytes);
  const auto upload = [&](const void* from) {
    HISTEQ_CHECK(cudaMemcpy(before.get(), from, bytes, cudaMemcpyHostToDevice));
  };
  const auto download = [&](void* to) {
    HISTEQ_CHECK(cudaMemcpy(to, after.get(), bytes, cudaMemcpyDeviceToHost));
  };
  const auto kernels = [&] {
    equalizer(before.get(), bytes, after.get(), workspace.get(), launch.stream);
  };

  phase("upload_pageable", kRepeats, [&] { upload(frames); });
  phase("first_launch", 1, kernels);
  phase("kernels", kRepeats, kernels);
  phase("download_pageable", kRepeats, [&] { download(out); });
  phase("allocation", kRepeats,
        [&] { const histeq::DeviceBytes all[] = {allocate(), allocate(), allocate_workspace()}; });

  phase("malloc_host", kRepeats, [&] { histeq::pinned_bytes(bytes); });
  phase("copy_to_pinned", kRepeats, [&] { std::memcpy(staging.get(), frames, bytes); });
  phase("upload_pinned", kRepeats, [&] { upload(staging.get()); });
  phase("download_pinned", kRepeats, [&] { download(staging.get()); });

  phase("host_register", kRepeats, [&] { histeq::pin(frames, bytes); });
  const histeq::Pin pins[] = {histeq::pin(frames, bytes), histeq::pin(out, bytes)};
  phase("upload_registered", kRepeats, [&] { upload(frames); });
  kernels();
  phase("download_registered", kRepeats, [&] { download(out); });
}
