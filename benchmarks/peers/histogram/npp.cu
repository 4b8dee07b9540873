// NPP's histogram. It is measured only where NPP is installed.
// Links: nppist nppc
#if __has_include(<nppi_statistics_functions.h>)
#include <nppi_statistics_functions.h>

#include <histeq/lab.cuh>
#include <stdexcept>

inline void check_npp(NppStatus status) {
  if (status < NPP_SUCCESS) throw std::runtime_error("NPP refused the call");
}

// All that can be done ahead of the timed calls.
struct Prepared {
  Prepared(std::size_t count, cudaStream_t stream) {
    cudaDeviceProp device{};
    HISTEQ_CHECK(cudaGetDeviceProperties(&device, 0));
    context.hStream = stream;
    context.nMultiProcessorCount = device.multiProcessorCount;
    context.nMaxThreadsPerMultiProcessor = device.maxThreadsPerMultiProcessor;
    context.nMaxThreadsPerBlock = device.maxThreadsPerBlock;
    context.nSharedMemPerBlock = device.sharedMemPerBlock;
    context.nCudaDevAttrComputeCapabilityMajor = device.major;
    context.nCudaDevAttrComputeCapabilityMinor = device.minor;

    // NPP wants rows. This is the squarest image of `count` pixels with aligned rows, if any has
    // them.
    size = {static_cast<int>(count), 1};
    for (std::size_t rows = 2; rows * rows <= count; ++rows) {
      if (count % rows == 0 && (count / rows % 16 == 0 || count % 16 != 0))
        size = {static_cast<int>(count / rows), static_cast<int>(rows)};
    }
    std::size_t bytes = 0;
    check_npp(nppiHistogramEvenGetBufferSize_8u_C1R_Ctx(size, 257, &bytes, context));
    buffer = histeq::device_bytes(bytes);
  }

  NppStreamContext context{};
  NppiSize size{};
  histeq::DeviceBytes buffer;
};

void peer(const std::uint8_t* pixels, std::size_t count, std::uint32_t* bins,
          histeq::Launch launch) {
  const auto& npp = histeq::keep<Prepared>(launch, count, launch.stream);
  check_npp(nppiHistogramEven_8u_C1R_Ctx(pixels, npp.size.width, npp.size,
                                         reinterpret_cast<Npp32s*>(bins), 257, 0, 256,
                                         npp.buffer.get(), npp.context));
}

// Under a name of its own, so that this file is no stage's answer.
#define HISTEQ_FUNCTION peer
#include <histeq/entry.cuh>
#elif defined(__NVCC__)
#error NPP is not installed
#endif
