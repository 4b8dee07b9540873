// The design of the 2019 course report, in its four steps: count, probability, cumulative sum and
// mapping. The probabilities stay numerators over one denominator until they are summed, so that
// the output equals the reference's and can be verified.
#include <histeq/lab.cuh>

using histeq::kLevels;

namespace {

constexpr unsigned kBlockWidth = 16;

struct Workspace {
  std::uint32_t bins[kLevels];
  std::uint32_t numerators[kLevels];
  std::uint32_t denominator;
  std::uint8_t levels[kLevels];
};

struct Frame {
  unsigned width;
  unsigned height;

  // Whether this thread has a pixel, and which.
  __device__ bool locate(std::size_t& index) const {
    const unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
    const unsigned y = blockIdx.y * blockDim.y + threadIdx.y;
    index = std::size_t{y} * width + x;
    return x < width && y < height;
  }
};

__global__ void count(const std::uint8_t* pixels, Frame frame, Workspace* work) {
  __shared__ std::uint32_t bins[kLevels];
  const unsigned rank = threadIdx.y * blockDim.x + threadIdx.x;
  const unsigned threads = blockDim.x * blockDim.y;
  for (unsigned level = rank; level < kLevels; level += threads) bins[level] = 0;
  __syncthreads();
  if (std::size_t i = 0; frame.locate(i)) atomicAdd(&bins[pixels[i]], 1);
  __syncthreads();
  for (unsigned level = rank; level < kLevels; level += threads)
    atomicAdd(&work->bins[level], bins[level]);
}

// The darkest level that occurs is left out: it becomes 0 whatever its share.
__global__ void probability(std::uint32_t pixels, Workspace* work) {
  __shared__ unsigned darkest;
  const unsigned level = threadIdx.x;
  const std::uint32_t mine = work->bins[level];
  if (level == 0) darkest = kLevels;
  __syncthreads();
  if (mine > 0) atomicMin(&darkest, level);
  __syncthreads();
  work->numerators[level] = level == darkest ? 0 : mine;
  if (level == darkest) work->denominator = pixels - mine;
}

__global__ void cumulative_sum(Workspace* work) {
  __shared__ std::uint32_t sums[2][kLevels];
  const unsigned level = threadIdx.x;
  std::uint32_t sum = work->numerators[level];
  for (unsigned step = 1, side = 0; step < kLevels; step *= 2, side ^= 1) {
    sums[side][level] = sum;
    __syncthreads();
    if (level >= step) sum += sums[side][level - step];
  }
  const auto whole = static_cast<float>(work->denominator);
  work->levels[level] =
      whole == 0 ? level : __float2uint_rn(static_cast<float>(sum) * (255.0f / whole));
}

__global__ void mapping(const std::uint8_t* pixels, Frame frame, const Workspace* work,
                        std::uint8_t* out) {
  if (std::size_t i = 0; frame.locate(i)) out[i] = work->levels[pixels[i]];
}

void queue_steps(const std::uint8_t* pixels, Frame frame, std::uint8_t* out,
                 const histeq::Launch& launch) {
  auto* work = static_cast<Workspace*>(launch.scratch);
  const dim3 block(kBlockWidth, launch.block_size / kBlockWidth);
  const dim3 grid(histeq::blocks_for(frame.width, block.x),
                  histeq::blocks_for(frame.height, block.y));
  HISTEQ_CHECK(cudaMemsetAsync(work->bins, 0, sizeof(work->bins), launch.stream));
  count<<<grid, block, 0, launch.stream>>>(pixels, frame, work);
  probability<<<1, kLevels, 0, launch.stream>>>(frame.width * frame.height, work);
  cumulative_sum<<<1, kLevels, 0, launch.stream>>>(work);
  mapping<<<grid, block, 0, launch.stream>>>(pixels, frame, work, out);
  HISTEQ_CHECK(cudaGetLastError());
}

struct DeviceImages {
  explicit DeviceImages(std::size_t bytes)
      : before(histeq::device_bytes(bytes)), after(histeq::device_bytes(bytes)) {}
  histeq::DeviceBytes before;
  histeq::DeviceBytes after;
};

}  // namespace

// With `on_host`, both images are in pageable host memory, and the call includes the two copies.
void design_2019(const std::uint8_t* pixels, unsigned width, unsigned height, std::uint8_t* out,
                 bool on_host, histeq::Launch launch) {
  if (!on_host) {
    queue_steps(pixels, {width, height}, out, launch);
    return;
  }
  const std::size_t bytes = std::size_t{width} * height;
  const auto& device = histeq::keep<DeviceImages>(launch, bytes);
  HISTEQ_CHECK(
      cudaMemcpyAsync(device.before.get(), pixels, bytes, cudaMemcpyHostToDevice, launch.stream));
  queue_steps(device.before.get(), {width, height}, device.after.get(), launch);
  HISTEQ_CHECK(
      cudaMemcpyAsync(out, device.after.get(), bytes, cudaMemcpyDeviceToHost, launch.stream));
  HISTEQ_CHECK(cudaStreamSynchronize(launch.stream));
}

// The lab header does not declare this function, so its entry has to come after it.
#define HISTEQ_FUNCTION design_2019
#include <histeq/entry.cuh>
