// 07/reuse. The destructor gives pinned memory to cudaFree, which refuses it, and nothing checks.
//
// status: cuda_error
// says: cudaFree fails with cudaErrorInvalidValue
// says: | ~Buffers()
// says: cudaFreeHost releases it
#include <cstring>
#include <histeq/lab.cuh>

struct Buffers {
  explicit Buffers(std::size_t size)
      : before(histeq::device_bytes(size)), after(histeq::device_bytes(size)) {
    cudaMallocHost(&staging, size);
  }
  ~Buffers() { cudaFree(staging); }

  histeq::DeviceBytes before, after;
  histeq::DeviceBytes workspace = histeq::device_bytes(histeq::Equalizer::kWorkspaceBytes);
  void* staging = nullptr;
};

void equalize_frames(const std::uint8_t* frames, std::size_t size, unsigned count,
                     std::uint8_t* out, histeq::Equalizer equalizer, histeq::Launch launch) {
  const auto& kept = histeq::keep<Buffers>(launch, size);
  for (std::size_t at = 0; at < size * count; at += size) {
    std::memcpy(kept.staging, frames + at, size);
    cudaMemcpy(kept.before.get(), kept.staging, size, cudaMemcpyHostToDevice);
    equalizer(kept.before.get(), size, kept.after.get(), kept.workspace.get(), launch.stream);
    cudaMemcpy(out + at, kept.after.get(), size, cudaMemcpyDeviceToHost);
  }
}
