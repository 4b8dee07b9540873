// The table behind a texture object. It is the same cache as the read-only path, reached through a
// unit that could also filter and clamp; a plain lookup pays for that and gains nothing.
#include <histeq/lab.cuh>

class TableTexture {
 public:
  explicit TableTexture(const std::uint8_t* levels) {
    cudaResourceDesc memory{};
    memory.resType = cudaResourceTypeLinear;
    memory.res.linear.devPtr = const_cast<std::uint8_t*>(levels);
    memory.res.linear.desc = cudaCreateChannelDesc<std::uint8_t>();
    memory.res.linear.sizeInBytes = histeq::kLevels;
    cudaTextureDesc reading{};
    reading.readMode = cudaReadModeElementType;
    HISTEQ_CHECK(cudaCreateTextureObject(&texture_, &memory, &reading, nullptr));
  }
  TableTexture(const TableTexture&) = delete;
  TableTexture& operator=(const TableTexture&) = delete;
  ~TableTexture() { cudaDestroyTextureObject(texture_); }

  cudaTextureObject_t handle() const { return texture_; }

 private:
  cudaTextureObject_t texture_ = 0;
};

__global__ void look_up(const std::uint8_t* __restrict__ pixels, std::size_t count,
                        cudaTextureObject_t levels, std::uint8_t* __restrict__ out) {
  const std::size_t thread = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const std::size_t stride = std::size_t{gridDim.x} * blockDim.x;
  for (std::size_t i = thread; i < count; i += stride)
    out[i] = tex1Dfetch<std::uint8_t>(levels, pixels[i]);
}

void apply(const std::uint8_t* pixels, std::size_t count, const std::uint8_t* levels,
           std::uint8_t* out, histeq::Launch launch) {
  // Kept, because the texture must outlive a kernel that may not have started when we return.
  const TableTexture& texture = histeq::keep<TableTexture>(launch, levels);
  const unsigned blocks = histeq::resident_grid(look_up, count, launch);
  look_up<<<blocks, launch.block_size, 0, launch.stream>>>(pixels, count, texture.handle(), out);
  HISTEQ_CHECK(cudaGetLastError());
}
