// One call of the library, as the tests describe it to caller.cu. All distances are in bytes.
#pragma once

#include <cstdint>

namespace histeq {

enum class Operation : std::uint8_t { gray, colour, deep, batch, clahe };

enum class Manner : std::uint8_t {
  plain,
  timed,      // With nothing else queued: the canvas is not filled first.
  as_a_copy,  // The driver copies the view, with nothing else queued.
  in_a_graph,
  from_host_memory,
  from_null,
  into_a_narrower_view,
  with_a_moved_workspace,
  on_a_part_outside,
};

struct Placement {
  std::uint64_t offset = 0;
  std::uint64_t pitch = 0;
  std::uint64_t stride = 0;
};

struct Call {
  Operation operation = Operation::gray;
  std::uint64_t width = 1;
  std::uint64_t height = 1;
  std::uint64_t frames = 1;
  Placement in = {};
  Placement out = {};
  bool one_canvas = false;  // The input lies in the output's buffer, and not in its own.
  Manner manner = Manner::plain;
  unsigned columns = 8;
  unsigned rows = 8;
  double clip = 2;

  [[nodiscard]] unsigned pixel_bytes() const {
    return operation == Operation::colour ? 3 : operation == Operation::deep ? 2 : 1;
  }
};

}  // namespace histeq
