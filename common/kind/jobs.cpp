#include "common/kind/jobs.hpp"

#include <algorithm>

#include "common/base/parallel.hpp"

namespace histeq::kinds {

Job solved(Job job, void (*run_reference)(const Job&, Bytes&)) {
  Bytes answer;
  run_reference(job, answer);
  job.buffers.back().data = share(std::move(answer));
  return job;
}

std::string no_single_cause(std::string_view rules) {
  return "The answer's shape points to no single cause. These rules are easy to miss: " +
         std::string(rules);
}

std::vector<Case> photographs(std::initializer_list<Size> sizes) {
  std::vector<Case> cases;
  for (const Size size : sizes) cases.push_back({size, "photo"});
  return cases;
}

std::vector<Case> picture_shapes() { return {{{800, 534}}, {{1920, 1080}}, {kHeadlineSize}}; }

std::uint8_t* room_for_answer(const Job& job, Bytes& out) {
  out.resize(job.buffers.back().data->size());
  return out.data();
}

unsigned tuned_threads() {
  static const unsigned count = usable_cores();
  return count;
}

std::string unwritten(Actual expected, Actual actual, std::uint8_t poison) {
  std::size_t first = actual.size();
  std::size_t last = 0;
  for (std::size_t i = 0; i < actual.size(); ++i) {
    if (actual[i] == expected[i]) continue;
    if (actual[i] != poison) return "";
    first = std::min(first, i);
    last = i;
  }
  const auto untouched = [&](Actual part) {
    return std::ranges::count(part, poison) == std::ssize(part);
  };
  if (untouched(actual)) return "Nothing was written to the output.";
  if (untouched(actual.subspan(first)))
    return "The tail was dropped: the last items were never written.";
  if (untouched(actual.first(last + 1)))
    return "The head was dropped: the first items were never written.";
  return "Some items were never written: the threads' indices leave gaps.";
}

}  // namespace histeq::kinds
