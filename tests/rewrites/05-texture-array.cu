// The table in a CUDA array, read at normalized coordinates as normalized floats.
#include <histeq/lab.cuh>

__global__ void look_up(const std::uint8_t* pixels, std::size_t count, cudaTextureObject_t table,
                        std::uint8_t* out) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < count)
    out[i] =
        __float2int_rn(255 * tex1D<float>(table, (static_cast<float>(pixels[i]) + 0.5f) / 256));
}

void apply(const std::uint8_t* pixels, std::size_t count, const std::uint8_t* levels,
           std::uint8_t* out, histeq::Launch launch) {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<unsigned char>();
  cudaResourceDesc memory{};
  memory.resType = cudaResourceTypeArray;
  cudaArray_t& array = memory.res.array.array;
  HISTEQ_CHECK(cudaMallocArray(&array, &format, 256));
  HISTEQ_CHECK(cudaMemcpy2DToArray(array, 0, 0, levels, 256, 256, 1, cudaMemcpyDeviceToDevice));
  cudaTextureDesc reading{};
  reading.readMode = cudaReadModeNormalizedFloat;
  reading.normalizedCoords = 1;
  cudaTextureObject_t texture = 0;
  HISTEQ_CHECK(cudaCreateTextureObject(&texture, &memory, &reading, nullptr));
  look_up<<<histeq::blocks_for(count, launch.block_size), launch.block_size, 0, launch.stream>>>(
      pixels, count, texture, out);
  cudaStreamSynchronize(launch.stream);
  cudaDestroyTextureObject(texture);
  cudaFreeArray(array);
}
