/// @file
/// The chain of operators in OpenCV, where that is installed.
#pragma once

#include <optional>

#include "reference/edges/kinds.hpp"

namespace histeq {

/// The operators of kChainKinds on one image. Each keeps its output's memory from run to run.
class OpenCvChain {
 public:
  virtual ~OpenCvChain() = default;
  /// Runs the operator with that index, on what those before it last gave.
  virtual void run(std::size_t link) = 0;
  /// Runs them all.
  virtual void run_all() = 0;
  /// What an operator last gave, laid out as its stage would.
  [[nodiscard]] virtual Bytes output(std::size_t link) const = 0;
};

/// Whether the kit was built with OpenCV.
bool has_opencv();

/// OpenCV on all cores, for rows of R, G, B that must outlive it. @throws KitError.
std::unique_ptr<OpenCvChain> open_opencv(Size size, const Bytes& rgb, Search search);

/// Prepares to time one link of `chain`, or all. Every output but the circles, which OpenCV
/// finds by a rule of its own, is compared with the reference's. @throws InputError if one differs.
Repeatable time_opencv(Size size, const std::vector<Job>& chain, std::optional<std::size_t> link);

/// The one symbol of the module.
extern "C" OpenCvChain* histeq_opencv(Size size, const std::uint8_t* rgb, Search search,
                                      unsigned threads);

}  // namespace histeq
