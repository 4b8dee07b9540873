#include "reference/kinds/kind.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "common/base/errors.hpp"
#include "reference/kinds/parts.hpp"

namespace histeq {

const Kind& find_kind(std::string_view name) {
  using namespace kinds;
  const Case picture{{1920, 1080}, "noise"};
  // clang-format off
  static const std::vector<Kind> all{
      {"gray", "pixels", make_gray, gray_cases, {{640, 360}}, {}, run_gray, "copy", diagnose_gray},
      {"histogram", "pixels", make_histogram, counting_cases, picture, {}, run_histogram, "read", diagnose_histogram},
      {"statistics", "pixels", make_statistics, counting_cases, {{640, 360}}, {}, run_statistics, "read", diagnose_statistics},
      {"cdf", "bins", make_cdf, cdf_cases, {{65536, 1}}, {{256, 1}, {4096, 1}, {65536, 1}}, run_cdf, "launch", diagnose_cdf},
      {"table", "levels", make_table, table_cases, {{256, 1}}, {{256, 1}}, run_table, "launch", diagnose_table},
      {"apply", "pixels", make_apply, mapping_cases, {{640, 360}}, {}, run_apply, "copy", diagnose_apply},
      {"equalize", "pixels", make_equalize, equalize_cases, {{640, 360}}, {}, run_equalize, "copy", diagnose_equalize},
      {"equalize_frames", "frames", make_frames, frames_cases, {{128, 64}, "noise", 0, 0, 12}, {}, run_frames, "duplex", diagnose_frames,
       "benchmarks/peers/cub.cu"},
  };
  // clang-format on
  std::vector<const char*> names;
  for (const Kind& kind : all) {
    if (kind.name == name) return kind;
    names.push_back(kind.name);
  }
  throw InputError("there is no kind of stage '{}'; there are {}", name, fmt::join(names, ", "));
}

std::size_t bytes_moved(const Job& job) {
  std::size_t bytes = 0;
  for (const Buffer& buffer : job.buffers) {
    if (buffer.role != Role::temporary) bytes += buffer.data->size();
  }
  return bytes;
}

}  // namespace histeq
