/// @file
/// The functions that the case studies' kinds are made of. Each is documented at its field of Kind.
#pragma once

#include "reference/case_studies/edges.hpp"
#include "reference/case_studies/kinds.hpp"
#include "reference/kinds/parts.hpp"

/// @cond
namespace histeq::kinds {

inline unsigned argument_of(const Job& job, std::size_t index) {
  return static_cast<unsigned>(job.steps[0].arguments[index].value);
}

// In lab 10, the first buffer is an image.
inline Size size_of(const Job& job) {
  const std::size_t width = job.buffers[0].pitch;
  return {static_cast<unsigned>(width), static_cast<unsigned>(input_of(job).size() / width)};
}

inline reference::Plane plane_of(const Job& job, std::size_t index = 0) {
  return {input_of(job, index), size_of(job)};
}

Job make_blur(const Case& input);
Job make_canny(const Case& input);
Job make_lines(const Case& input);
Job make_circles(const Case& input);
Job make_composite(const Case& input);

void run_blur(const Job& job, Bytes& out);
void run_canny(const Job& job, Bytes& out);
void run_lines(const Job& job, Bytes& out);
void run_circles(const Job& job, Bytes& out);
void run_composite(const Job& job, Bytes& out);
void run_composite_on_all_cores(const Job& job, Bytes& out);

std::string diagnose_blur(const Job& job, Actual actual, std::uint8_t poison);
std::string diagnose_canny(const Job& job, Actual actual, std::uint8_t poison);
std::string diagnose_lines(const Job& job, Actual actual, std::uint8_t poison);
std::string diagnose_circles(const Job& job, Actual actual, std::uint8_t poison);
std::string diagnose_composite(const Job& job, Actual actual, std::uint8_t poison);

}  // namespace histeq::kinds
/// @endcond
