/// @file
/// Histogram equalization on the GPU.
///
/// Every function queues its work on `stream` and returns. None allocates or waits, so all can be
/// captured in a graph. `in` and `out` have the same size, of at most 2^31 - 1 pixels, and are
/// either the very same view or share no byte. An empty view is left alone.
///
/// A call that breaks these rules throws std::invalid_argument, and queues nothing. A failure of
/// CUDA throws histeq::CudaError.
#pragma once

#include <cuda_runtime_api.h>

#include <memory>
#include <string>

#include "view.hpp"

#pragma GCC visibility push(default)
namespace histeq {

/// A CUDA call failed.
class CudaError : public std::runtime_error {
 public:
  /// `message` is what what() gives.
  CudaError(cudaError_t code, const std::string& message)
      : std::runtime_error(message), code_(code) {}

  /// What the call returned.
  [[nodiscard]] cudaError_t code() const { return code_; }

 private:
  cudaError_t code_;
};

/// The device memory that calls work in. It serves any number of calls of any kind and size, one
/// after another. Calls that may run at the same time need one each.
class Workspace {
 public:
  /// Allocates on the current device, and waits until the memory is ready. @throws CudaError.
  Workspace();
  /// Takes the memory, and leaves `other` unusable.
  Workspace(Workspace&& other) noexcept;
  /// Frees its own memory, takes that of `other`, and leaves `other` unusable.
  Workspace& operator=(Workspace&& other) noexcept;
  /// Frees the memory, as cudaFree does.
  ~Workspace();

  /// @cond
  struct State;
  [[nodiscard]] const State* state() const { return state_.get(); }
  /// @endcond

 private:
  std::unique_ptr<State> state_;
};

/// Equalizes 8-bit gray, to the same bytes as `cv::equalizeHist`.
void equalize(View<const std::uint8_t> in, View<std::uint8_t> out, Workspace& workspace,
              cudaStream_t stream = nullptr);

/// Equalizes the Y of YCrCb, and keeps Cr and Cb.
void equalize(View<const Rgb> in, View<Rgb> out, Workspace& workspace,
              cudaStream_t stream = nullptr);

/// Equalizes 16-bit gray over all 65,536 levels.
void equalize(View<const std::uint16_t> in, View<std::uint16_t> out, Workspace& workspace,
              cudaStream_t stream = nullptr);

/// Equalizes each 8-bit gray frame by its own histogram. The limit on pixels is for one frame.
void equalize(Batch<const std::uint8_t> in, Batch<std::uint8_t> out, Workspace& workspace,
              cudaStream_t stream = nullptr);

/// How clahe() works.
struct ClaheOptions {
  double clip = 2;       ///< Bins are cut at this many times an even histogram's. 0 cuts nothing.
  unsigned columns = 8;  ///< Tiles across, from 1 to 256.
  unsigned rows = 8;     ///< Tiles down, from 1 to 256.
};

/// Contrast-limited adaptive equalization of 8-bit gray, to the same bytes as `cv::CLAHE`.
void clahe(View<const std::uint8_t> in, View<std::uint8_t> out, const ClaheOptions& options,
           Workspace& workspace, cudaStream_t stream = nullptr);

}  // namespace histeq
#pragma GCC visibility pop
