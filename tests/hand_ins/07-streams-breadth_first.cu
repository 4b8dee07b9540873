// 07/streams. Must pass: all uploads are queued, then all kernels, then all downloads.
//
// status: passed
#include <histeq/lab.cuh>
#include <vector>

struct Lane {
  histeq::DeviceBytes in, result, work;
  histeq::Stream stream;
};

struct Pipeline {
  histeq::Pin frames, out;
  std::vector<Lane> lanes;
  Pipeline(const std::uint8_t* from, std::uint8_t* to, std::size_t size, unsigned count)
      : frames(histeq::pin(from, size * count)), out(histeq::pin(to, size * count)) {
    for (unsigned f = 0; f < count; ++f) {
      lanes.push_back({histeq::device_bytes(size), histeq::device_bytes(size),
                       histeq::device_bytes(histeq::Equalizer::kWorkspaceBytes),
                       histeq::new_stream()});
    }
  }
};

void equalize_frames(const std::uint8_t* frames, std::size_t size, unsigned count,
                     std::uint8_t* out, histeq::Equalizer equalizer, histeq::Launch launch) {
  auto& lanes = histeq::keep<Pipeline>(launch, frames, out, size, count).lanes;
  for (unsigned f = 0; f < count; ++f) {
    HISTEQ_CHECK(cudaMemcpyAsync(lanes[f].in.get(), frames + f * size, size, cudaMemcpyHostToDevice,
                                 lanes[f].stream.get()));
  }
  for (unsigned f = 0; f < count; ++f) {
    equalizer(lanes[f].in.get(), size, lanes[f].result.get(), lanes[f].work.get(),
              lanes[f].stream.get());
  }
  for (unsigned f = 0; f < count; ++f) {
    HISTEQ_CHECK(cudaMemcpyAsync(out + f * size, lanes[f].result.get(), size,
                                 cudaMemcpyDeviceToHost, lanes[f].stream.get()));
  }
  HISTEQ_CHECK(cudaDeviceSynchronize());
}
