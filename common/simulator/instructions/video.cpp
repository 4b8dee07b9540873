// The SIMD video instructions, which treat a word as two or four small integers.
#include <algorithm>

#include "common/simulator/instructions/lanewise.hpp"
#include "common/simulator/instructions/scalar.hpp"

namespace histeq::simulator {
namespace {

enum class VideoOperation : std::uint8_t { add, sub, average, distance, min, max };
constexpr std::array<std::string_view, 6> kVideoOperations{"vadd",     "vsub", "vavrg",
                                                           "vabsdiff", "vmin", "vmax"};

struct Video {
  VideoOperation operation;
  std::uint8_t bits;  // Of a piece.
  bool result_is_signed : 1;
  bool a_is_signed : 1;
  bool b_is_signed : 1;
  bool saturates : 1;
  bool accumulates : 1;

  [[nodiscard]] S32 piece_of(U64 word, unsigned shift, bool is_signed) const {
    const auto top = static_cast<U32>(word >> shift << (32 - bits));
    return is_signed ? static_cast<S32>(top) >> (32 - bits) : static_cast<S32>(top >> (32 - bits));
  }

  [[nodiscard]] S32 exact(S32 a, S32 b) const {
    switch (operation) {
      case VideoOperation::add:
        return a + b;
      case VideoOperation::sub:
        return a - b;
      case VideoOperation::average:  // A half is rounded away from zero.
        return (a + b + (a + b >= 0 ? 1 : 0)) >> 1;
      case VideoOperation::distance:
        return std::abs(a - b);
      case VideoOperation::min:
        return std::min(a, b);
      case VideoOperation::max:
        break;
    }
    return std::max(a, b);
  }
};

void compute_pieces(Warp& warp, const Instruction& instruction, Mask lanes) {
  const auto how = mode_as<Video>(instruction);
  const S32 ones = (1 << how.bits) - 1;
  const S32 least = how.result_is_signed ? -(1 << (how.bits - 1)) : 0;
  for_lanes(lanes, [&](unsigned lane) {
    U32 result = how.accumulates ? static_cast<U32>(warp[instruction.source(2)][lane]) : 0;
    for (unsigned shift = 0; shift < 32; shift += how.bits) {
      S32 value =
          how.exact(how.piece_of(warp[instruction.source(0)][lane], shift, how.a_is_signed),
                    how.piece_of(warp[instruction.source(1)][lane], shift, how.b_is_signed));
      if (how.saturates) value = std::clamp(value, least, least + ones);
      result += how.accumulates ? static_cast<U32>(value) : static_cast<U32>(value & ones) << shift;
    }
    warp[instruction.operands[0]][lane] = result;
  });
}

}  // namespace

void decode_video(Decoding& decoding) {
  const std::string_view name = decoding.opcode.substr(0, decoding.opcode.size() - 1);
  const auto take_sign = [&] {
    return take_scalar(decoding).family == Scalar::Family::signed_integer;
  };
  const Video how{static_cast<VideoOperation>(std::ranges::find(kVideoOperations, name) -
                                              kVideoOperations.begin()),
                  static_cast<U8>(decoding.opcode.ends_with('2') ? 16 : 8),
                  take_sign(),
                  take_sign(),
                  take_sign(),
                  decoding.has("sat"),
                  decoding.has("add")};
  decoding.require(how.operation <= VideoOperation::max &&
                   (decoding.opcode.ends_with('2') || decoding.opcode.ends_with('4')));
  decoding.add_plain_operands(3, Type::b32);
  // Only a sum uses the third source, which the toolkit often leaves unset.
  if (!how.accumulates) --decoding.instruction.count;
  decoding.instruction.mode = as_mode(how);
  decoding.instruction.run = compute_pieces;
}

}  // namespace histeq::simulator
