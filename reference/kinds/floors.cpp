// The floors' jobs: the bytes of a kind, with nothing done to them.
#include <functional>

#include "common/base/errors.hpp"
#include "reference/kinds/parts.hpp"

namespace histeq {
namespace {

// The call of a kind whose last buffer is its output, expecting the input back.
Job unchanged(Job job) {
  job.buffers.back().data = job.buffers.front().data;
  return job;
}

template <auto kInputOf = &Case::pixels>
Job make_copy(const Case& input) {
  using namespace kinds;
  const SharedBytes bytes = std::invoke(kInputOf, input);
  return unchanged({{{"pixels", Role::input, bytes}, {"out", Role::output, {}}},
                    {{{buffer(0), number(bytes->size()), buffer(1)}}}});
}

Job make_read(const Case& input) {
  Job job = make_copy(input);
  job.buffers.back() = {"out", Role::temporary, share(Bytes(1))};
  return job;
}

Job make_duplex(const Case& input) { return unchanged(find_kind("equalize_frames").make(input)); }

constexpr std::array<Floor, 7> kFloors{
    {{"launch", "launch", "equalize", make_read},
     {"read", "read", "equalize", make_read},
     {"copy", "copy", "equalize", make_copy<>},
     {"copy_batch", "copy", "equalize", make_copy<kinds::frames_of>},
     {"copy_colour", "copy", "equalize", make_copy<kinds::colours_of>},
     {"copy_deep", "copy", "equalize", make_copy<kinds::deep_pixels_of>},
     {"duplex", "duplex", "equalize_frames", make_duplex}}};

}  // namespace

const Floor& find_floor(std::string_view name) {
  for (const Floor& floor : kFloors) {
    if (floor.name == name) return floor;
  }
  throw KitError("there is no floor '{}'", name);
}

}  // namespace histeq
