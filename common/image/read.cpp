#include <algorithm>

#include "common/image/codecs.hpp"

namespace histeq {
namespace {

using namespace std::string_view_literals;

struct Signature {
  const char* format;
  Image (*decode)(std::string_view);
  std::size_t offset;
  std::vector<std::string_view> starts;
};

const Signature* signature_of(std::string_view file) {
  static const std::vector<Signature> signatures{
      {"PNG", decode_png, 0, {"\x89PNG"}},
      {"JPEG", decode_jpeg, 0, {"\xff\xd8"}},
      {"BMP", decode_bmp, 0, {"BM"}},
      {"PNM", decode_pnm, 0, {"P1", "P2", "P3", "P4", "P5", "P6"}},
      {"GIF", decode_gif, 0, {"GIF8"}},
      {"PSD", decode_psd, 0, {"8BPS\0\1"sv}},
      {"TIFF", nullptr, 0, {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}},
      {"WebP", nullptr, 8, {"WEBP"}},
      {"HEIC", nullptr, 4, {"ftyphei", "ftyphev", "ftypmif1", "ftypmsf1"}},
      {"AVIF", nullptr, 4, {"ftypavi"}},
      {"JPEG XL", nullptr, 0, {"\xff\x0a", "\0\0\0\fJXL "sv}},
      // TGA has no signature. These are the kinds of its palette and of its pixels.
      {"TGA", decode_tga, 1, {"\0\2"sv, "\0\3"sv, "\0\n"sv, "\0\v"sv, "\1\1", "\1\t"}}};
  for (const Signature& signature : signatures) {
    for (const std::string_view start : signature.starts) {
      if (file.substr(std::min(file.size(), signature.offset)).starts_with(start))
        return &signature;
    }
  }
  return nullptr;
}

auto decoder_for(std::string_view file) {
  if (file.empty()) throw InputError("the file is empty");
  const Signature* signature = signature_of(file);
  if (signature != nullptr && signature->decode != nullptr) return signature->decode;
  throw InputError("it is {}; the formats that are read are PNG, JPEG, BMP, PNM, GIF, TGA and PSD",
                   signature == nullptr ? "not a known image" : signature->format);
}

}  // namespace

void check_decoded_size(const Image& header) {
  if (header.size.pixels() == 0) throw InputError("the image has no pixels");
  if (header.size.pixels() > kMostPixels / header.pixel_bytes())
    throw InputError("{} is past the limit of 2 GiB of samples", to_string(header.size));
}

bool looks_like_image(const fs::path& path) {
  const Signature* signature = signature_of(read_file(path, 16));
  if (signature == nullptr || signature->decode == decode_tga) return false;
  // Many a text begins with "BM" or "P1".
  return (signature->decode != decode_bmp && signature->decode != decode_pnm) ||
         !path.has_extension();
}

Image read_image(const fs::path& path) {
  // A film is refused by its first bytes, and not after all have been read.
  constexpr std::size_t kFirstBytes = std::size_t{64} << 10;
  const std::string first = read_file(path, kFirstBytes);
  try {
    const auto decode = decoder_for(first);
    if (first.size() < kFirstBytes) return apply_exif(decode(first));
    if (fs::file_size(path) > kMostPixels) throw InputError("it is past the limit of 2 GiB");
    return apply_exif(decode(read_file(path)));
  } catch (const InputError& error) {
    throw InputError("cannot read {}: {}", display(path), error.what());
  }
}

}  // namespace histeq
