#include <charconv>

#include "common/base/errors.hpp"
#include "common/image/image.hpp"

namespace histeq {

std::string to_string(Size size) { return fmt::format("{}x{}", size.width, size.height); }

Size parse_size(std::string_view text) {
  Size size;
  const char* end = text.data() + text.size();
  const char* middle = std::from_chars(text.data(), text.data() + text.size(), size.width).ptr;
  const bool has_cross = middle != end && (*middle == 'x' || *middle == 'X');
  if (!has_cross || std::from_chars(middle + 1, end, size.height).ptr != end ||
      size.pixels() == 0) {
    throw InputError("'{}' is not a size: write it as in 1920x1080", text);
  }
  if (size.pixels() > kMostPixels) throw InputError("{} is more than 2^31 - 1 pixels", text);
  return size;
}

}  // namespace histeq
